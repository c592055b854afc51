import { materializationOf } from '../../compile/config';
import { parentsOf } from '../../compile/graph';
import { parsed } from '../../compile/parsed';
import type { Node } from '../../project/handles';
import { shownPath } from '../output';
import type { Drawing, DrawnNode } from './drawing';

export const nameOf = ({ sourceName, name, version }: Node): string =>
  [sourceName, name, version === undefined ? undefined : `v${version}`].filter(Boolean).join('.');

const HIDDEN_PARENTS = 'An error or an unknown value may hide more parents.';

const drawn = (node: Node): DrawnNode => ({
  id: node.id,
  name: nameOf(node),
  kind: node.kind,
  file: shownPath(node.path),
  materialized: node.kind === 'model' ? materializationOf(node) : undefined,
  gaps: parsed(node).complete ? undefined : [HIDDEN_PARENTS],
});

/** Two projects may install one package, whose nodes are then drawn once. */
export function tableDrawing(nodes: readonly Node[], focus: readonly Node[]): Drawing {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  return {
    nodes: [...byId.values()].map(drawn),
    edges: [...byId].flatMap(([to, node]) =>
      parentsOf(node).flatMap(({ id }) => (byId.has(id) ? [{ from: id, to }] : [])),
    ),
    focus: focus.map(({ id }) => id),
  };
}
