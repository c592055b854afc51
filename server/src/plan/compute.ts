import { Unknown } from '../base/unknown';
import type { Node } from '../project/handles';
import { profileOf } from '../project/profile';
import { scalarOf } from '../project/yaml/tree';
import { configOf } from '../compile/config';

/** What runs a model on Databricks. Undefined where the files do not say. */
export function computeOf(node: Node): 'cluster' | 'warehouse' | undefined {
  const { origin, fields } = profileOf(node.project);
  const path = scalarOf(fields.get('http_path'));
  if (origin.kind !== 'profile' || path instanceof Unknown || configOf(node).has('databricks_compute'))
    return undefined;
  return typeof path === 'string' && path.includes('/protocolv1/') ? 'cluster' : 'warehouse';
}
