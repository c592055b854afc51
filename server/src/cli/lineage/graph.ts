// dbt's nodes and the tables of scripts, as one graph to select from.
import { neighboursOf, type Vertex } from '../../analysis/graph/vertex';
import { tableGraphOf } from '../../analysis/scripts/table-graph';
import { isEnabled } from '../../compile/config';
import { tableMatcherFor } from '../../compile/selection/methods';
import { nodeGraphOf, type SelectableGraph } from '../../compile/selection/select';
import { corePath } from '../../host/native-path';
import type { Project } from '../../project/handles';
import { nodesBesideTestsOf } from '../../project/nodes';
import type { Workspace } from '../../project/workspace';

export interface Graph extends SelectableGraph<Vertex> {
  /** Without tests. */
  readonly everything: () => Vertex[];
}

export function graphOf(workspace: Workspace, projects: readonly Project[]): Graph {
  const folder = corePath('.');
  const nodes = nodeGraphOf(projects, folder);
  const { tables } = tableGraphOf(workspace);
  return {
    everything: () => [...projects.flatMap(nodesBesideTestsOf).filter(isEnabled), ...tables.values()],
    matching(criterion) {
      const matches = tableMatcherFor(criterion, folder);
      const found = [...tables.values()].filter(({ id, name, writers }) =>
        matches({ id, name, paths: [...writers].map(({ path }) => path) }),
      );
      return [...nodes.matching(criterion), ...found];
    },
    parentsOf: (vertex) => neighboursOf(vertex, 'parents'),
    childrenOf: (vertex) => neighboursOf(vertex, 'children'),
  };
}
