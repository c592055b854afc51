// What the workspace's DDL and refresh-lens.yml say of a table that a script names.
import { declaredKeyOfTable } from '../analysis/table-declarations';
import type { Script } from '../project/handles';
import { scriptAt } from '../project/scripts';
import { bareColumnName, type ColumnName } from '../semantic/column';
import { loadOfScript, writesTo } from '../semantic/load';
import type { TableFacts } from '../semantic/scripts/declared-tables';
import { tableFactsOf } from '../semantic/scripts/table-facts';
import { sqlOfScript } from '../semantic/sql';
import type { ColumnDefinition, Create, TableOption } from '../semantic/statement';
import type { Table } from '../semantic/table';

export interface Definition {
  readonly create: Create;
  /** Of the script that holds the statement. */
  readonly text: string;
  /** Empty where it takes them from a query. Hive's partition columns come last. */
  readonly columns: readonly (ColumnName & Partial<ColumnDefinition>)[];
}

export const factsOf = (script: Script, { name }: Pick<Table, 'name'>): TableFacts | undefined =>
  tableFactsOf(script.workspace, sqlOfScript(script), name);

export const optionOf = (definition: Definition | undefined, name: string): TableOption | undefined =>
  definition?.create.options.find((option) => option.name === name);

export function definitionOf(script: Script, table: Pick<Table, 'name'>, followsLike = true): Definition | undefined {
  const facts = factsOf(script, table);
  const owner = facts && scriptAt(script.workspace, facts.path);
  if (!facts || !owner) return undefined;
  if (facts.like && followsLike) return definitionOf(script, { name: facts.like }, false);
  const create = writesTo(loadOfScript(owner), { name: facts.name, node: undefined, isThis: false })
    .map(({ statement }) => statement)
    .findLast((statement): statement is Create => statement?.kind === 'create' && statement.object === 'table');
  if (!create) return undefined;
  const { dialect } = sqlOfScript(script);
  const written = new Map(create.columns.map((column) => [column.name.toLowerCase(), column]));
  const listed = (facts.columns ?? []).map(
    ({ name }) => written.get(name.toLowerCase()) ?? bareColumnName(name, dialect),
  );
  const apart = facts.partitionedBy.filter((name) => listed.length > 0 && !written.has(name));
  const columns = [...listed, ...apart.map((name) => bareColumnName(name, dialect))];
  return { create, text: sqlOfScript(owner).sql, columns };
}

/** The names in each unique key, in lower case. A declared key takes the place of those of the DDL. */
export function uniqueKeysOf(script: Script, table: Table): readonly (readonly string[])[] {
  const declared = declaredKeyOfTable(script, table.name);
  return declared.length > 0 ? [declared] : (factsOf(script, table)?.uniqueKeys ?? []);
}
