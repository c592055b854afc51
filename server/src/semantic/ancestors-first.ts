import { untracked } from '../base/query';
import { isOnCycle, parentsOf, postOrder } from '../compile/graph';
import type { Node } from '../project/handles';

const MAX_DEPTH = 16;
let depth = 0;

/** Whether a query about `child` may ask the same of `parent` and be sure never to come back to itself. */
export const canAskParent = (child: Node, parent: Node): boolean =>
  parentsOf(child).includes(parent) && !isOnCycle(parent);

/**
 * Runs the body of a query that asks the same of a node's parents. Far down a chain of models, it first has `settle`
 * ask about each ancestor in run order, so that the stack stays shallow.
 */
export function ancestorsFirst<Value>(node: Node, settle: (ancestor: Node) => unknown, compute: () => Value): Value {
  const outer = depth;
  try {
    if (depth >= MAX_DEPTH) {
      depth = 0;
      untracked(() => postOrder(parentsOf(node), parentsOf, new Set([node])).forEach(settle));
    }
    depth++;
    return compute();
  } finally {
    depth = outer;
  }
}
