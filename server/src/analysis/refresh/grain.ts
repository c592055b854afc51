// What tells one of a refresh's new rows from another.
import { wordSet } from '../../base/word-set';
import type { Call, Expression } from '../../sql/tree';
import { bindingOf, ordinalColumn } from '../columns/binding';
import type { Column } from '../columns/column';
import { linkId } from '../columns/lineage';
import type { Names } from '../columns/names';
import type { Input, Scope } from '../columns/scopes';
import { isAggregate } from '../functions';
import { columnNameOf } from '../scripts/ranges';
import { tableId, type Table } from '../../semantic/table';
import type { TableRefresh } from './description';
import {
  armsBehind,
  callsIn,
  filtersIn,
  findOwn,
  flowOf,
  isGrouped,
  isSelect,
  lastScopesOf,
  rowInputsOf,
  scopesFeeding,
  type SelectScope,
} from './flow';
import { grainByName, namesEvent, namesId } from './time/column-names';
import { isCoarser } from './time/grain';
import { momentOf, timelineOf } from './time/timeline';
import { definitionOf, upstreamOf, type Upstream } from './upstream';
import { isDeclaredUnique, isTestedUnique } from './unique-keys';

interface Group {
  /** As it stands in GROUP BY, or in the select list under GROUP BY ALL. */
  readonly written: Expression;
  readonly value: Column | Expression;
}

export function groupsOf(names: Names, { owner }: SelectScope): Group[] {
  const plain = (expression: Expression) => !findOwn(expression, 'call').some((call) => isAggregate(call) || call.over);
  const written = owner.groupByAll ? owner.items.map(({ expression }) => expression).filter(plain) : owner.groupBy;
  return written
    .flatMap((each) => (each.kind === 'call' && each.name === 'row' ? each.args : [each]))
    .map((each) => ({
      written: each,
      value: (owner.groupByAll ? undefined : ordinalColumn(names, owner, each)) ?? each,
    }));
}

const RANKS = wordSet('row_number rank dense_rank');

/** The rankings that a filter tests, as in `row_number() over (…) = 1`. */
export function filteredRanksOf(refresh: TableRefresh): Set<Call> {
  const names = refresh.names();
  const conditions = flowOf(refresh).flatMap((scope) =>
    scope.owner.kind === 'merge'
      ? [scope.owner.on ?? [], ...scope.owner.clauses.map(({ condition }) => condition ?? [])].flat()
      : filtersIn(scope).map(({ condition }) => condition),
  );
  const tested = conditions.flatMap((condition) =>
    condition.kind === 'operation' && condition.operands.some(({ kind }) => kind === 'literal')
      ? condition.operands
      : [],
  );
  return new Set(
    tested
      .map((each) => definitionOf(names, each))
      .filter((each): each is Call => each.kind === 'call' && RANKS.has(each.name)),
  );
}

/** Whether it may keep one row of several, other than by grouping. */
export const picksRows = ({ owner, query }: SelectScope): boolean =>
  owner.distinctOn.length > 0 ||
  owner.qualify !== undefined ||
  query?.limitBy !== undefined ||
  callsIn(owner).some(({ name }) => RANKS.has(name));

interface FinerGrain {
  readonly by: 'grouping' | 'unnesting';
  readonly expression: Expression;
  /** Of the column, or else the expression's text. */
  readonly name: string;
}

export const UNNESTS =
  wordSet(`unnest explode explode_outer posexplode flatten arrayjoin jsonb_array_elements json_array_elements
  jsonb_array_elements_text json_array_elements_text string_split split_to_table regexp_split_to_table openjson`);

function unnests({ reads, source }: Input): Expression | undefined {
  if (reads.kind !== 'function') return undefined;
  const isUnnest =
    source.modifiers.includes('array') || findOwn(reads.expression, 'call').some(({ name }) => UNNESTS.has(name));
  return isUnnest && source.join !== undefined ? reads.expression : undefined;
}

