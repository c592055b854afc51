// The values on each side of a test that an aggregate makes of its rows, such as that of `count(*) filter (where amount > 100)`.
import { comparisonsAt, type Comparison } from '../../analysis/predicates/comparisons';
import { isCall, type Expr } from '../../semantic/expr';
import type { Value } from '../../semantic/follow';
import type { Cell } from '../engine';
import { constantIn, numberBehind } from './demands';
import { piecesOfPattern, textMatching } from './like-patterns';
import type { Tracer } from './trace';
import { acceptedIn, isNumber, isTime, type Domain } from './world';

/** A value that is left out is any other. */
export interface RowTest {
  readonly domain: Domain;
  readonly passing?: Cell | undefined;
  readonly failing?: Cell | undefined;
}

/** The least whole number on the upper side of the comparison. */
export const leastAbove = (operator: Comparison['operator'], constant: number): number =>
  operator === '>' || operator === '<=' ? Math.floor(constant) + 1 : Math.ceil(constant);

export function rowTestsAt(tracer: Tracer, value: Value): RowTest[] {
  if (value.kind === 'stored') {
    const flags = tracer.copiesIn(value).filter(({ domain }) => domain.role === 'boolean');
    return flags.map(({ domain }) => ({ domain, passing: 'true', failing: 'false' }));
  }
  if (value.kind === 'case') {
    const { operand: left, branches } = value;
    return left ? branches.flatMap(({ when }) => rowTestsBy(tracer, { operator: '=', left, right: when })) : [];
  }
  if (value.kind !== 'call') return [];
  const [subject, other] = value.args;
  if (subject && isCall(value, 'is null', 'is not null')) {
    const nullable = tracer.copiesIn(subject).filter(({ column }) => column.nullability.kind !== 'never');
    return nullable.map(({ domain }) =>
      value.name === 'is null' ? { domain, passing: null } : { domain, failing: null },
    );
  }
  const pattern = isCall(value, 'like', 'ilike') ? constantIn(other) : undefined;
  if (subject && typeof pattern === 'string') {
    const texts = tracer.copiesIn(subject).filter((slot) => !isTime(slot) && !isNumber(slot));
    return texts.map(({ domain }) => ({ domain, passing: textMatching(piecesOfPattern(pattern, undefined)) }));
  }
  return comparisonsAt(value).flatMap((comparison) => rowTestsBy(tracer, comparison));
}

export function rowTestsBy(tracer: Tracer, { operator, left, right }: Comparison<Expr>): RowTest[] {
  const slots = tracer.copiesIn(left).filter((slot) => !isTime(slot));
  if (operator === '=' || operator === '<>') {
    const constant = constantIn(right);
    if (typeof constant !== 'string') return [];
    return slots.map(({ domain }) =>
      operator === '=' ? { domain, passing: constant } : { domain, failing: constant },
    );
  }
  const constant = numberBehind(right);
  if (constant === undefined) return [];
  const above = leastAbove(operator, constant);
  const [passing, failing] = operator.startsWith('>') ? [above, above - 1] : [above - 1, above];
  return slots.filter(isNumber).map(({ domain }) => ({ domain, passing: String(passing), failing: String(failing) }));
}

/** Puts values that the column's own test accepts in place of any that it does not. */
export function amongAcceptedValues(test: RowTest): RowTest {
  const accepted = acceptedIn(test.domain);
  if (!accepted) return test;
  const isAccepted = (value: Cell | undefined): boolean => value === null || accepted.some((each) => each === value);
  const other = (value: Cell | undefined): Cell | undefined => accepted.find((each) => each !== value) ?? accepted[0];
  const passing = isAccepted(test.passing) ? test.passing : other(test.failing);
  return { ...test, passing, failing: isAccepted(test.failing) ? test.failing : other(passing) };
}
