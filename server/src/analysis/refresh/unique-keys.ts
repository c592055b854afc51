import { refreshOf } from '../../compile/plan/refresh';
import { declarationOf } from '../../project/declaration';
import type { Node } from '../../project/handles';
import { textOf, textsOf } from '../../project/yaml/tree';
import { namesListedIn, unquoted } from './description';

const normal = (name: string): string => unquoted(name).toLowerCase();

export function testedKeysOf(node: Node): string[][] {
  return declarationOf(node).tests.flatMap(({ name, column, arguments: given }) => {
    if (name === 'unique') return [namesListedIn(column ?? textOf(given.get('column_name')) ?? '')];
    return name === 'unique_combination_of_columns' ? [textsOf(given.get('combination_of_columns'))] : [];
  });
}

const covers = (columns: readonly string[], key: readonly string[]): boolean =>
  key.length > 0 && key.every((part) => columns.some((column) => normal(column) === normal(part)));

/** Whether a test says that no two of the node's rows agree on all these columns. */
export const isTestedUnique = (node: Node, columns: readonly string[]): boolean =>
  testedKeysOf(node).some((key) => covers(columns, key));

/** By a test, or by its `unique_key`. */
export const isDeclaredUnique = (node: Node, columns: readonly string[]): boolean =>
  isTestedUnique(node, columns) || (node.kind === 'model' && covers(columns, refreshOf(node).keys ?? []));
