// How a table stores its rows, which decides what a small write costs.
import { configOf, materializationOf } from '../../compile/config';
import { adapterOf } from '../../compile/macro-lookup';
import { incrementalFactsOf } from '../../dialects/adapters/incremental';
import type { Storage } from '../../dialects/dialect';
import { dialects } from '../../dialects/engines';
import type { Node } from '../../project/handles';
import type { Write } from '../../semantic/write';

/** Undefined where neither the target's DDL nor the dialect tells. */
export function layoutOf({ load, target, facts }: Write): Storage['layout'] | undefined {
  if (target.node && isColumnstoreByDefault(target.node)) return 'columns';
  return facts?.layout ?? (load.dialect.storage ?? dialects[facts?.dialect ?? 'generic'].storage)?.layout;
}

function isColumnstoreByDefault(node: Node): boolean {
  const adapter = adapterOf(node.project);
  const key = adapter && incrementalFactsOf(adapter).columnstoreKey;
  const isBuiltAsTable = node.kind === 'model' && ['table', 'incremental'].includes(materializationOf(node) ?? '');
  return key !== undefined && isBuiltAsTable && configOf(node).get(key) !== false;
}

export const isColumnar = (layout: Storage['layout'] | undefined): layout is 'columns' | 'files' =>
  layout === 'columns' || layout === 'files';
