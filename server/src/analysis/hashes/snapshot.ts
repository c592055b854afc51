// A snapshot with the check strategy compares its checked columns as a satellite compares its hashdiff.
import { query } from '../../base/query';
import { configOf } from '../../compile/config';
import type { Node } from '../../project/handles';
import type { Write } from '../../semantic/write';
import { columnAsInput, type Recipe } from './recipe';
import { columnOf, columnsOf, nextWriteOf } from './writes';

export interface CheckedSnapshot {
  readonly write: Write;
  /** The timestamp strategy looks at `updated_at` alone. */
  readonly setting: 'check_cols' | 'updated_at';
  readonly recipe: Recipe;
}

export const checkedSnapshotOf = query((node: Node): CheckedSnapshot | undefined => {
  const strategy = node.kind === 'snapshot' ? configOf(node).get('strategy') : undefined;
  const write = strategy === 'check' || strategy === 'timestamp' ? nextWriteOf(node) : undefined;
  if (!write) return undefined;
  const setting = strategy === 'check' ? 'check_cols' : 'updated_at';
  const checked = configOf(node).get(setting);
  const named = (Array.isArray(checked) ? checked : [checked]).filter((name) => typeof name === 'string');
  const columns = checked === 'all' ? columnsOf(write) : named.flatMap((name) => columnOf(write, name) ?? []);
  return { write, setting, recipe: { inputs: columns.map(columnAsInput) } };
});
