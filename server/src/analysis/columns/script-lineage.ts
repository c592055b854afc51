// The step of a column's trail that a load script makes.
import { once } from '../../base/query';
import type { Node, Script } from '../../project/handles';
import type { TableUse } from '../scripts/step';
import { hasTarget, stepsOf } from '../scripts/steps';
import { isTable, tableGraphOf, type ScriptTable } from '../scripts/table-graph';
import { liveKeyOf } from '../scripts/work-tables';
import { sqlOfScript, type Sql } from '../sql-of';
import { tableNamed, type Table } from '../tables';
import type { ColumnName } from './column';
import { lineageIn, mergedLineage, type Lineage } from './lineage';
import { namesOfScript } from './names';
import { columnOfNode } from './shape';
import { writtenBy } from './writes';

const usesByName = once((sql: Sql): ReadonlyMap<string, TableUse> => {
  const uses = stepsOf(sql).flatMap(({ target, other, reads }) => [target ?? [], other ?? [], reads].flat());
  return new Map(uses.reverse().map((use) => [tableNamed(sql, use.name).name, use]));
});

export const vertexOfUse = (script: Script, use: TableUse): ScriptTable | Node | undefined =>
  tableGraphOf(script.workspace).find(script, liveKeyOf(sqlOfScript(script), use));

/** What a table that a script names is in the graph. A work table is the one that it is swapped with. */
export function vertexOf({ script, name }: Table): ScriptTable | Node | undefined {
  const use = script && usesByName(sqlOfScript(script)).get(name);
  return use && vertexOfUse(script, use);
}

/** What scripts put into a column of a table, or of a source. A script's name for a model leads to that model. */
export function loadedLineage(table: Table, column: ColumnName): Lineage {
  const vertex = table.node ?? vertexOf(table);
  if (!vertex) return { links: [], gaps: [] };
  if (!isTable(vertex) && vertex !== table.node) {
    const name = columnOfNode(vertex, column.name) ?? column;
    return {
      links: [{ ...name, table: { name: table.name, node: vertex, isThis: false }, how: 'copy', certain: true }],
      gaps: [],
    };
  }
  const tables = isTable(vertex) ? [vertex] : (tableGraphOf(vertex.workspace).tablesBefore.get(vertex) ?? []);
  const loads = tables.flatMap((each) => [...each.writers].flatMap((script) => loadsIn(script, each, column)));
  return mergedLineage(
    loads.flatMap(({ links }) => links),
    loads.flatMap(({ gaps }) => gaps),
  );
}

function loadsIn(script: Script, table: ScriptTable, { name }: ColumnName): Lineage[] {
  const names = namesOfScript(script);
  return stepsOf(names.sql)
    .filter((step) => hasTarget(step) && vertexOfUse(script, step.target) === table)
    .flatMap(({ statement, reads }) => {
      const written = writtenBy(names, statement);
      // Scripts for one table may be in dialects that fold names differently.
      const columns = written.list.filter((column) => column.name.toLowerCase() === name.toLowerCase());
      const supposed =
        columns.length === 0 &&
        reads.length > 0 &&
        names.find(written, { name, key: names.keyOf({ name, quoted: false }) });
      return (supposed ? [supposed] : columns).map((column) => lineageIn(names, column));
    });
}
