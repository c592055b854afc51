// One stored hash that would get another value for the same source rows.
import { createHash } from 'node:crypto';
import type { Location } from '../../base/source-file';
import type { Column } from '../columns/column';
import type { Form } from '../columns/form';
import { causeOf } from './cause';
import { alternativesOf, isChange, type Comparison } from './comparison';
import { changesInputList, differenceOf, NO_DIFFERENCE, type Difference } from './difference';
import type { Load } from './load';
import { definitionOf, recipesOf, type Recipe } from './recipe';
import type { Roles } from './roles';
import { upstreamOf, type Value } from './values';

export interface HashChange {
  /** In the working copy. */
  readonly table: Load;
  readonly kind: Roles['kind'] | 'snapshot';
  /** A snapshot's checked columns count as its hashdiff. */
  readonly role: 'key' | 'reference' | 'hashdiff';
  /** As it is called where it is made. For checked columns, the snapshot's name. */
  readonly name: string;
  /** False where it depends on a type or on data that the files do not show. */
  readonly isCertain: boolean;
  readonly difference: Difference;
  /** Stands for the new recipe. */
  readonly fingerprint: string;
  /** The edit. */
  readonly location: Location;
  /** The table's column and its new recipe, where the change is that of one hash. */
  readonly hash?: { readonly column: Value<Column>; readonly recipe: Recipe } | undefined;
}

export const fingerprintOf = (keys: readonly string[]): string =>
  createHash('sha1').update(keys.join('\n')).digest('hex').slice(0, 8);

const FAULTS = new Set<Value['of']['kind']>(['opaque', 'unresolved']);

/** Half-typed SQL, and a column that does not exist, make the run fail before it stores anything. */
export const faultsIn = (...values: readonly Value[]): number =>
  upstreamOf(...values).filter(({ of }) => FAULTS.has(of.kind) && (of.kind !== 'unresolved' || of.cause === 'missing'))
    .length;

/**
 * Of a hash with several sources, the recipe that is gone and the one that has come. Undefined where sources only come
 * or only go, and where the hash now arrives ready-made, since it may be made as it was.
 */
function changedRecipes(comparison: Comparison, before: Value, now: Value): [Recipe, Recipe | undefined] | undefined {
  const [olds, news] = [recipesOf(before), recipesOf(now)];
  const formOf = ({ call }: Recipe): Form => comparison.formOf(call ?? now);
  const isKept = (old: Recipe, recipe: Recipe): boolean => !isChange(comparison.compare(formOf(old), formOf(recipe)));
  const lost = olds.find((old) => !news.some((recipe) => isKept(old, recipe)));
  const gained = news.find((recipe) => !olds.some((old) => isKept(old, recipe)));
  if (lost && news.length === 0)
    return isReadyMade(comparison.formOf(now)) && !isInput(lost, now) ? undefined : [lost, undefined];
  if (lost && gained) return [lost, gained];
  return olds[0] && !lost && !gained ? [olds[0], news[0]] : undefined;
}

const isReadyMade = (form: Form): boolean => alternativesOf(form).every(({ kind }) => kind === 'column');

/** Whether the value is one that the recipe hashes. */
function isInput({ inputs }: Recipe, value: Value): boolean {
  const names = new Set(inputs.map(({ name }) => name.toLowerCase()));
  return upstreamOf(value).some(({ of }) => 'key' in of && names.has(of.name.toLowerCase()));
}

export function changeOfHash(
  comparison: Comparison,
  about: Pick<HashChange, 'table' | 'kind' | 'role'>,
  before: Value<Column>,
  now: Value<Column>,
): HashChange | undefined {
  if (recipesOf(before).length === 0) return undefined;
  const verdict = comparison.compare(
    comparison.formOf(before, { asText: true }),
    comparison.formOf(now, { asText: true }),
  );
  const [old, recipe] = (isChange(verdict) && changedRecipes(comparison, before, now)) || [];
  if (!old) return undefined;
  const inputs = (each: Recipe | undefined): Value[] => each?.inputs.map(({ value }) => value) ?? [];
  if (faultsIn(now, ...inputs(recipe)) > faultsIn(before, ...inputs(old))) return undefined;

  const difference = recipe ? differenceOf(comparison, old, recipe) : NO_DIFFERENCE;
  const location = causeOf(comparison, about.table.owner, difference, [now], [before]);
  const made = (recipe && definitionOf(now, recipe)) ?? now;
  return (
    location && {
      ...about,
      name: made.of.name,
      isCertain: verdict === 'differs' || changesInputList(difference),
      difference,
      fingerprint: fingerprintOf([comparison.formOf(made, { asText: true }).key]),
      location,
      hash: recipe && { column: now, recipe },
    }
  );
}
