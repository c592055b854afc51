import { nameList } from '../../base/word-list';
import { formText } from '../columns/form-text';
import { leavesOf } from './comparison';
import type { Difference, InputChange } from './difference';

/** Sets a name or an expression off from the words around it. */
type Mark = (code: string) => string;

const quoted = (text: string): string => `'${text}'`;

function placeholderStep(before: string | undefined, now: string | undefined): string {
  if (now === undefined) return 'no longer filling NULLs in %';
  return `filling NULLs in % with ${quoted(now)}${before === undefined ? '' : ` and not ${quoted(before)}`}`;
}

/** What is done to the input, with `%` for its name. */
function stepsOf({ was, is, isPreparation, before, now }: InputChange, mark: Mark): string[] {
  if (!isPreparation && before.name !== now.name) return [`reading % in place of ${mark(before.name)}`];
  // Where the rows are constants, a form quotes them in place of names.
  if (!isPreparation && leavesOf(was.core).length === 0) return ['computing % in another way'];
  if (!isPreparation) return [`making % from ${mark(formText(is.core))} and not ${mark(formText(was.core))}`];
  const steps = [
    was.casing !== is.casing && (is.casing ? `${is.casing}-casing %` : `no longer ${was.casing ?? ''}-casing %`),
    was.trimmed !== is.trimmed && (is.trimmed ? 'trimming %' : 'no longer trimming %'),
    was.placeholder !== is.placeholder && placeholderStep(was.placeholder, is.placeholder),
  ].filter((step) => step !== false);
  return steps.length > 0 ? steps : ['preparing % differently'];
}

/** Such as "adding passport_no". Inputs that change in the same way share a phrase. */
export function phrasesOf(differences: readonly Difference[], mark: Mark = (code) => code): string[] {
  const named = new Map<string, string[]>();
  const add = (phrase: string, name: string): unknown => named.set(phrase, [...(named.get(phrase) ?? []), name]);
  for (const { added, removed, changed, reordered, renamed, algorithm, delimiter } of differences) {
    for (const { name } of added) add('adding %', name);
    for (const { name } of removed) add('removing %', name);
    if (reordered && renamed.length === 0) add('reordering the inputs', '');
    for (const name of reordered ? renamed : []) add('the new place of % among the inputs', name);
    if (algorithm) add(`switching from ${algorithm[0]} to ${algorithm[1]}`, '');
    if (delimiter) add(`changing the delimiter from ${quoted(delimiter[0])} to ${quoted(delimiter[1])}`, '');
    for (const change of changed) for (const step of stepsOf(change, mark)) add(step, change.now.name);
  }
  const phrases = [...named].map(([phrase, names]) =>
    names[0] ? phrase.replace('%', () => nameList(names.map(mark))) : phrase,
  );
  return phrases.length > 0 ? phrases : ['joining or encoding the value in another way'];
}
