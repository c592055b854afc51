// A snapshot with the check strategy compares its checked columns as a satellite compares its hashdiff.
import { query } from '../../base/query';
import { configOf } from '../../compile/config';
import type { Node } from '../../project/handles';
import { columnOf, loadOf, type Load } from './load';
import { hasQuery } from './reading';
import type { Recipe } from './recipe';

export interface CheckedSnapshot extends Load {
  /** The timestamp strategy looks at `updated_at` alone. */
  readonly setting: 'check_cols' | 'updated_at';
  readonly recipe: Recipe;
}

export const checkedSnapshotOf = query((node: Node): CheckedSnapshot | undefined => {
  const strategy = node.kind === 'snapshot' && hasQuery(node) ? configOf(node).get('strategy') : undefined;
  if (strategy !== 'check' && strategy !== 'timestamp') return undefined;
  const setting = strategy === 'check' ? 'check_cols' : 'updated_at';
  const load = loadOf(node);
  const checked = configOf(node).get(setting);
  const named = (Array.isArray(checked) ? checked : [checked]).filter((name) => typeof name === 'string');
  const columns = checked === 'all' ? load.columns : named.flatMap((name) => columnOf(load, name) ?? []);
  const inputs = columns.map((value) => ({ name: value.of.name, value, isDelimited: true }));
  const recipe = {
    call: undefined,
    algorithm: undefined,
    delimiter: undefined,
    nulls: undefined,
    casing: undefined,
    inputs,
  };
  return { ...load, setting, recipe };
});
