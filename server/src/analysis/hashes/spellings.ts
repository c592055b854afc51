// The longer ways to write a trim, a coalesce and a cast.
import { isSameTerm, type Term } from '../terms/term';

export const isCallTerm = (term: Term | undefined, name: string): boolean =>
  term?.kind === 'call' && term.name === name;

const onlyArgumentOf = (term: Term | undefined): Term | undefined =>
  term?.args.length === 1 ? term.args[0] : undefined;

/** The value that `trim(x)`, `btrim(x)`, `trim(both ' ' from x)` or `ltrim(rtrim(x))` trims. */
export function trimmedBy(term: Term): Term | undefined {
  const { name, args } = term;
  if (name === 'ltrim' || name === 'rtrim') {
    const inner = onlyArgumentOf(term);
    return isCallTerm(inner, name === 'ltrim' ? 'rtrim' : 'ltrim') ? onlyArgumentOf(inner) : undefined;
  }
  if (name !== 'trim' && name !== 'btrim') return undefined;
  const values = args.filter((arg) => arg.name !== ' ' && !(arg.kind === 'word' && arg.name === 'both'));
  return values.length === 1 ? values[0] : undefined;
}

/** The choices of `coalesce(x, y)`, or of `case when x is null then y else x end`. */
export function choicesOf(term: Term): readonly Term[] | undefined {
  const { name, args } = term;
  if (isCallTerm(term, 'coalesce')) return args;
  const [test, then, otherwise] = args;
  if ((name !== 'case' && name !== 'if') || args.length !== 3 || !test || !then || !otherwise) return undefined;
  if (test.name !== 'is null' && test.name !== 'is not null') return undefined;
  const kept = test.name === 'is null' ? otherwise : then;
  const filler = test.name === 'is null' ? then : otherwise;
  const [tested] = test.args;
  const keepsTested = isSameTerm(kept, tested) || (kept.kind === 'cast' && isSameTerm(kept.args[0], tested));
  return keepsTested ? [kept, filler] : undefined;
}

/** `try_cast` gives what `cast` does for each row that `cast` can load. */
export function plainCastIn(term: Term): Term | undefined {
  const isSafeCast = term.kind === 'phrase' && term.args.length === 2 && term.args[1]?.name === 'or null';
  const cast = isSafeCast ? term.args[0] : term;
  return cast?.kind === 'cast' ? cast : undefined;
}
