// What a load asks of a group's rows. The usual rows are too few and too alike for the answer to depend on the old ones.
import { comparisonsAt, type Comparison } from '../../analysis/predicates/comparisons';
import { distinctBy } from '../../base/distinct';
import { isCall, takesEachValueOnce, type Call, type Expr } from '../../semantic/expr';
import { definitionOf, type Value } from '../../semantic/follow';
import { numberBehind } from './demands';
import { domainsOf } from './groupings';
import { amongAcceptedValues, leastAbove, rowTestsAt, rowTestsBy, type RowTest } from './row-tests';
import type { Tracer } from './trace';
import { hasNoTies, isNumber, isPinned, isTime, type Domain, type Route, type Slot } from './world';

export interface Summaries {
  readonly tests: readonly RowTest[];
  readonly thresholds: readonly Threshold[];
  /** The load takes the greatest of each. Made-up values grow, so the usual newest row has it. */
  readonly maximised: readonly Slot[];
}

/** A count or a sum is compared with a constant. */
export interface Threshold {
  /** The least total on the far side of the constant. */
  readonly total: number;
  /** The numbers that a sum multiplies and adds. None for a count. */
  readonly summed: readonly Domain[];
  /** The values of which a count takes each once. */
  readonly distinct: readonly Domain[];
}

/** A comparison whose left side is the result of `call`. */
interface AggregateTest extends Comparison<Expr> {
  readonly call: Call;
}

type SlotTest = (slot: Slot) => boolean;

/** Of a group, or over a window. */
const isSummary = (value: Value): value is Call => value.kind === 'call' && value.definition?.role === 'aggregate';

/** Through the casts and the defaults that totals are often wrapped in. */
function summaryIn(value: Value | undefined): Call | undefined {
  const definition = value && definitionOf(value);
  if (definition?.kind === 'cast') return summaryIn(definition.operand);
  if (definition?.kind !== 'call') return undefined;
  if (definition.definition?.nulls === 'first-known') return summaryIn(definition.args[0]);
  return isSummary(definition) ? definition : undefined;
}

export function summariesOf(tracer: Tracer, routes: readonly Route[]): Summaries {
  const { values, parts } = tracer.survey;
  const calls = [...values].filter(isSummary);
  const groups = parts.flatMap(({ relations }) =>
    relations.flatMap((relation) => (relation.kind === 'aggregate' ? relation.groups : [])),
  );
  const grouping = domainsOf(tracer, [...groups, ...calls.flatMap(({ over }) => over?.partitionBy ?? [])]);
  const mayVary: SlotTest = (slot) => !grouping.has(slot.domain) && hasNoTies(slot.domain) && !isPinned(slot, routes);
  const aggregateTests = [...values]
    .flatMap((value) => (value.kind === 'call' ? comparisonsAt(value) : []))
    .flatMap((comparison) => {
      const call = summaryIn(comparison.left);
      return call ? { ...comparison, call } : [];
    });
  const maximised = calls.flatMap((call) => (call.name === 'max' ? copiedInto(tracer, call) : []));
  return {
    tests: rowTestsOf(tracer, calls, aggregateTests).filter(({ domain }) => domain.slots.every(mayVary)),
    thresholds: thresholdsOf(tracer, aggregateTests, mayVary),
    maximised: [...new Set(maximised.filter(mayVary))],
  };
}

/** Without times, which the history sets. */
const copiedInto = (tracer: Tracer, { args }: Call): Slot[] =>
  args.flatMap((arg) => tracer.copiesIn(arg)).filter((slot) => !isTime(slot));

function rowTestsOf(tracer: Tracer, calls: readonly Call[], aggregateTests: readonly AggregateTest[]): RowTest[] {
  const operands = calls.flatMap(({ args, filter }) => (filter ? [...args, filter] : args));
  const withinCalls = [...tracer.upstreamOf(...operands)].flatMap((value) => rowTestsAt(tracer, value));
  // One row can decide `max(amount) > 100`.
  const ofResults = aggregateTests
    .filter(({ call }) => isCall(call, 'min', 'max', 'avg'))
    .flatMap((test) => test.call.args.flatMap((left) => rowTestsBy(tracer, { ...test, left })));
  const ofDistinctValues = calls
    .filter(takesEachValueOnce)
    .flatMap((call) => copiedInto(tracer, call))
    .map(({ domain }) => ({ domain }));
  const all = [...withinCalls, ...ofResults, ...ofDistinctValues];
  return distinctBy(all, ({ domain }) => domain).map(amongAcceptedValues);
}

function thresholdsOf(tracer: Tracer, aggregateTests: readonly AggregateTest[], mayVary: SlotTest): Threshold[] {
  const varying = (slots: readonly Slot[]): Domain[] => slots.filter(mayVary).map(({ domain }) => domain);
  const thresholds = aggregateTests.flatMap(({ call, operator, right }): Threshold | [] => {
    const constant = numberBehind(right);
    if (constant === undefined || !isCall(call, 'count', 'sum')) return [];
    const numbers = call.name === 'sum' ? call.args.flatMap((arg) => tracer.slotsOf(arg)).filter(isNumber) : [];
    const distinct = takesEachValueOnce(call) ? copiedInto(tracer, call) : [];
    return { total: leastAbove(operator, constant), summed: varying(numbers), distinct: varying(distinct) };
  });
  return distinctBy(
    thresholds.filter(({ total }) => total > 1),
    ({ total, summed, distinct }) => [total, summed.length, distinct.length].join(),
  );
}
