// The columns of a table that a script creates.
import { grouped } from '../../base/grouped';
import { once } from '../../base/query';
import type { Alter, Create } from '../../sql/statement-tree';
import type { TableName } from '../../sql/tree';
import { walk } from '../../sql/walk';
import type { Sql } from '../../semantic/sql';
import { tableFactsOf } from '../../semantic/scripts/table-facts';
import { tableNamed, type Table } from '../../semantic/table';
import type { Column, ColumnName, Columns } from './column';
import { columnsOfTable, renamed } from './inputs';
import type { Names } from './names';
import { resultOf } from './results';

const definitionsIn = once((sql: Sql) => {
  const definitions: (Create | Alter)[] = [];
  for (const statement of sql.tree.statements) {
    walk(statement, (node) => {
      const defines =
        (node.kind === 'create' && node.object !== 'index') ||
        (node.kind === 'alter' && node.actions.some(({ columns }) => columns.length > 0));
      if (!defines) return node.kind !== 'query';
      definitions.push(node);
      return false;
    });
  }
  return grouped(definitions, ({ table }) => tableNamed(sql, table).name);
});

/** By the last CREATE of it before this use, or else by the DDL of any script. */
export function columnsInScript(names: Names, use: TableName): Columns | undefined {
  const table = tableNamed(names.sql, use);
  const create = definitionsIn(names.sql)
    .get(table.name)
    ?.findLast(({ end }) => end <= use.start);
  if (create?.kind !== 'create') return declaredColumns(names, table);
  return names.remember(create, () => {
    const stored = ({ name, key }: ColumnName): Column => ({ kind: 'stored', name, key, table });
    const original = create.like ?? create.clone;
    const copied = original ? columnsOfTable(names, original) : createdFromQuery(names, create);
    if (copied) {
      const list = copied.list.map((column) => ({ ...stored(column), identifier: column.identifier }));
      return { list, gap: copied.gap && { ...copied.gap, suppose: stored } };
    }
    const list = create.columns.map(({ name, type, notNull }): Column => ({
      kind: 'stored',
      ...names.nameOf(name),
      table,
      dataType: type?.text,
      notNull,
    }));
    // Hive's partition columns are declared apart, and some engines have hidden ones.
    const isComplete = list.length > 0 && !create.options.some(({ name }) => name.startsWith('partition'));
    const reason = `The columns of ${table.name} are not all known.`;
    return { list, gap: isComplete ? undefined : { reason, after: list.length, suppose: stored } };
  });
}

/** Never complete, since the table may have changed since that DDL ran. */
function declaredColumns(names: Names, table: Table): Columns | undefined {
  const declared = table.script && tableFactsOf(table.script.workspace, names.sql, table.name)?.columns;
  if (!declared) return undefined;
  const list = declared.map(({ name, quoted, type, notNull }): Column => ({
    kind: 'stored',
    name,
    key: names.keyOf({ name, quoted }),
    table,
    dataType: type,
    notNull,
  }));
  const suppose = ({ name, key }: ColumnName): Column => ({ kind: 'stored', name, key, table });
  return {
    list,
    gap: { reason: `${table.name} may have more columns than its DDL lists.`, after: list.length, suppose },
  };
}

export function createdFromQuery(names: Names, { query, columns }: Create): Columns | undefined {
  return (
    query &&
    renamed(
      names,
      resultOf(names, query),
      columns.map(({ name }) => name),
    )
  );
}
