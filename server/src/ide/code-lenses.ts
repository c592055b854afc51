import { patternsOfScript } from '../analysis/patterns/of-script';
import type { Location } from '../base/source-file';
import { scriptAt } from '../project/scripts';
import type { Workspace } from '../project/workspace';
import { vertexNamed } from './graph/places';
import { nameLocationOf, refreshLabelOf, sqlNodesIn } from './node-facts';

export interface Lens {
  readonly location: Location;
  readonly title: string;
  readonly views: readonly ('preview' | 'plan' | 'lineage')[];
  /** What the graph is to be drawn around, where the file has several loads. */
  readonly focus?: string | undefined;
}

export function lensesIn(workspace: Workspace, path: string): Lens[] {
  const script = scriptAt(workspace, path);
  if (script) {
    return patternsOfScript(script).map(({ pattern, table, location }) => ({
      location,
      title: `${table}: ${pattern.title}`,
      views: ['lineage'],
      focus: vertexNamed(script, table)?.id,
    }));
  }
  // The views open on a file's first node, so a further snapshot in it gets no links.
  return sqlNodesIn(workspace, path).map((node, index) => ({
    location: nameLocationOf(node),
    title: refreshLabelOf(node),
    views:
      index > 0 ? [] : node.kind === 'model' || node.kind === 'snapshot' ? ['preview', 'plan', 'lineage'] : ['preview'],
  }));
}
