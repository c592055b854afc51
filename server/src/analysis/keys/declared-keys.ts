// The columns that are said to tell a table's rows apart.
import { refreshOf } from '../../plan/refresh';
import { declarationOf } from '../../project/declaration';
import type { Node } from '../../project/handles';
import { textOf, textsOf } from '../../project/yaml/tree';
import { looseName } from '../../semantic/declared-columns';
import type { Value } from '../../semantic/follow';
import { tableFactsOf } from '../../semantic/scripts/table-facts';
import type { Table } from '../../semantic/table';
import type { Operation } from '../../semantic/write';
import { namesListedIn } from '../../semantic/writes/config-sql';
import { timeValueOf } from '../time/time-value-of';

type KeyNames = readonly string[];

export function testedKeysOf(node: Node): KeyNames[] {
  return declarationOf(node).tests.flatMap(({ name, column, arguments: given }) => {
    if (name === 'unique') return [namesListedIn(column ?? textOf(given.get('column_name')) ?? '')];
    return name === 'unique_combination_of_columns' ? [textsOf(given.get('combination_of_columns'))] : [];
  });
}

/** By a test, or by a constraint in DDL. */
export const enforcedKeysOf = ({ load, lowered }: Operation, { node, name }: Table): readonly KeyNames[] =>
  node ? testedKeysOf(node) : (tableFactsOf(load.workspace, lowered.sql, name)?.uniqueKeys ?? []);

export function includesKey(columns: readonly string[], keys: readonly KeyNames[]): boolean {
  const given = new Set(columns.map(looseName));
  return keys.some((key) => key.length > 0 && key.every((part) => given.has(looseName(part))));
}

/** Whether a test, a constraint or a `unique_key` says that no two of the table's rows agree on all these columns. */
export function isDeclaredUnique(operation: Operation, table: Table, columns: readonly string[]): boolean {
  const configured = table.node?.kind === 'model' ? refreshOf(table.node).keys : undefined;
  return includesKey(columns, [...enforcedKeysOf(operation, table), configured ?? []]);
}

/** What the new rows have for each part of the key. Undefined unless we know what all are made of. */
export function keyValuesOf({ keys, lowered }: Operation): Value[] | undefined {
  const values = keys.flatMap(({ value }) => (value && !timeValueOf(lowered, value).hasUnknownPart ? value : []));
  return values.length === keys.length ? values : undefined;
}
