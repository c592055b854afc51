// What differs between two recipes, in terms that a user can act on.
import type { HashTerms } from '../../hashes/hash-terms';
import { preparationOf, type Preparation } from '../../hashes/preparation';
import type { HashInput, Recipe } from '../../hashes/recipe';
import { compareTerms, isChange, type Sameness } from './comparison';

export interface PreparedInput extends HashInput, Preparation {
  readonly position: number;
}

interface Pair {
  readonly before: PreparedInput;
  readonly now: PreparedInput;
}

export interface InputChange extends Pair {
  /** Only its casing, trimming or NULL placeholder changed. */
  readonly isPreparation: boolean;
}

export interface HashSettingChange {
  readonly before: string;
  readonly now: string;
}

export interface HashDifference {
  readonly added: readonly HashInput[];
  readonly removed: readonly HashInput[];
  readonly changed: readonly InputChange[];
  readonly reordered: boolean;
  /** The new names of inputs whose values are the same. Where a package sorts by name, they explain a new order. */
  readonly renamed: readonly string[];
  readonly algorithm?: HashSettingChange | undefined;
  readonly delimiter?: HashSettingChange | undefined;
}

export const NO_DIFFERENCE: HashDifference = { added: [], removed: [], changed: [], renamed: [], reordered: false };

export const changesInputList = ({ added, removed, reordered }: HashDifference): boolean =>
  added.length + removed.length > 0 || reordered;

const settingChange = (before: string | undefined, now: string | undefined): HashSettingChange | undefined =>
  before !== undefined && now !== undefined && before !== now ? { before, now } : undefined;

const keepsName = ({ before, now }: Pair): boolean => before.name.toLowerCase() === now.name.toLowerCase();

/** In the new order. Each test pairs what those before it have left over. */
function pairUp(
  olds: readonly PreparedInput[],
  news: readonly PreparedInput[],
  tests: readonly ((pair: Pair) => boolean)[],
): Pair[] {
  const pairs = new Map<PreparedInput, Pair>();
  const unpaired = new Set(olds);
  for (const test of tests) {
    for (const now of news.filter((input) => !pairs.has(input))) {
      const before = [...unpaired].find((old) => test({ before: old, now }));
      if (!before) continue;
      unpaired.delete(before);
      pairs.set(now, { before, now });
    }
  }
  return news.flatMap((input) => pairs.get(input) ?? []);
}

export function hashDifferenceOf(terms: HashTerms, oldRecipe: Recipe, recipe: Recipe): HashDifference {
  const preparedInputsOf = (each: Recipe): PreparedInput[] =>
    each.inputs.map((input, position) => ({ ...input, ...preparationOf(terms, each, input), position }));
  const olds = preparedInputsOf(oldRecipe);
  const news = preparedInputsOf(recipe);
  const verdictOnCore = ({ before, now }: Pair): Sameness => compareTerms(terms, before.core, now.core);
  const pairs = pairUp(olds, news, [
    (pair) => keepsName(pair) && verdictOnCore(pair) === 'same',
    (pair) => verdictOnCore(pair) === 'same',
    keepsName,
    (pair) => pair.before.position === pair.now.position && verdictOnCore(pair) !== 'differs',
  ]);
  const paired = new Set(pairs.flatMap(({ before, now }) => [before, now]));
  return {
    added: news.filter((input) => !paired.has(input)),
    removed: olds.filter((input) => !paired.has(input)),
    changed: pairs
      .filter(({ before, now }) => isChange(compareTerms(terms, before.prepared, now.prepared)))
      .map((pair) => ({ ...pair, isPreparation: !isChange(verdictOnCore(pair)) })),
    reordered: pairs.some(({ before }, index) => before.position < (pairs[index - 1]?.before.position ?? -1)),
    renamed: pairs.filter((pair) => !keepsName(pair)).map(({ now }) => now.name),
    algorithm: settingChange(oldRecipe.algorithm, recipe.algorithm),
    delimiter: settingChange(oldRecipe.delimiter, recipe.delimiter),
  };
}