function finerByUnnesting(refresh: TableRefresh, scope: SelectScope, key: Upstream): Expression | undefined {
  const names = refresh.names();
  const conditions = flowOf(refresh)
    .flatMap(filtersIn)
    .map(({ condition }) => condition);
  // A filter on the elements may leave one for each row.
  const used = [key, upstreamOf(names, conditions)];
  // Elements that are selected whole are no structs, so a bare name is not one of their fields.
  const isScalar = ({ name }: Input): boolean =>
    scope.owner.items.some(({ expression }) => columnNameOf(expression) === name?.name.toLowerCase());
  const isAmbiguous =
    used.some(({ columns }) => [...columns].some(({ kind }) => kind === 'unresolved')) &&
    !scope.inputs.filter(unnests).every(isScalar);
  if (isAmbiguous || scope.owner.distinct) return undefined;
  const inputs = scope.inputs.filter(unnests);
  const inFrom = inputs.some((input) => used.some((each) => each.inputs.has(input)))
    ? undefined
    : inputs.map(unnests)[0];
  const isUsed = (call: Call): boolean =>
    used.some(({ columns }) =>
      [...columns].some((column) => column.kind === 'selected' && findOwn(column.expression, 'call').includes(call)),
    );
  const inList = callsIn(scope.owner).filter(({ name }) => UNNESTS.has(name));
  return inFrom ?? (inList.some(isUsed) ? undefined : inList[0]);
}

const stemOf = (name: string): string => name.toLowerCase().split('_')[0] ?? '';

/** `customer_tier` beside `customer_id`, or a bare `name`; but not `order_line_id` or `order_date`. */
function describes(name: string, keys: readonly string[]): boolean {
  if (namesId(name) || grainByName(name) || /(?:line|item|number|index|_no)$/i.test(name)) return false;
  return /^(?:\w*_)?(?:name|email|symbol|description)$/i.test(name) || keys.some((key) => stemOf(key) === stemOf(name));
}

/** `id`, or `order_id` in `orders` or `stg_orders`. */
export function isOwnId(column: string, { name }: Pick<Table, 'name'>): boolean {
  const entity = /^(.*?)_?id$/i.exec(column)?.[1]?.toLowerCase();
  if (!entity) return entity === '';
  const table = `_${name.toLowerCase().replaceAll('.', '_')}`;
  return ['', 's', 'es'].some((plural) => table.endsWith(`_${entity}${plural}`));
}

/** A longer list carries attributes past an aggregate, and does not state a grain. */
const MOST_DIMENSIONS = 3;

function finerByGrouping(refresh: TableRefresh, scope: SelectScope, key: Upstream): Group | undefined {
  const names = refresh.names();
  const joined = scopesFeeding(
    names,
    scope.inputs.length > 1 ? scope.inputs.flatMap((input) => armsBehind(names, input)) : [],
  );
  const earlier = [...scopesFeeding(names, [scope])].filter(isSelect).filter((each) => each !== scope);
  // The rows may be one for each key already, as after a join to the latest time of each.
  if (earlier.some((each) => picksRows(each) || (joined.has(each) && isGrouped(each.owner)))) return undefined;
  const others = groupsOf(names, scope).filter((group) => !mayFollowFromKey(refresh, scope, group, key));
  if (others.length > MOST_DIMENSIONS || [...key.columns].some(({ name }) => namesEvent(name))) return undefined;
  const isDimension = ({ value }: Group): boolean => {
    const moment = momentOf(refresh, value);
    const { grain } = timelineOf(refresh, moment);
    return grain ? grain !== 'instant' : moment.isExact && moment.columns.some(({ name }) => namesId(name));
  };
  // In a short list, other columns of the key's own table are what a total is broken down by.
  const isShort = groupsOf(names, scope).length <= MOST_DIMENSIONS + (others.length === 1 ? 1 : 0);
  return (
    others.find(isDimension) ?? (isShort && earlier.every(({ inputs }) => inputs.length === 1) ? others[0] : undefined)
  );
}

/** Whether the group may follow from the key, as a customer's name does from the customer's id. */
function mayFollowFromKey(refresh: TableRefresh, scope: SelectScope, { value }: Group, key: Upstream): boolean {
  const names = refresh.names();
  const group = upstreamOf(names, [value]);
  const stored = ({ columns }: Upstream) => [...columns].filter((column) => column.kind === 'stored');
  const [own, keys] = [stored(group), stored(key)];
  if ([...group.columns].some(({ kind }) => kind === 'unresolved' || kind === 'generated')) return true;
  if (own.every((column) => keys.some((each) => linkId(each) === linkId(column))))
    return !hasCoarserKey(refresh, value);
  // Grouping a join by one table's own id brings it back to that table's rows.
  const idsOf = (table: Table) =>
    keys.filter((each) => isOwnId(each.name, table) && tableId(each.table) === tableId(table));
  if (scope.inputs.length > 1 && own.every(({ table }) => idsOf(table).length > 0)) return true;
  // What a join looks up, and what is named after the key's entity, describes the row and does not divide it.
  const inputs = scope.inputs.filter((input) => group.inputs.has(input));
  if (!inputs.every((input) => key.inputs.has(input)) && !inputs.includes(rowInputsOf(scope)[0] as Input)) return true;
  if (
    own.every(({ name }) =>
      describes(
        name,
        keys.map((each) => each.name),
      ),
    )
  )
    return true;
  return own.every(({ table }) => {
    const node = names.nodeBehind(table);
    return (
      node &&
      isDeclaredUnique(
        node,
        keys.filter((each) => each.table.node === node).map(({ name }) => name),
      )
    );
  });
}

