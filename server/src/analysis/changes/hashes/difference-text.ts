import { nameList } from '../../../base/word-list';
import { leavesOf } from '../../terms/term';
import { termText } from '../../terms/term-text';
import type { HashDifference, InputChange } from './difference';

/** Sets a name or an expression off from the words around it. */
type Mark = (code: string) => string;

const quoted = (text: string): string => `'${text}'`;

function placeholderStep(before: string | undefined, now: string | undefined): string {
  if (now === undefined) return 'no longer filling NULLs in %';
  return `filling NULLs in % with ${quoted(now)}${before === undefined ? '' : ` and not ${quoted(before)}`}`;
}

/** Texts that are cut short may be alike. */
const newOrigin = (before: string, now: string, mark: Mark): string =>
  before === now ? 'computing % in another way' : `making % from ${mark(now)} and not ${mark(before)}`;

/** What is done to the input, with `%` for its name. */
function stepsOf({ isPreparation, before, now }: InputChange, mark: Mark): string[] {
  if (!isPreparation && before.name !== now.name) return [`reading % in place of ${mark(before.name)}`];
  // Where the rows are constants, a term quotes them in place of names.
  if (!isPreparation && leavesOf(before.core).length === 0) return ['computing % in another way'];
  if (!isPreparation) return [newOrigin(termText(before.core), termText(now.core), mark)];
  const steps = [
    before.casing !== now.casing &&
      (now.casing ? `${now.casing}-casing %` : `no longer ${before.casing ?? ''}-casing %`),
    before.trimmed !== now.trimmed && (now.trimmed ? 'trimming %' : 'no longer trimming %'),
    before.placeholder !== now.placeholder && placeholderStep(before.placeholder, now.placeholder),
  ].filter((step) => step !== false);
  return steps.length > 0 ? steps : ['preparing % differently'];
}

/** Such as "adding passport_no". Inputs that change in the same way share a phrase. */
export function phrasesOf(differences: readonly HashDifference[], mark: Mark = (code) => code): string[] {
  const named = new Map<string, string[]>();
  const add = (phrase: string, name: string): unknown => named.set(phrase, [...(named.get(phrase) ?? []), name]);
  for (const { added, removed, changed, reordered, renamed, algorithm, delimiter } of differences) {
    for (const { name } of added) add('adding %', name);
    for (const { name } of removed) add('removing %', name);
    if (reordered && renamed.length === 0) add('reordering the inputs', '');
    for (const name of reordered ? renamed : []) add('the new place of % among the inputs', name);
    if (algorithm) add(`switching from ${algorithm.before} to ${algorithm.now}`, '');
    if (delimiter) add(`changing the delimiter from ${quoted(delimiter.before)} to ${quoted(delimiter.now)}`, '');
    for (const change of changed) for (const step of stepsOf(change, mark)) add(step, change.now.name);
  }
  const phrases = [...named].map(([phrase, names]) =>
    names[0] ? phrase.replace('%', () => nameList(names.map(mark))) : phrase,
  );
  return phrases.length > 0 ? phrases : ['joining or encoding the value in another way'];
}
