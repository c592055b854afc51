import { graphlib, layout } from '@dagrejs/dagre';
import type { Graph, GraphNode, GraphOverflow } from '../../server/src/lsp/protocol';

export interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export type Card = { readonly id: string } & ({ readonly node: GraphNode } | { readonly overflow: GraphOverflow });

export type Edge = Graph['edges'][number];

const overflowId = ({ of, side }: GraphOverflow): string => `${side} of ${of}`;

export const cardsOf = ({ nodes, overflows }: Graph): Card[] => [
  ...nodes.map((node) => ({ id: node.id, node })),
  ...overflows.map((overflow) => ({ id: overflowId(overflow), overflow })),
];

export const edgesOf = ({ edges, overflows }: Graph): Edge[] => [
  ...edges,
  ...overflows.map((overflow) => {
    const [own, rest] = [overflow.of, overflowId(overflow)];
    return overflow.side === 'parents' ? { from: rest, to: own, lit: false } : { from: own, to: rest, lit: false };
  }),
];

/** Places boxes of the given sizes from left to right, parents first. */
export function arrange(
  sizes: ReadonlyMap<string, Pick<Box, 'width' | 'height'>>,
  edges: readonly Edge[],
): Map<string, Box> {
  const graph = new graphlib.Graph().setGraph({ rankdir: 'LR', nodesep: 10, edgesep: 4, ranksep: 48 });
  // dagre keeps nodes in plain objects, so it is given numbers and never the user's names.
  const keys = new Map([...sizes.keys()].map((id, index) => [id, String(index)]));
  const keyOf = (id: string): string => keys.get(id) ?? '';
  for (const [id, size] of sizes) graph.setNode(keyOf(id), { ...size });
  for (const { from, to } of edges) graph.setEdge(keyOf(from), keyOf(to), {});
  layout(graph);
  return new Map(
    [...keys].map(([id, key]) => {
      const { x, y, width, height } = graph.node(key) as Box;
      return [id, { x: x - width / 2, y: y - height / 2, width, height }];
    }),
  );
}
