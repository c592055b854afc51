import { query } from '../../base/query';
import { configOf, materializationOf } from '../../compile/config';
import { isSet } from '../../plan/config-values';
import { relationOf } from '../../compile/relation';
import type { Node } from '../../project/handles';
import { twinOf } from './twins';

/** What may have built the table that each kind of load adds to. dbt replaces a view, and keeps a table. */
const BUILT_BY = new Map<string | undefined, readonly (string | undefined)[]>([
  ['incremental', ['incremental', 'table']],
  ['snapshot', ['snapshot']],
]);

/**
 * The baseline's node whose table the next run of this one loads into. Undefined where that run builds a table afresh,
 * as it does under a new name or schema.
 */
export const builderOfStoredTable = query((node: Node): Node | undefined => {
  const builders = BUILT_BY.get(materializationOf(node));
  if (!builders || (node.kind === 'model' && isSet(configOf(node).get('full_refresh')))) return undefined;
  const twin = twinOf(node);
  const isSameTable = twin && relationOf(twin).text === relationOf(node).text;
  return isSameTable && builders.includes(materializationOf(twin)) ? twin : undefined;
});
