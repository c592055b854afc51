// What a load asks of a group's rows. The usual rows are too few and too alike for the answer to depend on the old ones.
import { comparisonsAt, type Comparison } from '../../analysis/predicates/comparisons';
import { distinctBy } from '../../base/distinct';
import { isCall, numberIn, takesEachValueOnce, type Call, type Expr } from '../../semantic/expr';
import { definitionOf, type Value } from '../../semantic/follow';
import type { Cell } from '../engine';
import { constantIn } from './demands';
import { domainsOf } from './groupings';
import { piecesOfPattern, textMatching } from './like-patterns';
import type { Tracer } from './trace';
import { hasNoTies, isPinned, isTime, type Domain, type Route, type Slot } from './world';

export interface Summaries {
  /** The tests of a row's values within aggregates, such as that of `count(*) filter (where amount > 100)`. */
  readonly tests: readonly RowTest[];
  readonly thresholds: readonly Threshold[];
  /** The load takes the greatest of each. Made-up values grow, so the usual newest row has it. */
  readonly maximised: readonly Slot[];
}

/** A value that is left out is any other. */
export interface RowTest {
  readonly domain: Domain;
  readonly passing?: Cell;
  readonly failing?: Cell;
}

/** A count or a sum is compared with a constant. */
export interface Threshold {
  /** The least total on the far side of the constant. */
  readonly total: number;
  /** The numbers that a sum multiplies and adds. None for a count. */
  readonly summed: readonly Domain[];
}

const isAggregate = (value: Value): value is Call => value.kind === 'call' && value.definition?.role === 'aggregate';

/** Through the casts and the defaults that totals are often wrapped in. */
function aggregateIn(value: Value | undefined): Call | undefined {
  const definition = value && definitionOf(value);
  if (definition?.kind === 'cast') return aggregateIn(definition.operand);
  if (definition?.kind !== 'call') return undefined;
  if (definition.definition?.nulls === 'first-known') return aggregateIn(definition.args[0]);
  return isAggregate(definition) ? definition : undefined;
}

const numberOf = (value: Expr): number | undefined => numberIn(definitionOf(value) as Expr);

const leastAbove = (operator: Comparison['operator'], constant: number): number =>
  operator === '>' || operator === '<=' ? Math.floor(constant) + 1 : Math.ceil(constant);

export function summariesOf(tracer: Tracer, routes: readonly Route[]): Summaries {
  const { values, parts } = tracer.survey;
  const aggregates = [...values].filter(isAggregate);
  const groups = parts.flatMap(({ relations }) =>
    relations.flatMap((relation) => (relation.kind === 'aggregate' ? relation.groups : [])),
  );
  const grouping = domainsOf(tracer, [...groups, ...aggregates.flatMap(({ over }) => over?.partitionBy ?? [])]);
  const mayVary = (slot: Slot): boolean =>
    !grouping.has(slot.domain) && hasNoTies(slot.domain) && !isPinned(slot, routes);

  const operands = aggregates.flatMap(({ args, filter }) => (filter ? [...args, filter] : args));
  const ofTotals = [...values]
    .flatMap((value) => (value.kind === 'call' ? comparisonsAt(value) : []))
    .flatMap((comparison) => {
      const call = aggregateIn(comparison.left);
      return call ? { call, comparison } : [];
    });
  const tests = [
    ...[...tracer.upstreamOf(...operands)].flatMap((value) => testsAt(tracer, value)),
    ...ofTotals.flatMap(({ call, comparison }) =>
      isCall(call, 'min', 'max', 'avg') ? call.args.flatMap((left) => testsBy(tracer, { ...comparison, left })) : [],
    ),
    ...aggregates
      .filter(takesEachValueOnce)
      .flatMap(({ args }) => args.flatMap((arg) => tracer.copiesIn(arg)))
      .flatMap((slot) => (isTime(slot) ? [] : { domain: slot.domain })),
  ];
  const thresholds = ofTotals.flatMap(({ call, comparison: { operator, right } }): Threshold | [] => {
    const constant = numberOf(right);
    if (constant === undefined || !isCall(call, 'count', 'sum')) return [];
    const numbers = call.name === 'sum' ? call.args.flatMap((arg) => tracer.slotsOf(arg)) : [];
    const total = leastAbove(operator, constant);
    return total > 1 ? { total, summed: numbers.filter((slot) => isNumber(slot) && mayVary(slot)).map(domainOf) } : [];
  });
  const maximised = aggregates
    .flatMap((call) => (call.name === 'max' ? call.args.flatMap((arg) => tracer.copiesIn(arg)) : []))
    .filter((slot) => mayVary(slot) && !isTime(slot));
  return {
    tests: distinctBy(tests, ({ domain }) => domain).filter(({ domain }) => domain.slots.every(mayVary)),
    thresholds: distinctBy(thresholds, ({ total, summed }) => `${total} ${summed.length}`),
    maximised: [...new Set(maximised)],
  };
}

const domainOf = ({ domain }: Slot): Domain => domain;
const isNumber = ({ domain }: Slot): boolean => domain.role === 'number';

function testsAt(tracer: Tracer, value: Value): RowTest[] {
  if (value.kind === 'stored') {
    const flags = tracer.copiesIn(value).filter(({ domain }) => domain.role === 'boolean');
    return flags.map(({ domain }) => ({ domain, passing: 'true', failing: 'false' }));
  }
  if (value.kind === 'case') {
    const { operand: left, branches } = value;
    return left ? branches.flatMap(({ when }) => testsBy(tracer, { operator: '=', left, right: when })) : [];
  }
  if (value.kind !== 'call') return [];
  const [subject, other] = value.args;
  if (subject && isCall(value, 'is null', 'is not null')) {
    const nullable = tracer.copiesIn(subject).filter(({ column }) => column.nullability.kind !== 'never');
    return nullable.map(({ domain }) => ({ domain, [value.name === 'is null' ? 'passing' : 'failing']: null }));
  }
  const pattern = isCall(value, 'like', 'ilike') ? constantIn(other) : undefined;
  if (subject && typeof pattern === 'string') {
    const texts = tracer.copiesIn(subject).filter((slot) => !isTime(slot) && !isNumber(slot));
    return texts.map(({ domain }) => ({ domain, passing: textMatching(piecesOfPattern(pattern, undefined)) }));
  }
  return comparisonsAt(value).flatMap((comparison) => testsBy(tracer, comparison));
}

function testsBy(tracer: Tracer, { operator, left, right }: Comparison<Expr>): RowTest[] {
  const slots = tracer.copiesIn(left).filter((slot) => !isTime(slot));
  if (operator === '=' || operator === '<>') {
    const constant = constantIn(right);
    if (typeof constant !== 'string') return [];
    return slots.map(({ domain }) => ({ domain, [operator === '=' ? 'passing' : 'failing']: constant }));
  }
  const constant = numberOf(right);
  if (constant === undefined) return [];
  const above = leastAbove(operator, constant);
  const [passing, failing] = operator.startsWith('>') ? [above, above - 1] : [above - 1, above];
  return slots.filter(isNumber).map(({ domain }) => ({ domain, passing: String(passing), failing: String(failing) }));
}
