import { formText } from '../columns/form-text';
import type { Difference, InputChange } from './difference';

const MOST_NAMED = 4;

/** In backticks, each once, and cut short where they are many. */
export function nameList(names: readonly string[]): string {
  const quoted = [...new Set(names)].map((name) => `\`${name}\``);
  const shown =
    quoted.length > MOST_NAMED
      ? [...quoted.slice(0, MOST_NAMED - 1), `${quoted.length - MOST_NAMED + 1} more`]
      : quoted;
  return inWords(shown);
}

export const inWords = (items: readonly string[]): string =>
  items.length > 1 ? `${items.slice(0, -1).join(', ')} and ${items.at(-1) ?? ''}` : items.join('');

const quoted = (text: string): string => `'${text}'`;

function placeholderStep(before: string | undefined, now: string | undefined): string {
  if (now === undefined) return 'no longer filling NULLs in %';
  return `filling NULLs in % with ${quoted(now)}${before === undefined ? '' : ` and not ${quoted(before)}`}`;
}

/** What is done to the input, with `%` for its name. */
function stepsOf({ was, is, isPreparation, before, now }: InputChange): string[] {
  if (!isPreparation && before.name !== now.name) return [`reading % in place of \`${before.name}\``];
  if (!isPreparation) return [`making % from \`${formText(is.core)}\` and not \`${formText(was.core)}\``];
  const steps = [
    was.casing !== is.casing && (is.casing ? `${is.casing}-casing %` : `no longer ${was.casing ?? ''}-casing %`),
    was.trimmed !== is.trimmed && (is.trimmed ? 'trimming %' : 'no longer trimming %'),
    was.placeholder !== is.placeholder && placeholderStep(was.placeholder, is.placeholder),
  ].filter((step) => step !== false);
  return steps.length > 0 ? steps : ['preparing % differently'];
}

/** Such as "adding `passport_no`". Inputs that change in the same way share a phrase. */
export function phrasesOf(differences: readonly Difference[]): string[] {
  const named = new Map<string, string[]>();
  const add = (phrase: string, name: string): unknown => named.set(phrase, [...(named.get(phrase) ?? []), name]);
  for (const { added, removed, changed, reordered, renamed, algorithm, delimiter } of differences) {
    for (const { name } of added) add('adding %', name);
    for (const { name } of removed) add('removing %', name);
    if (reordered && renamed.length === 0) add('reordering the inputs', '');
    for (const name of reordered ? renamed : []) add('the new place of % among the inputs', name);
    if (algorithm) add(`switching from ${algorithm[0]} to ${algorithm[1]}`, '');
    if (delimiter) add(`changing the delimiter from ${quoted(delimiter[0])} to ${quoted(delimiter[1])}`, '');
    for (const change of changed) for (const step of stepsOf(change)) add(step, change.now.name);
  }
  const phrases = [...named].map(([phrase, names]) => (names[0] ? phrase.replace('%', () => nameList(names)) : phrase));
  return phrases.length > 0 ? phrases : ['joining or encoding the value in another way'];
}