/** The key holds the group's time only as a longer period. */
function hasCoarserKey(refresh: TableRefresh, value: Column | Expression): boolean {
  const group = timelineOf(refresh, momentOf(refresh, value));
  const keys = refresh
    .keys()
    .flatMap((key) => (key.value ? timelineOf(refresh, momentOf(refresh, key.value)) : []))
    .filter(({ roots }) => roots.some((root) => group.roots.includes(root)));
  return keys.length > 0 && keys.every(({ grain }) => grain && group.grain && isCoarser(grain, group.grain));
}

/** The selects whose rows reach the target one for one, or multiplied by joins. */
function leadingScopesOf(refresh: TableRefresh): SelectScope[] {
  const scopes = new Set<Scope>(lastScopesOf(refresh));
  const leading: SelectScope[] = [];
  for (const scope of scopes) {
    if (isSelect(scope)) {
      if (picksRows(scope) || scope.owner.unread.length > 0) continue;
      leading.push(scope);
      if (
        isGrouped(scope.owner) ||
        scope.owner.distinct ||
        callsIn(scope.owner).some((call) => !call.over && isAggregate(call))
      )
        continue;
    }
    for (const input of rowInputsOf(scope).slice(0, 1))
      for (const arm of armsBehind(refresh.names(), input)) scopes.add(arm);
  }
  return leading;
}

/** Undefined unless we know what every part of the key is made of. */
export function knownKeyValuesOf(refresh: TableRefresh): (Column | Expression)[] | undefined {
  const values = refresh
    .keys()
    .flatMap(({ value }) => (value && !momentOf(refresh, value).hasUnknownPart ? value : []));
  return values.length === refresh.keys().length ? values : undefined;
}

/** What makes several rows for one key, where the SQL shows it. */
export function finerGrainOf(refresh: TableRefresh): FinerGrain | undefined {
  const candidates = leadingScopesOf(refresh).filter(
    ({ owner, inputs }) =>
      isGrouped(owner) || inputs.some(unnests) || callsIn(owner).some(({ name }) => UNNESTS.has(name)),
  );
  if (candidates.length === 0) return undefined;
  const keyNames = refresh.keys().map(({ name }) => name);
  if (refresh.model && isTestedUnique(refresh.model, keyNames)) return undefined;
  if (keyNames.some(namesEvent) && candidates.every(({ owner }) => isGrouped(owner))) return undefined;
  const names = refresh.names();
  const values = knownKeyValuesOf(refresh);
  if (!values?.length) return undefined;
  const key = upstreamOf(names, values);
  const isMadeUp = [...key.columns].some(
    (column) =>
      (column.kind === 'unresolved' && column.cause !== 'ambiguous') ||
      (column.kind === 'selected' &&
        findOwn(column.expression, 'call').some(
          (call) => call.over !== undefined || isAggregate(call) || /uuid|rand|newid/.test(call.name),
        )),
  );
  if (isMadeUp) return undefined;
  const filtered = flowOf(refresh)
    .flatMap(filtersIn)
    .flatMap(({ condition }) => {
      const sides = condition.kind === 'operation' && condition.operator === '=' ? condition.operands : [];
      return sides.some((side) => findOwn(side, 'column').length === 0)
        ? sides.filter((side) => side.kind === 'column')
        : [];
    });
  const fixed = upstreamOf(names, [...values, ...filtered.map((each) => bindingOf(names, each).column)]);
  for (const scope of candidates) {
    const group = finerByGrouping(refresh, scope, { ...key, columns: fixed.columns });
    const expression = isGrouped(scope.owner) ? group?.written : finerByUnnesting(refresh, scope, key);
    if (!expression) continue;
    const name =
      group && 'key' in group.value ? group.value.name : names.sql.sql.slice(expression.start, expression.end);
    return { by: group ? 'grouping' : 'unnesting', expression, name };
  }
  return undefined;
}
