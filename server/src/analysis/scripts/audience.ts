import { insertsValues } from './inserted-rows';
import type { Load } from './loads';
import type { Reload } from './reloads';
import { hasFixedName } from './table-facts';
import { adoptedKeysOf, changesWorkTable, lifetimeOf } from './work-tables';

const STAGING_NAME = /(?:^|[._])(?:stg|stage|staging|tmp|temp|work|wrk|scratch|landing)(?:[._\d]|$)/;

/**
 * Who relies on a reloaded table. `nobody` for a work table, and for one that a set-up script creates with a few rows.
 * `perhaps-nobody` where it looks like a step on the way: the script goes on to read it, or its name says so or is a
 * parameter.
 */
export function audienceOf(
  { workspace }: Load,
  { cleared, recreated, filledBy }: Reload,
): 'nobody' | 'perhaps-nobody' | 'readers' {
  const [filling] = filledBy;
  const { key } = cleared[0].target;
  const lifetime = lifetimeOf(filling.sql, filling.target);
  const isWorkTable = recreated?.effect === 'rename' ? lifetime?.dropped !== undefined : changesWorkTable(filling);
  const isSetUp =
    cleared.some(({ effect }) => effect === 'drop' || effect === 'create') && filledBy.every(insertsValues);
  if (isWorkTable || isSetUp || adoptedKeysOf(workspace).has(key)) return 'nobody';
  const feedsAnother = lifetime?.readBy.some(
    ({ index, target }) => index > filling.index && target && target.key !== key,
  );
  return feedsAnother === true || STAGING_NAME.test(key) || !hasFixedName(key) ? 'perhaps-nobody' : 'readers';
}
