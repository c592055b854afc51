import { isSameTerm, type Term } from '../terms/term';
import type { HashTerms } from './hash-terms';
import type { HashInput, Recipe } from './recipe';

/** What is done to an input before it is joined. */
export interface Preparation {
  /** The value itself. */
  readonly core: Term;
  /** The value as it is joined. */
  readonly prepared: Term;
  /** What stands for NULL. */
  readonly placeholder?: string;
  readonly casing?: string;
  readonly trimmed?: true;
}

/** The outermost step of preparation, with what lies under it as the core. */
function outerStepOf({ kind, name, args }: Term): Omit<Preparation, 'prepared'> | undefined {
  const [first, second, third] = args;
  if ((kind !== 'call' && kind !== 'operation') || !first) return undefined;
  if (name === 'upper' || name === 'lower') return { casing: name, core: first };
  if (name === 'trim' && !second) return { trimmed: true, core: first };
  // datavault4dbt puts each value in quotes.
  if (name === '||' && second && first.kind === 'string' && isSameTerm(first, third)) return { core: second };
  if (second?.kind !== 'string' || third) return undefined;
  if (name === 'coalesce') return { placeholder: second.name, core: first };
  return name === 'nullif' && second.name === '' ? { core: first } : undefined;
}

export function preparationOf(terms: HashTerms, { casing }: Recipe, { value }: HashInput): Preparation {
  const prepared = terms.of(value, { asText: true, casing });
  let found: Preparation = { prepared, core: prepared };
  for (let step = outerStepOf(prepared); step; step = outerStepOf(step.core)) {
    found = { ...step, ...found, core: step.core };
  }
  return found;
}
