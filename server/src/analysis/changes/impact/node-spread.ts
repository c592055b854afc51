// Follows changes down the graph of dbt's nodes.
import { queryBy, sameItems } from '../../../base/query';
import { reachable } from '../../../base/reachable';
import { parentsOf, postOrder } from '../../../compile/graph';
import type { Node } from '../../../project/handles';
import type { Workspace } from '../../../project/workspace';
import { sameAccount, type ContentChange } from '../content/difference';
import { builtChildrenOf, touchedNodesOf } from '../reach';
import type { Affected } from './impact';
import { parentOutcomesOf, stepFrom, type NodeStep, type NodeOutcome } from './node-step';
import { sameSourceChanges, ScriptSpread, type SourceChanges } from './script-spread';
import { TypedReads } from './typed-reads';

interface NodeSpread {
  /** In run order. */
  readonly affected: readonly Affected[];
  readonly changeOf: (node: Node) => ContentChange | undefined;
}

/** Some nodes and all that reads them. */
interface Reach {
  /** In run order. */
  readonly nodes: readonly Node[];
  readonly places: ReadonlyMap<Node, number>;
  readonly typedReads: TypedReads;
}

function reachFrom(starts: readonly Node[]): Reach {
  const typedReads = new TypedReads();
  const reached = reachable(starts, (node) => [...builtChildrenOf(node), ...typedReads.findReadersOf(node)]);
  const parentsReached = (node: Node): Node[] =>
    [...parentsOf(node), ...typedReads.parentsOf(node)].filter((parent) => reached.has(parent));
  const nodes = postOrder([...reached], parentsReached);
  return { nodes, places: new Map(nodes.map((node, place) => [node, place])), typedReads };
}

const sameReach = (a: Reach, b: Reach): boolean =>
  sameItems(a.nodes, b.nodes) &&
  a.nodes.every((node) => sameItems(a.typedReads.parentsOf(node), b.typedReads.parentsOf(node)));

const spreadBy = (steps: ReadonlyMap<Node, NodeStep | undefined>): NodeSpread => ({
  affected: [...steps].flatMap(([vertex, step]) =>
    step?.verdict ? { ...step.verdict, vertex, change: step.change } : [],
  ),
  changeOf: (node) => steps.get(node)?.outcome?.change,
});

/** A change may go from scripts to nodes and back. The first round has only what the scripts' own edits change. */
const sourceChangesIn = queryBy(
  (workspace: Workspace, round: number): SourceChanges =>
    new ScriptSpread(
      workspace,
      round === 0 ? () => undefined : nodeSpreadOf(workspace, round - 1).changeOf,
    ).changedSources(),
  { same: sameSourceChanges, retain: true },
);

const reachIn = queryBy(
  (workspace: Workspace, round: number): Reach =>
    reachFrom([...touchedNodesOf(workspace), ...sourceChangesIn(workspace, round).keys()]),
  { same: sameReach, retain: true },
);

/** A query for each node lets the work give way to a keystroke, and stop where a step comes out as it did. */
const stepIn = queryBy(
  (node: Node, round: number): NodeStep | undefined => {
    const { places, typedReads } = reachIn(node.workspace, round);
    // On a cycle, a parent may come later.
    const isEarlier = (other: Node): boolean => (places.get(other) ?? Infinity) < (places.get(node) ?? 0);
    const inputs = {
      node,
      isTouched: touchedNodesOf(node.workspace).has(node),
      loaded: sourceChangesIn(node.workspace, round).get(node),
      typedParents: typedReads.parentsOf(node),
      outcomeOf: (other: Node): NodeOutcome | undefined =>
        isEarlier(other) ? stepIn(other, round)?.outcome : undefined,
    };
    return inputs.isTouched || inputs.loaded || parentOutcomesOf(inputs).length > 0 ? stepFrom(inputs) : undefined;
  },
  { same: sameAccount, retain: true },
);

export const nodeSpreadOf = (workspace: Workspace, round: number): NodeSpread =>
  spreadBy(new Map(reachIn(workspace, round).nodes.map((node) => [node, stepIn(node, round)])));
