// The filter that selects the new rows: comparisons with a limit that moves from run to run.
import { grouped } from '../../base/grouped';
import { once } from '../../base/query';
import { reachable } from '../../base/reachable';
import { compiledAlone } from '../../compile/compiled';
import type { Expression } from '../../sql/tree';
import type { Column } from '../columns/column';
import { linkId } from '../columns/lineage';
import type { Input, Scope } from '../columns/scopes';
import { isEquality, limitsIn, type Limit } from '../../semantic/scripts/conditions';
import { tableNamed } from '../../semantic/table';
import { hasCompanion, type StepKind } from './companions';
import type { TableRefresh } from './description';
import { armsBehind, filtersIn, findOwn, flowOf, rowInputsOf, type Filter } from './flow';
import type { Moment } from './time/moment';
import { momentOf, timelineOf } from './time/timeline';
import { upstreamOf } from './upstream';

export interface Bound extends Limit, Filter {
  readonly limit: Moment;
  /** `target` is the greatest value that is stored, and `table` a value from another table, such as one of watermarks. */
  readonly from: 'target' | 'table' | 'clock' | 'parameter';
}

const variesByRow = (value: Expression): boolean => findOwn(value, 'column').length > 0;

/** Each way to read the condition as a limit on a side that differs from row to row. An equality of two such is a join. */
export const comparisonsIn = (condition: Expression): Limit[] =>
  limitsIn(condition).filter((limit) => variesByRow(limit.subject) && !(isEquality(limit) && variesByRow(limit.value)));

const altersTable: StepKind = ({ effect }) => effect !== 'build';

function originOf(refresh: TableRefresh, { base, columns, reading }: Moment): Bound['from'] | undefined {
  if (base === 'clock' || base === 'parameter') return base;
  if (columns.length === 0 || base === 'unknown') return undefined;
  if (columns.every(({ table }) => refresh.isTarget(table))) return base === 'lookup' || reading ? 'target' : undefined;
  return base === 'lookup' || columns.every(({ table }) => hasCompanion(refresh, altersTable, table.name))
    ? 'table'
    : undefined;
}

/** In `a > limit or limit is null`, the rest only provides for an empty table. */
function withoutEmptyCase(condition: Expression): Expression {
  if (condition.kind !== 'operation' || condition.operator !== 'or') return condition;
  const [only, more] = condition.operands.filter(
    (each) => variesByRow(each) && !(each.kind === 'operation' && each.operator === 'is null'),
  );
  return only && !more ? only : condition;
}

function boundsIn(refresh: TableRefresh, filter: Filter): Bound[] {
  const condition = withoutEmptyCase(filter.condition);
  return comparisonsIn(condition).flatMap((comparison) => {
    const moment = momentOf(refresh, comparison.value);
    const from = originOf(refresh, moment);
    const limit = condition === filter.condition ? moment : { ...moment, hasFallback: true };
    const isMirrorImage =
      from && variesByRow(comparison.value) && originOf(refresh, momentOf(refresh, comparison.subject));
    return from && !isMirrorImage ? { ...filter, ...comparison, limit, from } : [];
  });
}

export const boundsOf = once((refresh: TableRefresh): readonly Bound[] =>
  flowOf(refresh).flatMap((scope) => filtersIn(scope).flatMap((filter) => boundsIn(refresh, filter))),
);

/** The lower bounds that are the greatest value in the target, perhaps cut or moved. */
export const watermarksOf = (refresh: TableRefresh): Bound[] =>
  mayReadTarget(refresh)
    ? boundsOf(refresh).filter(
        (bound) => bound.from === 'target' && bound.side === 'lower' && bound.limit.reading && !isEquality(bound),
      )
    : [];

/** A quick test, which spares most refreshes the work of finding their bounds. */
function mayReadTarget(refresh: TableRefresh): boolean {
  const { scopes, sql } = refresh.names();
  if (refresh.step) return true;
  for (const { inputs } of scopes.all.values())
    if (inputs.some(({ reads }) => reads.kind === 'table' && refresh.isTarget(tableNamed(sql, reads.table))))
      return true;
  return false;
}

/** Whether a model's first run lacks the condition. A filter that both runs have is part of what the table means. */
export function isOnlyIncremental(refresh: TableRefresh, { start, end }: Expression): boolean {
  const { model } = refresh;
  return !model || !compiledAlone(model, 'first').sql.includes(refresh.names().sql.sql.slice(start, end));
}

/** The first table of a select, and of each select behind that one. */
function leadingInputs(refresh: TableRefresh, last: Scope): Set<Input> {
  const firstOf = (scope: Scope) => rowInputsOf(scope).slice(0, 1);
  return reachable(firstOf(last), (input) => armsBehind(refresh.names(), input).flatMap(firstOf));
}

/**
 * The bounds that keep earlier rows from a value: those on the very tables that it comes through. A bound on a list
 * of changed keys that is joined to them is not one. `count(*)` and the like count the leading table of their `scope`.
 */
export function boundsOver(refresh: TableRefresh, values: readonly (Column | Expression)[], scope?: Scope): Bound[] {
  const bounds = boundsOf(refresh).filter(({ side }) => side === 'lower');
  if (bounds.length === 0) return [];
  const names = refresh.names();
  const found = upstreamOf(names, values).inputs;
  const inputs = found.size === 0 && scope ? leadingInputs(refresh, scope) : found;
  return bounds.filter((bound) => {
    if (bound.isLate && bound.scope === scope) return false;
    const shared = bound.scope.inputs.filter((input) => inputs.has(input));
    if (shared.length === 0 || !isOnlyIncremental(refresh, bound.comparison)) return false;
    const limited = upstreamOf(names, [bound.subject]).inputs;
    return shared.some((input) => limited.has(input));
  });
}

const columnIdsOf = (refresh: TableRefresh, { subject }: Bound): string[] =>
  momentOf(refresh, subject).columns.map(linkId);

const upperBoundsByColumn = once((refresh: TableRefresh) =>
  grouped(
    boundsOf(refresh).flatMap((bound) =>
      bound.side === 'upper' ? columnIdsOf(refresh, bound).map((id) => ({ id, bound })) : [],
    ),
    ({ id }) => id,
  ),
);

/** The upper bounds on the same column as a lower one. */
export function upperBoundsBeside(refresh: TableRefresh, lower: Bound): Bound[] {
  const found = columnIdsOf(refresh, lower).flatMap((id) => upperBoundsByColumn(refresh).get(id) ?? []);
  return [...new Set(found.map(({ bound }) => bound))];
}

/** The upper bound with which a lower one makes a window that includes both its ends, so that the next shares one. */
export function closingBoundOf(refresh: TableRefresh, lower: Bound): Bound | undefined {
  if (
    lower.side !== 'lower' ||
    !lower.inclusive ||
    isEquality(lower) ||
    (!lower.limit.isExact && lower.from !== 'parameter')
  )
    return undefined;
  const [upper, another] = upperBoundsBeside(refresh, lower);
  if (!upper?.inclusive || another || isEquality(upper)) return undefined;
  const isStored = lower.from === 'target' || lower.from === 'table';
  if (isStored) return lower.limit.days === 0 ? upper : undefined;
  // Given ends, or two that are counted back from today, may be the first and last day of the window.
  const textOf = ({ value }: Bound): string => refresh.names().sql.sql.slice(value.start, value.end);
  if (upper.limit.days !== 0 || textOf(lower) === textOf(upper)) return undefined;
  const { grain } = timelineOf(refresh, momentOf(refresh, lower.subject));
  return upper.from === 'clock' || grain === 'instant' ? upper : undefined;
}
