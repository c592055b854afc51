import type { Span } from '../base/source-file';
import type { SqlType } from './types/type';

export type Nullability = { readonly kind: 'never' | 'unknown' } | NullProof;

/** The SQL itself makes the value NULL for some rows. An outer join alone is no proof. */
export interface NullProof {
  readonly kind: 'sometimes';
  readonly because: 'null literal' | 'case without else' | 'nullif';
  /** The expression that makes the NULL. Absent where that is in other SQL. */
  readonly at?: Span | undefined;
}

/** What every expression and column tells of its values. */
export interface Typed {
  readonly type: SqlType | undefined;
  readonly nullability: Nullability;
}

export const NEVER_NULL: Nullability = { kind: 'never' };
export const MAYBE_NULL: Nullability = { kind: 'unknown' };

export const isNeverNull = ({ nullability }: Typed): boolean => nullability.kind === 'never';

/** For a value that may have passed something which takes its NULLs away. */
export const withoutProof = (nullability: Nullability): Nullability =>
  nullability.kind === 'sometimes' ? MAYBE_NULL : nullability;

/** Of a value that is NULL where any of these is. */
export function nullWhereAnyIs(values: readonly Pick<Typed, 'nullability'>[]): Nullability {
  let weakest = NEVER_NULL;
  for (const { nullability } of values) {
    if (nullability.kind === 'sometimes') return nullability;
    if (nullability.kind === 'unknown') weakest = MAYBE_NULL;
  }
  return weakest;
}
