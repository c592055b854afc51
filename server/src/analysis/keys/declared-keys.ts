// The columns that are said to tell a table's rows apart.
import { refreshOf } from '../../plan/refresh';
import type { DataTest } from '../../project/data-tests';
import { declarationOf } from '../../project/declaration';
import type { Node } from '../../project/handles';
import { textOf, textsOf } from '../../project/yaml/tree';
import type { Stored } from '../../semantic/column';
import { looseName } from '../../semantic/declared-columns';
import type { Value } from '../../semantic/follow';
import { tableFactsOf } from '../../semantic/scripts/table-facts';
import type { Table, TableIdentity } from '../../semantic/table';
import type { Operation } from '../../semantic/write';
import { namesListedIn } from '../../semantic/writes/config-sql';
import type { Conventions } from '../conventions';
import { timeValueOf } from '../time/time-value-of';

type KeyNames = readonly string[];

function columnsTestedBy({ column, arguments: given }: DataTest): KeyNames {
  const combination = given.get('combination_of_columns');
  return combination ? textsOf(combination) : namesListedIn(column ?? textOf(given.get('column_name')) ?? '');
}

export const testedKeysOf = (node: Node): KeyNames[] =>
  declarationOf(node)
    .tests.filter(({ name }) => name === 'unique' || name === 'unique_combination_of_columns')
    .map(columnsTestedBy);

/** Whether some of the columns have a test of the project's own, or of a package, whose name says that they are unique. */
export const hasTestNamedUnique = (node: Node, columns: readonly string[], conventions: Conventions): boolean =>
  declarationOf(node).tests.some(
    (test) => includesKey(columns, [columnsTestedBy(test)]) && conventions.suggests('unique-test', test.name),
  );

export const hasRelationshipsTest = ({ table: { node }, name }: Stored): boolean =>
  node !== undefined &&
  declarationOf(node).tests.some(
    (test) => test.name === 'relationships' && looseName(test.column ?? '') === looseName(name),
  );

/** By a test, or by a constraint in DDL. */
export const enforcedKeysOf = ({ load, lowered }: Operation, { node, name }: TableIdentity): readonly KeyNames[] =>
  node ? testedKeysOf(node) : (tableFactsOf(load.workspace, lowered.sql, name)?.uniqueKeys ?? []);

export function includesKey(columns: readonly string[], keys: readonly KeyNames[]): boolean {
  const given = new Set(columns.map(looseName));
  return keys.some((key) => key.length > 0 && key.every((part) => given.has(looseName(part))));
}

/** By a test, a constraint or a `unique_key`. */
export function declaredKeysOf(operation: Operation, table: TableIdentity): KeyNames[] {
  const configured = table.node?.kind === 'model' ? refreshOf(table.node).keys : undefined;
  return [...enforcedKeysOf(operation, table), ...(configured?.length ? [configured] : [])];
}

/** Whether something declares that no two of the table's rows agree on all these columns. */
export const isDeclaredUnique = (operation: Operation, table: Table, columns: readonly string[]): boolean =>
  includesKey(columns, declaredKeysOf(operation, table));

/** What the new rows have for each part of the key. Undefined unless we know what all are made of. */
export function keyValuesOf({ keys, lowered }: Operation): Value[] | undefined {
  const values = keys.flatMap(({ value }) => (value && !timeValueOf(lowered, value).hasUnknownPart ? value : []));
  return values.length === keys.length ? values : undefined;
}
