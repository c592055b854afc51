import { insertsValues, isBulkLoad } from './inserted-rows';
import type { Load } from './loads';
import type { Reload } from './reloads';
import { fills } from '../../semantic/scripts/step';
import { hasFixedName } from '../../semantic/scripts/table-facts';
import { adoptedKeysOf, changesWorkTable, lifetimeOf } from '../../semantic/scripts/work-tables';

/** Dimensions and facts feed other tables, and have readers all the same. */
const PUBLISHED_NAME = /(?:^|[._])(?:dim|dimension|fact|fct)[._]/;

/**
 * Who relies on a reloaded table. `nobody` for a work table, and for one that is only set up or reset with a few values.
 * A table looks like a step on the way if the script goes on to load from it, or its name is a parameter.
 * Then it is `perhaps-nobody`, or `nobody` if each run makes the table anew.
 */
export function audienceOf(
  { workspace }: Load,
  { cleared, recreated, filledBy }: Reload,
): 'nobody' | 'perhaps-nobody' | 'readers' {
  const [filling] = filledBy;
  const { key } = cleared[0].target;
  const lifetime = lifetimeOf(filling.sql, filling.target);
  const isWorkTable = recreated?.effect === 'rename' ? lifetime?.dropped !== undefined : changesWorkTable(filling);
  const isRecreated = cleared.some(({ effect }) => effect === 'drop' || effect === 'create');
  const isSetUp = filledBy.every(insertsValues) && (isRecreated || (filledBy.length === 1 && !isBulkLoad(filling)));
  if (isWorkTable || isSetUp || adoptedKeysOf(workspace).has(key)) return 'nobody';
  const feedsAnother = lifetime?.readBy.some(
    (step) => step.index > filling.index && step.target && step.target.key !== key && (fills(step) || isRecreated),
  );
  if (hasFixedName(key) && (!feedsAnother || PUBLISHED_NAME.test(key))) return 'readers';
  return isRecreated ? 'nobody' : 'perhaps-nobody';
}
