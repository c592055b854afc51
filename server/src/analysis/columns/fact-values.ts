import type { Dialect } from '../../dialects/dialect';
import type { Expression } from '../../sql/tree';
import { coarseType, type CoarseType } from './types';

/** `sometimes` is NULL for some rows by the SQL's own doing. An outer join alone leaves it `unknown`. */
type Nullability = 'never' | 'sometimes' | 'unknown';

export interface Facts {
  readonly type?: CoarseType | undefined;
  /** As written in a cast, in DDL, in `data_type` or in the catalog. */
  readonly dataType?: string | undefined;
  readonly nullability: Nullability;
  /** Why it is sometimes NULL. */
  readonly because?: 'null literal' | 'case without else' | 'nullif' | undefined;
  /** The expression that makes the NULL, when it is in the SQL that was asked about. */
  readonly at?: Expression | undefined;
}

export const NOTHING_KNOWN: Facts = { nullability: 'unknown' };

export function declaredFacts(dataType: string | undefined, dialect: Dialect, notNull: boolean): Facts {
  if (dataType === undefined) return { nullability: notNull ? 'never' : 'unknown' };
  const excludesNull = dialect.defaultsInPlaceOfNull && !/\bnullable\s*\(/i.test(dataType);
  return { type: coarseType(dataType), dataType, nullability: notNull || excludesNull ? 'never' : 'unknown' };
}

/** For a value that may have passed something which takes its NULLs away. */
export const withoutProof = (facts: Facts): Facts =>
  facts.nullability === 'sometimes' ? { type: facts.type, dataType: facts.dataType, nullability: 'unknown' } : facts;

/** The nullability of a value that is NULL where any of these is. */
export function nullWhereAnyIs(all: readonly Facts[]): Facts {
  const proof = all.find(({ nullability }) => nullability === 'sometimes');
  if (proof) return { nullability: 'sometimes', because: proof.because, at: proof.at };
  return { nullability: all.every(({ nullability }) => nullability === 'never') ? 'never' : 'unknown' };
}

const WIDENING: readonly (readonly (CoarseType | undefined)[])[] = [
  ['integer', 'decimal', 'float'],
  ['date', 'timestamp'],
];

export function commonType(all: readonly Facts[]): Pick<Facts, 'type' | 'dataType'> {
  // A bare NULL takes the type of what is beside it.
  const typed = all.filter(({ type, at }) => type ?? at?.kind !== 'literal');
  const types = new Set(typed.map(({ type }) => type));
  const [first] = typed;
  if (types.size === 1 && first) {
    return {
      type: first.type,
      dataType: typed.every(({ dataType }) => dataType === first.dataType) ? first.dataType : undefined,
    };
  }
  return {
    type: WIDENING.find((order) => [...types].every((type) => order.includes(type)))?.findLast((type) =>
      types.has(type),
    ),
  };
}

/** Of a value that comes from any one of these. */
export const anyOf = (all: readonly Facts[]): Facts => ({ ...commonType(all), ...nullWhereAnyIs(all) });
