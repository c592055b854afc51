// dbt's nodes and the tables of scripts, as one graph to select from.
import { isTable, tableGraphOf, type ScriptTable } from '../../analysis/scripts/table-graph';
import { isEnabled } from '../../compile/config';
import { tableMatcherFor } from '../../compile/selection/methods';
import { nodeGraphOf, type SelectableGraph } from '../../compile/selection/select';
import { corePath } from '../../host/native-path';
import { displayNameOf } from '../../ide/node-facts';
import type { Node, Project } from '../../project/handles';
import { nodesBesideTestsOf } from '../../project/nodes';
import type { Workspace } from '../../project/workspace';

export type Vertex = Node | ScriptTable;

export const nameOf = (vertex: Vertex): string => (isTable(vertex) ? vertex.name : displayNameOf(vertex));

export interface Graph extends SelectableGraph<Vertex> {
  /** Without tests. */
  readonly everything: () => Vertex[];
}

export function graphOf(workspace: Workspace, projects: readonly Project[]): Graph {
  const folder = corePath('.');
  const nodes = nodeGraphOf(projects, folder);
  const { tables, tablesBefore, tablesAfter } = tableGraphOf(workspace);
  return {
    everything: () => [...projects.flatMap(nodesBesideTestsOf).filter(isEnabled), ...tables.values()],
    matching(criterion) {
      const matches = tableMatcherFor(criterion, folder);
      const found = [...tables.values()].filter(({ id, name, writers }) =>
        matches({ id, name, paths: [...writers].map(({ path }) => path) }),
      );
      return [...nodes.matching(criterion), ...found];
    },
    parentsOf: (vertex) =>
      isTable(vertex) ? [...vertex.parents] : [...nodes.parentsOf(vertex), ...(tablesBefore.get(vertex) ?? [])],
    childrenOf: (vertex) =>
      isTable(vertex) ? [...vertex.children] : [...nodes.childrenOf(vertex), ...(tablesAfter.get(vertex) ?? [])],
  };
}
