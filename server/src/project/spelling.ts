import { nearest } from '../base/nearest';

/** To follow a sentence. Empty where no name is near. */
export function suggestion(written: string, valid: readonly string[]): string {
  const meant = nearest(written, valid);
  return meant === undefined ? '' : ` Did you mean ${meant}?`;
}

/** For a word that must come from a short list. `what` is such as "a dialect". */
export const notOneOf = (written: string, what: string, valid: readonly string[]): string =>
  `${written} is not ${what}.${suggestion(written, valid) || ` Use one of: ${valid.join(', ')}.`}`;
