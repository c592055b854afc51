// Key columns that the SQL itself makes NULL.
import { once } from '../../base/query';
import { isCall, type Expr } from '../../semantic/expr';
import { definitionOf, isColumn, sourcesAmong, upstreamOf, type Value } from '../../semantic/follow';
import type { NullProof } from '../../semantic/nullability';
import type { Relation } from '../../semantic/relation';
import type { Operation } from '../../semantic/write';
import { comparisonsIn } from '../predicates/comparisons';
import { conditionsAmong } from '../predicates/conditions';
import { flowInto, flowOf } from '../predicates/flow';
import { lastDateFinder } from '../predicates/last-dates';
import { movingBoundsOf, type RowBound } from '../predicates/row-bounds';
import { DAY } from '../time/calendar';

export interface NullSource {
  readonly because: NullProof['because'];
  /** What makes the NULL. Absent where that is in a parent. */
  readonly expr: Expr | undefined;
}

/** A CASE over values that the SQL itself spells out needs no ELSE, and of a parent's we cannot tell. */
const mayCoverAllValues = ({ because, expr }: NullSource): boolean =>
  because === 'case without else' && (!expr || ![...upstreamOf([expr])].some(({ kind }) => kind === 'stored'));

/** A filter may let through just the values that the CASE has a branch for. */
function mayBeFilteredToBranches(operation: Operation, { expr }: NullSource): boolean {
  if (expr?.kind !== 'case') return false;
  const tested = upstreamOf(expr.operand ? [expr.operand] : expr.branches.map(({ when }) => when));
  return comparisonsIn(conditionsAmong(flowOf(operation)).map((condition) => condition.expr)).some(
    ({ operator, left, right }) => operator === '=' && right.kind === 'literal' && tested.has(definitionOf(left)),
  );
}

/** A filter such as `kind = 'deposit'` after a union may leave out the very arm that has the NULL. */
function mayDropArm(operation: Operation, upstream: ReadonlySet<Value>, source: NullSource): boolean {
  const sources = sourcesAmong(upstream);
  return conditionsAmong(flowOf(operation)).some(({ expr }) => {
    const [tested, constant] = isCall(expr, '=', '<>', 'in', 'not in') ? expr.args : [];
    if (tested?.kind !== 'column' || constant?.kind !== 'literal' || !tested.source) return false;
    return sources.has(tested.source) && definitionOf(tested).kind === (source.expr ? 'merged' : 'stored');
  });
}

/** Why some of the new rows surely have NULL for the value. */
export function nullSourceOf(operation: Operation, value: Value): NullSource | undefined {
  if (value.nullability.kind !== 'sometimes') return undefined;
  const { because, at } = value.nullability;
  const upstream = upstreamOf([value]);
  const expr = [...upstream].find(
    (each): each is Expr => !isColumn(each) && each.start === at?.start && each.end === at.end,
  );
  const source = { because, expr };
  if (mayCoverAllValues(source) || mayBeFilteredToBranches(operation, source)) return undefined;
  return mayDropArm(operation, upstream, source) ? undefined : source;
}

/** Each arm of a union that has the NULL ended at a date which the increment has left behind, so no run reads it again. */
function isNullOnlyInEndedArms(operation: Operation, value: Value): boolean {
  const key = definitionOf(value);
  if (key.kind !== 'merged') return false;
  const flow = flowOf(operation);
  const union = flow.find((each) => each.kind === 'set operation' && each.columns.list.includes(key));
  if (union?.kind !== 'set operation' || union.arms.length !== key.columns.length) return false;
  const lastDateOf = lastDateFinder(operation.lowered, flow);
  const timeInArm = ({ subject, condition }: RowBound, arm: Relation, index: number): Value | undefined => {
    if (condition.relation.kind !== 'filter') return undefined;
    if (flowInto(arm).has(condition.relation)) return subject;
    const time = definitionOf(subject);
    const isOfUnion = time.kind === 'merged' && union.columns.list.includes(time);
    return isOfUnion && time.columns.length === union.arms.length ? time.columns[index] : undefined;
  };
  const hasEnded = (arm: Relation, index: number): boolean =>
    movingBoundsOf(operation).some((bound) => {
      const time = bound.side === 'lower' && bound.from !== 'parameter' ? timeInArm(bound, arm, index) : undefined;
      const lastDate = time ? lastDateOf(time) : Infinity;
      const { days } = bound.limit;
      return (
        lastDate < Infinity &&
        days !== undefined &&
        lastDate < operation.load.workspace.now.get().getTime() + days * DAY
      );
    });
  return union.arms.every((arm, index) => key.columns[index]?.nullability.kind !== 'sometimes' || hasEnded(arm, index));
}

export const nullKeysOf = once((operation: Operation): (NullSource & { readonly name: string })[] =>
  operation.keys.flatMap(({ name, value }) => {
    const source = value && nullSourceOf(operation, value);
    return source && !isNullOnlyInEndedArms(operation, value) ? { ...source, name } : [];
  }),
);
