// A table in a script: who writes it, by which pattern, and who reads it.
import { columnsOfTable } from '../../analysis/columns/inputs';
import { vertexOf, vertexOfUse } from '../../analysis/columns/script-lineage';
import { patternsOfScript } from '../../analysis/patterns/of-script';
import { stepsOf } from '../../analysis/scripts/steps';
import { isTable, type ScriptTable } from '../../analysis/scripts/table-graph';
import { sqlOfScript } from '../../analysis/sql-of';
import { tableNamed } from '../../analysis/tables';
import { touches } from '../../base/source-file';
import type { Script } from '../../project/handles';
import { fileName } from '../../project/paths';
import { nodeHover } from '../hover/node';
import { firstFew, joined, link, md, paragraphs, type Markdown } from '../markdown';
import { displayNameOf, nameLocationOf } from '../node-facts';
import { columnList } from './column-list';
import type { SqlSubject } from './subject';

export function tableHover({ names, table }: Extract<SqlSubject, { kind: 'table' }>): Markdown {
  const columns = columnsOfTable(names, table);
  const vertex = vertexOf(tableNamed(names.sql, table));
  if (!vertex) return columnList(columns);
  if (!isTable(vertex)) return nodeHover(vertex);
  const sources = [...vertex.children].flatMap((child) => (isTable(child) ? [] : [child]));
  const readers = [
    ...[...vertex.readers].map((script) => () => readerLink(script, vertex)),
    ...sources.map((source) => () => link(`source ${displayNameOf(source)}`, nameLocationOf(source))),
  ];
  return paragraphs(
    md`**${vertex.name}**`,
    md`**Written by:** ${vertex.writers.size > 0 ? firstFew([...vertex.writers], (script) => writerLink(script, vertex)) : 'no script here'}`,
    md`**Read by:** ${readers.length > 0 ? firstFew(readers, (show) => show()) : 'no script here'}`,
    columns.list.length > 0 && columnList(columns),
  );
}

function writerLink(script: Script, table: ScriptTable): Markdown {
  const sql = sqlOfScript(script);
  const places = stepsOf(sql)
    .filter(({ target }) => target && vertexOfUse(script, target) === table)
    .map(({ statement }) => sql.map.originOf(statement).location);
  const patterns = patternsOfScript(script).filter(({ location }) =>
    places.some((place) => touches(place, location.start)),
  );
  const titles = [...new Set(patterns.map(({ pattern }) => pattern.title))];
  const target = patterns[0]?.location ?? places[0] ?? script.path;
  return joined([link(fileName(script.path), target), titles.length > 0 && `(${titles.join(', ')})`], ' ');
}

function readerLink(script: Script, table: ScriptTable): Markdown {
  const sql = sqlOfScript(script);
  const use = stepsOf(sql)
    .flatMap(({ reads }) => reads)
    .find((each) => vertexOfUse(script, each) === table);
  return link(fileName(script.path), use ? sql.map.originOf(use.name).location : script.path);
}
