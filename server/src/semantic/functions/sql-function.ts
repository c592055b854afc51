import type { DialectName } from '../../dialects/dialect';
import type { Expr } from '../expr';
import type { TimeUnit } from '../time-unit';
import type { SqlType } from '../types/type';

/** One function or operator of the catalogue. A fact that is left out is unknown. */
export interface SqlFunction {
  readonly name: string;
  /** Its other names, parted by spaces, in any engine that has them. */
  readonly synonyms?: string;
  /** Names that mean it in one engine, and something else in another. */
  readonly synonymsIn?: Readonly<Partial<Record<DialectName, string>>>;
  /** An `aggregate` makes one value of many rows, and a `generator` many rows of one value. Otherwise it is scalar. */
  readonly role?: 'aggregate' | 'window' | 'generator';
  readonly returns?: SqlType | ((args: readonly Expr[]) => SqlType | undefined);
  /**
   * `strict` is NULL exactly where an argument is. `lenient` is NULL only where one is, but perhaps not then.
   * `first-known` gives its first argument that is not NULL, and `chosen` one of those after its condition.
   * `when-equal` is `nullif`. `when-empty` is NULL only over no rows or over NULLs alone.
   */
  readonly nulls?: 'never' | 'strict' | 'lenient' | 'first-known' | 'chosen' | 'when-equal' | 'when-empty';
  /** It gives another value in each run. */
  readonly volatility?: 'clock' | 'random';
  /** It never falls as its first argument grows, and is the same throughout each of these units of it. */
  readonly monotonicIn?: TimeUnit | 'value';
}

/** Functions that differ only in name. */
export const alike = (names: string, facts: Omit<SqlFunction, 'name'>): SqlFunction[] =>
  names
    .trim()
    .split(/\s+/)
    .map((name) => ({ name, ...facts }));

export const typeOfFirst = ([first]: readonly Expr[]): SqlType | undefined => first?.type;
