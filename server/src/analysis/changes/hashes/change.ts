// One stored hash that would get another value for the same source rows.
import { createHash } from 'node:crypto';
import type { Location } from '../../../base/source-file';
import type { Column } from '../../../semantic/column';
import type { Write } from '../../../semantic/write';
import type { HashTerms } from '../../hashes/hash-terms';
import { columnMaking, holdsHash, recipesOf, type Recipe } from '../../hashes/recipe';
import type { Roles } from '../../hashes/roles';
import { isTracedColumn, trace, type Traced } from '../../hashes/traced';
import { alternativesOf, type Term } from '../../terms/term';
import { causeOf } from './cause';
import { compareTerms, isChange } from './comparison';
import { changesInputList, hashDifferenceOf, NO_DIFFERENCE, type HashDifference } from './difference';

/** Where a hash is stored, and what for. */
export interface HashUse {
  /** In the working copy. */
  readonly write: Write;
  readonly kind: Roles['kind'] | 'snapshot';
  /** A snapshot's checked columns count as its hashdiff. */
  readonly role: 'key' | 'reference' | 'hashdiff';
  /** Only names show that the table keeps its hashes. */
  readonly isGuessed: boolean;
}

export interface HashChange extends HashUse {
  /** As it is called where it is made. For checked columns, the snapshot's name. */
  readonly name: string;
  /** False where it depends on a type or on data that the files do not show. */
  readonly isCertain: boolean;
  readonly difference: HashDifference;
  /** Stands for the new recipe in a comment that accepts it. */
  readonly digest: string;
  /** The edit. */
  readonly location: Location;
  /** The table's column and its new recipe, where the change is that of one hash. */
  readonly hash?: { readonly column: Traced<Column>; readonly recipe: Recipe } | undefined;
}

export const digestOf = (fingerprints: readonly string[]): string =>
  createHash('sha1').update(fingerprints.join('\n')).digest('hex').slice(0, 8);

const isFault = ({ value }: Traced): boolean =>
  (value.kind === 'opaque' && !value.isPlaceholder) || (value.kind === 'unresolved' && value.cause === 'missing');

/** Half-typed SQL, and a column that does not exist, make the run fail before it stores anything. */
export const gainsFault = (before: readonly Traced[], now: readonly Traced[]): boolean =>
  trace(now).filter(isFault).length > trace(before).filter(isFault).length;

/** It comes straight from a source's column, and not from one that the old recipe hashed. */
function arrivesReadyMade(terms: HashTerms, column: Traced, { inputs }: Recipe): boolean {
  const hashed = new Set(inputs.map(({ name }) => name.toLowerCase()));
  const isOldInput = (step: Traced): boolean => isTracedColumn(step) && hashed.has(step.value.name.toLowerCase());
  return (
    alternativesOf(terms.of(column.value)).every(({ kind }) => kind === 'column') && !trace([column]).some(isOldInput)
  );
}

/**
 * Of a hash with several sources, the recipe that is gone and the one that has come. Undefined where sources only come
 * or only go, and where the hash now arrives ready-made, since it may be made as it was.
 */
function changedRecipes(
  terms: HashTerms,
  before: Traced,
  now: Traced,
): { lost: Recipe; gained?: Recipe | undefined } | undefined {
  const olds = recipesOf(before);
  const news = recipesOf(now);
  const termOf = ({ call }: Recipe): Term => terms.of((call ?? now).value);
  const isKept = (old: Recipe, recipe: Recipe): boolean => !isChange(compareTerms(terms, termOf(old), termOf(recipe)));
  const lost = olds.find((old) => !news.some((recipe) => isKept(old, recipe)));
  const gained = news.find((recipe) => !olds.some((old) => isKept(old, recipe)));
  if (lost && news.length === 0) return arrivesReadyMade(terms, now, lost) ? undefined : { lost };
  if (lost && gained) return { lost, gained };
  // The hash is made as before, and something else is done to it afterwards.
  return olds[0] && !lost && !gained ? { lost: olds[0], gained: news[0] } : undefined;
}

export function changeOfHash(
  terms: HashTerms,
  use: HashUse,
  before: Traced<Column>,
  now: Traced<Column>,
): HashChange | undefined {
  if (!holdsHash(before)) return undefined;
  const verdict = compareTerms(terms, terms.asText(before.value), terms.asText(now.value));
  const { lost, gained } = (isChange(verdict) ? changedRecipes(terms, before, now) : undefined) ?? {};
  if (!lost || gainsFault([before], [now])) return undefined;

  const difference = gained ? hashDifferenceOf(terms, lost, gained) : NO_DIFFERENCE;
  const location = causeOf(terms, use.write, difference, [now], [before]);
  const made = (gained && columnMaking(now, gained)) ?? now;
  return (
    location && {
      ...use,
      name: made.value.name,
      isCertain: verdict === 'differs' || changesInputList(difference),
      difference,
      digest: digestOf([terms.asText(made.value).fingerprint]),
      location,
      hash: gained && { column: now, recipe: gained },
    }
  );
}
