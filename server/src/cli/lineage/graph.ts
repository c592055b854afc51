// dbt's nodes and the tables of scripts, as one graph to select from.
import { neighboursOf, type Vertex } from '../../analysis/lineage/vertex';
import { tableGraphOf } from '../../analysis/lineage/table-graph';
import { isEnabled } from '../../compile/config';
import { tableMatcherFor } from '../../compile/selection/methods';
import { nodeGraphOf, type SelectableGraph } from '../../compile/selection/select';
import { corePath } from '../../host/native-path';
import { nameOf } from '../../ide/node-facts';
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
  const everything = (): Vertex[] => [...projects.flatMap(nodesBesideTestsOf).filter(isEnabled), ...tables.values()];
  return {
    everything,
    matching(criterion) {
      const matches = tableMatcherFor(criterion, folder);
      const found = [...tables.values()].filter(({ id, name, writers }) =>
        matches({ id, name, paths: [...writers].map(({ path }) => path) }),
      );
      const selected = [...nodes.matching(criterion), ...found];
      // A name that the graph prints must be one that it takes, though dbt wants `source:` or `exposure:` before some.
      return selected.length > 0 ? selected : everything().filter((vertex) => nameOf(vertex) === criterion);
    },
    parentsOf: (vertex) => neighboursOf(vertex, 'parents'),
    childrenOf: (vertex) => neighboursOf(vertex, 'children'),
  };
}
