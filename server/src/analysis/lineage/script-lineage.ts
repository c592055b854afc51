// The step of a column's trail that a load script makes.
import { distinctBy } from '../../base/distinct';
import { once } from '../../base/query';
import type { Dialect } from '../../dialects/dialect';
import type { Node, Script } from '../../project/handles';
import { bareColumnName, type ColumnName } from '../../semantic/column';
import { NO_COLUMNS, type Columns } from '../../semantic/columns';
import { operationsInAnyBranch } from '../../semantic/date-branches';
import { loadOfScript } from '../../semantic/load';
import { columnOfNode } from '../../semantic/schema';
import type { TableUse } from '../../semantic/scripts/step';
import { stepsOf } from '../../semantic/scripts/steps';
import type { Statement } from '../../semantic/statement';
import { isTable, tableGraphOf, type ScriptTable } from './table-graph';
import { graphKeyOf } from '../../semantic/scripts/flows';
import { lifetimeOf } from '../../semantic/scripts/lifetimes';
import { sqlOfScript, type Sql } from '../../semantic/sql';
import type { Table } from '../../semantic/table';
import { lineageIn, mergedLineage, type Lineage } from './links';

/** The graph keeps `dbo.orders` apart from `orders`, so uses go by the name as it is written. */
const nameOf = ({ name, ordinal = '' }: Table): string => name + ordinal;

const usesByName = once((sql: Sql): ReadonlyMap<string, TableUse> => {
  const uses = stepsOf(sql).flatMap(({ target, other, reads }) => [target ?? [], other ?? [], reads].flat());
  return new Map(uses.reverse().map((use) => [nameOf(use.table), use]));
});

export const vertexOfUse = (script: Script, use: TableUse): ScriptTable | Node | undefined =>
  tableGraphOf(script.workspace).find(script, graphKeyOf(use.table, lifetimeOf(sqlOfScript(script), use)));

/** The models, seeds and snapshots whose tables a script names. */
export const nodesNamedIn = (script: Script): Node[] =>
  [...usesByName(sqlOfScript(script)).values()].flatMap((use) => {
    const vertex = vertexOfUse(script, use);
    return vertex && !isTable(vertex) ? vertex : [];
  });

/** What a table that a script names is in the graph. A work table is the one that it is swapped with. */
export function vertexOfTable(table: Table): ScriptTable | Node | undefined {
  const { script } = table;
  const use = script && usesByName(sqlOfScript(script)).get(nameOf(table));
  return use && vertexOfUse(script, use);
}

/** What scripts put into a column of a table, or of a source. A script's name for a model leads to that model. */
export function loadedLineage(table: Table, column: ColumnName): Lineage {
  const vertex = table.node ?? vertexOfTable(table);
  if (!vertex) return { links: [], gaps: [] };
  if (!isTable(vertex) && vertex !== table.node) {
    const { name, key } = columnOfNode(vertex, column.name) ?? column;
    return {
      links: [{ name, key, table: { name: table.name, node: vertex, isThis: false }, how: 'copy', certain: true }],
      gaps: [],
    };
  }
  const tables = isTable(vertex) ? [vertex] : (tableGraphOf(vertex.workspace).tablesBefore.get(vertex) ?? []);
  return mergedLineage(tables.map((each) => writtenInto(each, column.name)));
}

/** Under the names of its target's columns. An insert by position is only presumed to have those of its query. */
function columnsWrittenBy(statement: Statement | undefined): Columns {
  if (statement?.kind === 'select') return statement.rows.columns;
  return statement && 'written' in statement ? statement.written : NO_COLUMNS;
}

/** What each statement that changes the table gives its columns. */
const writesTo = (table: ScriptTable): { dialect: Dialect; columns: Columns }[] =>
  [...table.writers].flatMap((script) => {
    const { dialect } = loadOfScript(script);
    const graph = tableGraphOf(script.workspace);
    return operationsInAnyBranch(script)
      .filter(({ target, lifetime }) => target && graph.find(script, graphKeyOf(target, lifetime)) === table)
      .map(({ statement }) => ({ dialect, columns: columnsWrittenBy(statement) }));
  });

/** Scripts for one table may be in dialects that fold names differently, so case is ignored here. */
export function writtenColumnsOf(table: ScriptTable): ColumnName[] {
  const named = writesTo(table).flatMap(({ columns }) => columns.list.filter(({ name }) => name !== ''));
  return distinctBy(named, ({ name }) => name.toLowerCase()).map(({ name, key }) => ({ name, key }));
}

/** What a statement keeps of the column's own values is left out. */
export function writtenInto(table: ScriptTable, name: string): Lineage {
  const isNamed = (column: ColumnName): boolean => column.name.toLowerCase() === name.toLowerCase();
  const lineages = writesTo(table).flatMap(({ dialect, columns }) => {
    const listed = columns.list.filter(isNamed);
    const supposed = listed.length === 0 && columns.find(bareColumnName(name, dialect));
    return (supposed ? [supposed] : listed).map((column) => lineageIn(column));
  });
  if (lineages.length === 0 && table.parents.size > 0) {
    return { links: [], gaps: [`No statement names ${name} as a column that it writes.`] };
  }
  const { links, gaps } = mergedLineage(lineages);
  return { links: links.filter((link) => !isNamed(link) || vertexOfTable(link.table) !== table), gaps };
}
