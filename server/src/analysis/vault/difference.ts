// What differs between two recipes, in terms that a user can act on.
import type { Form } from '../columns/form';
import { isChange, type Comparison } from './comparison';
import type { Input, Recipe } from './recipe';

/** What is done to an input before it is joined. */
interface Preparation {
  /** The value itself. */
  readonly core: Form;
  /** What stands for NULL. */
  readonly placeholder: string | undefined;
  readonly casing: string | undefined;
  readonly trimmed: boolean;
}

export interface InputChange {
  readonly before: Input;
  readonly now: Input;
  readonly was: Preparation;
  readonly is: Preparation;
  /** Only its casing, trimming or NULL placeholder changed. */
  readonly isPreparation: boolean;
}

export interface Difference {
  readonly added: readonly Input[];
  readonly removed: readonly Input[];
  readonly changed: readonly InputChange[];
  readonly reordered: boolean;
  /** The new names of inputs whose values are the same. Where a package sorts by name, they explain a new order. */
  readonly renamed: readonly string[];
  /** Each is the old and the new. */
  readonly algorithm?: readonly [string, string] | undefined;
  readonly delimiter?: readonly [string, string] | undefined;
}

export const NO_DIFFERENCE: Difference = { added: [], removed: [], changed: [], renamed: [], reordered: false };

export const changesInputList = ({ added, removed, reordered }: Difference): boolean =>
  added.length + removed.length > 0 || reordered;

const formOfInput = (comparison: Comparison, { casing }: Recipe, { value }: Input): Form =>
  comparison.formOf(value, { asText: true, casing });

/** One layer of preparation, and what lies under it. */
function peel({ kind, name, args }: Form): [Partial<Preparation>, Form] | undefined {
  const [first, second] = args;
  if ((kind !== 'call' && kind !== 'operation') || !first) return undefined;
  if (name === 'upper' || name === 'lower') return [{ casing: name }, first];
  if (name === 'trim' && !second) return [{ trimmed: true }, first];
  // datavault4dbt puts each value in quotes.
  if (name === '||' && second && first.kind === 'string' && first.key === args[2]?.key) return [{}, second];
  if (second?.kind !== 'string' || args.length > 2) return undefined;
  if (name === 'coalesce') return [{ placeholder: second.name }, first];
  return name === 'nullif' && second.name === '' ? [{}, first] : undefined;
}

export function preparationOf(comparison: Comparison, recipe: Recipe, input: Input): Preparation {
  let core = formOfInput(comparison, recipe, input);
  let found: Partial<Preparation> = {};
  for (let layer = peel(core); layer; layer = peel(core)) [found, core] = [{ ...layer[0], ...found }, layer[1]];
  return { placeholder: undefined, casing: undefined, trimmed: false, ...found, core };
}

const changeOf = (before: string | undefined, now: string | undefined): [string, string] | undefined =>
  before !== undefined && now !== undefined && before !== now ? [before, now] : undefined;

const sameName = (a: Input, b: Input): boolean => a.name.toLowerCase() === b.name.toLowerCase();

export function differenceOf(comparison: Comparison, before: Recipe, now: Recipe): Difference {
  const read = (recipe: Recipe) =>
    recipe.inputs.map((input, index) => ({
      input,
      index,
      form: formOfInput(comparison, recipe, input),
      preparation: preparationOf(comparison, recipe, input),
    }));
  const [olds, news] = [read(before), read(now)];
  type Entry = (typeof olds)[number];
  const coreVerdict = (a: Entry, b: Entry) => comparison.compare(a.preparation.core, b.preparation.core);

  const partners = new Map<Entry, Entry>();
  const unpaired = new Set(olds);
  const pairBy = (matches: (old: Entry, entry: Entry) => boolean): void => {
    for (const entry of news.filter((each) => !partners.has(each))) {
      const old = [...unpaired].find((each) => matches(each, entry));
      if (old && unpaired.delete(old)) partners.set(entry, old);
    }
  };
  pairBy((a, b) => sameName(a.input, b.input) && coreVerdict(a, b) === 'same');
  pairBy((a, b) => coreVerdict(a, b) === 'same');
  pairBy((a, b) => sameName(a.input, b.input));
  pairBy((a, b) => a.index === b.index && coreVerdict(a, b) !== 'differs');

  const pairs = news.flatMap((entry) => {
    const old = partners.get(entry);
    return old ? [{ old, entry }] : [];
  });
  return {
    added: news.filter((entry) => !partners.has(entry)).map(({ input }) => input),
    removed: [...unpaired].map(({ input }) => input),
    changed: pairs
      .filter(({ old, entry }) => isChange(comparison.compare(old.form, entry.form)))
      .map(({ old, entry }) => ({
        before: old.input,
        now: entry.input,
        was: old.preparation,
        is: entry.preparation,
        isPreparation: !isChange(coreVerdict(old, entry)),
      })),
    reordered: pairs.some(({ old }, index) => old.index < (pairs[index - 1]?.old.index ?? -1)),
    renamed: pairs.flatMap(({ old, entry }) => (sameName(old.input, entry.input) ? [] : [entry.input.name])),
    algorithm: changeOf(before.algorithm, now.algorithm),
    delimiter: changeOf(before.delimiter, now.delimiter),
  };
}
