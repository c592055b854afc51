import { queryBy } from '../../base/query';
import { isOnCycle } from '../../compile/graph';
import type { Node } from '../../project/handles';
import { ancestorsFirst } from '../../semantic/ancestors-first';
import { hasSql } from '../../semantic/sql';
import type { Column } from './column';
import { namesOf, type Names } from './names';
import { outputOf } from './results';
import { shapeOf } from './shape';

/** A column of a model, with what is needed to follow it. */
export interface Output {
  readonly names: Names;
  readonly column: Column;
}

/** Undefined for a node with no SQL to follow, and for a column that its query does not give. */
export function outputColumn(node: Node, key: string, run: 'first' | 'incremental' = 'first'): Output | undefined {
  if (!hasSql(node) || isOnCycle(node)) return undefined;
  const names = namesOf(node, run);
  const column = names.find(outputOf(names), { name: key, key });
  return column && { names, column };
}

/** A query about one column, by its key, that may ask the same about columns of the node's parents. */
export function columnQuery<Value>(
  compute: (node: Node, key: string) => Value,
  same: (earlier: Value, later: Value) => boolean,
): (node: Node, key: string) => Value {
  const ask = queryBy((node: Node, key: string): Value => {
    const settle = (ancestor: Node): void => {
      const { columns, gap } = shapeOf(ancestor);
      for (const column of columns) ask(ancestor, column.key);
      if (gap) ask(ancestor, key);
    };
    return ancestorsFirst(node, settle, () => compute(node, key));
  }, same);
  return ask;
}
