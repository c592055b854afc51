// Aggregates and windows that see only the increment, and whose results are stored as if they had seen all rows.
import { wordSet } from '../../base/word-set';
import type { Call, Expression, SelectItem, Window } from '../../sql/tree';
import { bindingOf } from '../columns/binding';
import type { Column } from '../columns/column';
import { isAggregate } from '../functions';
import { columnNameOf } from '../scripts/ranges';
import { boundsOf, boundsOver, type Bound } from './bounds';
import type { TableRefresh } from './description';
import { aggregatesIn, callsIn, findOwn, flowOf, isSelect, scopesFeeding, type SelectScope } from './flow';
import { filteredRanksOf, groupsOf, knownKeyValuesOf } from './grain';
import { readsStoredRows } from './guards';
import { splitOf, type Split } from './periods';
import { grainByName, namesEvent, namesId } from './time/column-names';
import { momentOf } from './time/timeline';
import { upstreamOf } from './upstream';

interface PartialResult {
  readonly call: Call;
  readonly bound: Bound;
  readonly split: Split;
}

/** The calls that these columns are made of. */
function callsBehind(refresh: TableRefresh, columns: readonly Column[]): Set<Call> {
  const behind = [...upstreamOf(refresh.names(), columns).columns];
  return new Set(behind.flatMap((column) => (column.kind === 'selected' ? findOwn(column.expression, 'call') : [])));
}

const boundsBefore = (refresh: TableRefresh, scope: SelectScope, values: readonly Expression[]): Bound[] => {
  const feeding = scopesFeeding(refresh.names(), [scope]);
  // A script has no first run to compare with, and there a window on the clock may be what the total means.
  return boundsOver(refresh, values, scope).filter(
    (bound) => feeding.has(bound.scope) && (refresh.model ?? bound.from !== 'clock'),
  );
};

/** Rows of one transaction share their time, so no bound divides them. */
const groupsOneEvent = (groups: readonly (Column | Expression)[]): boolean =>
  groups.some((group) => namesEvent('key' in group ? group.name : (columnNameOf(group) ?? '')));

const TOTAL =
  /^(?:sum|count|avg|uniq|approx_|array_agg|grouparray|string_agg|listagg|collect_|median|stddev|percentile|quantile)/;

/** `min(ordered_at) as first_order_at` or `max(amount) as largest`. Under other names they mostly stand for any value. */
function extremeIn({ expression, alias }: SelectItem): Call[] {
  if (expression.kind !== 'call' || expression.over || !alias) return [];
  if (expression.name === 'min')
    return /first|earliest|^min|lowest|smallest|since|added/i.test(alias.name) ? [expression] : [];
  // The greatest time or serial number is among the new rows.
  const grows = [alias.name, columnNameOf(expression.args[0]) ?? ''].some(
    (name) => grainByName(name) !== undefined || namesId(name) || namesEvent(name),
  );
  return expression.name === 'max' && /^max|highest|largest|biggest|peak/i.test(alias.name) && !grows
    ? [expression]
    : [];
}

/** An update such as `total = t.total + s.total`. */
export function addsToStored(refresh: TableRefresh): boolean {
  const { statement } = refresh.step ?? {};
  const assignments =
    statement?.kind === 'merge'
      ? statement.clauses.flatMap((clause) => clause.assignments)
      : statement?.kind === 'insert'
        ? (statement.conflict?.assignments ?? [])
        : [];
  const names = refresh.names();
  const stored = statement && names.scopes.all.get(statement)?.inputs[0];
  return assignments.some(
    ({ value }) =>
      value &&
      value.kind !== 'column' &&
      findOwn(value, 'column').some((each) => [stored, undefined].includes(bindingOf(names, each).input)),
  );
}

