// The step of a column's trail that a load script makes.
import { distinctBy } from '../../base/distinct';
import { once } from '../../base/query';
import type { Node, Script } from '../../project/handles';
import type { TableUse } from '../../semantic/scripts/step';
import { hasTarget, stepsOf } from '../../semantic/scripts/steps';
import { isTable, tableGraphOf, type ScriptTable } from '../scripts/table-graph';
import { graphKeyOf } from '../../semantic/scripts/flows';
import { lifetimeOf } from '../../semantic/scripts/lifetimes';
import { sqlOfScript, type Sql } from '../../semantic/sql';
import { tableId, type Table } from '../../semantic/table';
import type { ColumnName, Columns } from './column';
import { lineageIn, mergedLineage, type Lineage } from './lineage';
import { namesOfScript, type Names } from './names';
import { columnOfNode } from './shape';
import { writtenBy } from './writes';

const usesById = once((sql: Sql): ReadonlyMap<string, TableUse> => {
  const uses = stepsOf(sql).flatMap(({ target, other, reads }) => [target ?? [], other ?? [], reads].flat());
  return new Map(uses.reverse().map((use) => [tableId(use.table), use]));
});

export const vertexOfUse = (script: Script, use: TableUse): ScriptTable | Node | undefined =>
  tableGraphOf(script.workspace).find(script, graphKeyOf(use.table, lifetimeOf(sqlOfScript(script), use)));

/** What a table that a script names is in the graph. A work table is the one that it is swapped with. */
export function vertexOfTable(table: Table): ScriptTable | Node | undefined {
  const { script } = table;
  const use = script && usesById(sqlOfScript(script)).get(tableId(table));
  return use && vertexOfUse(script, use);
}

/** What scripts put into a column of a table, or of a source. A script's name for a model leads to that model. */
export function loadedLineage(table: Table, column: ColumnName): Lineage {
  const vertex = table.node ?? vertexOfTable(table);
  if (!vertex) return { links: [], gaps: [] };
  if (!isTable(vertex) && vertex !== table.node) {
    const name = columnOfNode(vertex, column.name) ?? column;
    return {
      links: [{ ...name, table: { name: table.name, node: vertex, isThis: false }, how: 'copy', certain: true }],
      gaps: [],
    };
  }
  const tables = isTable(vertex) ? [vertex] : (tableGraphOf(vertex.workspace).tablesBefore.get(vertex) ?? []);
  return mergedLineage(tables.map((each) => writtenInto(each, column.name)));
}

/** What each statement that changes the table gives its columns. */
const writesTo = (table: ScriptTable): { names: Names; columns: Columns }[] =>
  [...table.writers].flatMap((script) => {
    const names = namesOfScript(script);
    return stepsOf(names.sql)
      .filter((step) => hasTarget(step) && vertexOfUse(script, step.target) === table)
      .map(({ statement }) => ({ names, columns: writtenBy(names, statement) }));
  });

/** Scripts for one table may be in dialects that fold names differently, so case is ignored here. */
export function writtenColumnsOf(table: ScriptTable): ColumnName[] {
  const named = writesTo(table).flatMap(({ columns }) => columns.list.filter(({ name }) => name !== ''));
  return distinctBy(named, ({ name }) => name.toLowerCase()).map(({ name, key }) => ({ name, key }));
}

/** What a statement keeps of the column's own values is left out. */
export function writtenInto(table: ScriptTable, name: string): Lineage {
  const isNamed = (column: ColumnName): boolean => column.name.toLowerCase() === name.toLowerCase();
  const lineages = writesTo(table).flatMap(({ names, columns }) => {
    const listed = columns.list.filter(isNamed);
    const supposed = listed.length === 0 && names.find(columns, { name, key: names.keyOf({ name, quoted: false }) });
    return (supposed ? [supposed] : listed).map((column) => lineageIn(names, column));
  });
  if (lineages.length === 0 && table.parents.size > 0) {
    return { links: [], gaps: [`No statement names ${name} as a column that it writes.`] };
  }
  const { links, gaps } = mergedLineage(lineages);
  return { links: links.filter((link) => !isNamed(link) || vertexOfTable(link.table) !== table), gaps };
}