export function partialAggregateOf(refresh: TableRefresh): PartialResult | undefined {
  const names = refresh.names();
  for (const scope of flowOf(refresh).filter(isSelect)) {
    const totals = aggregatesIn(scope.owner).filter(({ name }) => TOTAL.test(name));
    totals.push(...scope.owner.items.flatMap(extremeIn));
    if (totals.length === 0 || boundsOf(refresh).length === 0) continue;
    const groups = groupsOf(names, scope).map(({ value }) => value);
    if (groupsOneEvent(groups)) continue;
    const moments = groups.map((value) => momentOf(refresh, value));
    for (const call of totals) {
      for (const bound of boundsBefore(refresh, scope, call.args)) {
        const split = splitOf(refresh, bound, moments);
        if (!split || !callsBehind(refresh, refresh.output().list).has(call)) continue;
        if (!isKeyedByGroups(refresh, scope) || reassembles(refresh, call)) continue;
        return readsStoredRows(refresh) || addsToStored(refresh) ? undefined : { call, bound, split };
      }
    }
  }
  return undefined;
}

/** It puts the elements of an unnested value back in their order, and so stays within one row of the source. */
function reassembles(refresh: TableRefresh, { orderBy }: Call): boolean {
  const { columns } = upstreamOf(
    refresh.names(),
    orderBy.map(({ expression }) => expression),
  );
  return [...columns].some(({ kind }) => kind === 'generated');
}

/** Whether the stored rows are this select's groups, and not other rows that its totals are joined to. */
function isKeyedByGroups(refresh: TableRefresh, scope: SelectScope): boolean {
  const values = knownKeyValuesOf(refresh);
  if (!values) return false;
  const key = upstreamOf(refresh.names(), values);
  const isOwnResult = (column: Column): boolean =>
    column.kind === 'selected' && column.scope === scope && findOwn(column.expression, 'call').some(isAggregate);
  if ([...key.columns].some(isOwnResult)) return false;
  const groups = groupsOf(refresh.names(), scope).length;
  return key.scopes.has(scope) || (groups > 0 && groups >= values.length);
}

const ORDERED = wordSet(
  'lag lead row_number rank dense_rank percent_rank cume_dist ntile first_value nth_value laginframe leadinframe',
);

function windowOf({ owner }: SelectScope, over: Window): Pick<Window, 'partitionBy' | 'orderBy'> {
  const base = owner.windows.find(({ name }) => name && name.name.toLowerCase() === over.base?.name.toLowerCase());
  return {
    partitionBy: [...(base?.partitionBy ?? []), ...over.partitionBy],
    orderBy: [...(base?.orderBy ?? []), ...over.orderBy],
  };
}

export function partialWindowOf(refresh: TableRefresh): PartialResult | undefined {
  for (const scope of flowOf(refresh).filter(isSelect)) {
    for (const call of callsIn(scope.owner)) {
      if (!call.over || !(ORDERED.has(call.name) || TOTAL.test(call.name))) continue;
      const { partitionBy, orderBy } = windowOf(scope, call.over);
      if (orderBy.length === 0 || groupsOneEvent(partitionBy) || boundsOf(refresh).length === 0) continue;
      if (filteredRanksOf(refresh).has(call)) continue;
      const groups = partitionBy.map((value) => momentOf(refresh, value));
      // A script that is given its period may mean to rank within it.
      const bounds = boundsBefore(
        refresh,
        scope,
        orderBy.map(({ expression }) => expression),
      ).filter(({ from }) => refresh.model ?? from !== 'parameter');
      const splits = bounds.map((bound) => splitOf(refresh, bound, groups));
      const [[bound], [split]] = [bounds, splits];
      if (!bound || !split || splits.includes(undefined) || !callsBehind(refresh, refresh.output().list).has(call))
        continue;
      // A wider range that is trimmed afterwards gives the window the earlier rows that it needs.
      const isTrimmed = boundsOf(refresh).some(
        (later) =>
          later.side === 'lower' &&
          (later.scope === scope ? later.isLate : scopesFeeding(refresh.names(), [later.scope]).has(scope)),
      );
      if (!isTrimmed) return readsStoredRows(refresh) ? undefined : { call, bound, split };
    }
  }
  return undefined;
}
