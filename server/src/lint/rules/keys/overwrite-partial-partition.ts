import { isEquality } from '../../../semantic/scripts/conditions';
import { boundsOver, isOnlyIncremental, type Bound } from '../../../analysis/refresh/bounds';
import type { TableRefresh } from '../../../analysis/refresh/description';
import { carriesStoredRows, exclusionsOf, filtersIn, type Filter } from '../../../analysis/refresh/flow';
import { partitionsOf, type OverOutput } from '../../../analysis/refresh/partitions';
import { splitOf } from '../../../analysis/refresh/periods';
import type { Grain } from '../../../analysis/refresh/time/grain';
import { momentOf } from '../../../analysis/refresh/time/timeline';
import { upstreamOf } from '../../../analysis/refresh/upstream';
import { configOf } from '../../../compile/config';
import { isSet } from '../../../compile/plan/config-values';
import { valueTraitsOf } from '../../../dialects/value-traits';
import type { Expression } from '../../../sql/tree';
import { findAll } from '../../../sql/walk';
import { after, before, fixIn } from '../../fix-in';
import { defineRule, type Fix } from '../../rule';
import { matchBetween } from '../refreshes/edits';
import { incrementalSql, modelExample } from '../refreshes/examples';
import { placeIn, quote } from '../refreshes/places';

const from = (limit: string) =>
  modelExample(
    'orders_now',
    incrementalSql(
      "incremental_strategy='insert_overwrite', partition_by='toYYYYMM(order_date)'",
      'id, order_date',
      `order_date >= ${limit}`,
    ),
    'clickhouse',
  );

export const overwritePartialPartition = defineRule<TableRefresh>({
  name: 'overwrite-partial-partition',
  severity: 'error',
  summary: 'The filter selects part of a partition, and the whole partition is replaced.',
  harm: `The rows of that partition which the filter leaves out are deleted. Filter on the partitioning column, from the
start of a partition.`,
  silent: `The bound or the filtered column is truncated to the partition's grain, or its grain is not known. The stored
rows are selected too. BigQuery's \`partitions\` lists what to replace.`,
  bad: from('(select max(order_date) from {{ this }})'),
  good: from('(select toStartOfMonth(max(order_date)) from {{ this }})'),
  check(refresh, report) {
    const { model, method, name } = refresh;
    if (method !== 'replace-partitions' || (model && isSet(configOf(model).get('partitions')))) return;
    const partitions = partitionsOf(refresh);
    if (!partitions || carriesStoredRows(refresh)) return;
    const exclusion = [...exclusionsOf(refresh), ...constantFiltersOf(refresh, partitions)].find(
      ({ condition }) => !comparesPartitions(refresh, condition, partitions),
    );
    if (exclusion) {
      report({
        ...placeIn(refresh, exclusion.condition),
        message: `This leaves out rows that ${name} holds, and each partition with a new row is replaced whole, so those rows are lost. Select whole partitions, or merge by a key.`,
      });
      return;
    }
    const groups = partitions.map(({ moment }) => moment);
    for (const bound of boundsOver(
      refresh,
      partitions.map(({ column }) => column),
    )) {
      const split = splitOf(refresh, bound, groups);
      if (!split || (bound.from === 'table' && split.by !== 'time' && !model)) continue;
      const partitioning = refresh.partitioning?.expressions.join(', ');
      report({
        ...placeIn(refresh, bound.comparison),
        message:
          split.by === 'time'
            ? `This filter starts within a ${split.period}, and that whole partition of ${name} is replaced, so its earlier rows are lost. Truncate the bound to the ${split.period}.`
            : `${name} is partitioned by ${partitioning}, and this filter picks rows by ${quote(refresh, bound.subject)}. Each partition that it touches is replaced whole, so the other rows there are lost. Select whole partitions.`,
        fixes: split.by === 'time' ? truncated(refresh, bound, split.period) : [],
      });
      return;
    }
  },
});

/** Such as `status = 'open'`, on incremental runs alone, and on the way of the partitioning column. */
function constantFiltersOf(refresh: TableRefresh, partitions: readonly OverOutput[]): Filter[] {
  const { scopes } = upstreamOf(
    refresh.names(),
    partitions.map(({ column }) => column),
  );
  return [...scopes].flatMap(filtersIn).filter(({ scope, condition }) => {
    const [tested, ...values] =
      condition.kind === 'operation' && ['=', 'in'].includes(condition.operator) ? condition.operands : [];
    const isConstant = values.every((value) => momentOf(refresh, value).base === 'constant');
    return (
      refresh.model &&
      scope.inputs.length === 1 &&
      tested?.kind === 'column' &&
      isConstant &&
      isOnlyIncremental(refresh, condition)
    );
  });
}

/** Leaving out the partitions that are stored already brings the others whole. */
function comparesPartitions(refresh: TableRefresh, condition: Expression, partitions: readonly OverOutput[]): boolean {
  const keys = partitions.flatMap(({ column, moment }) => [column, ...moment.columns]).map(({ key }) => key);
  return findAll(condition, 'column').some(({ parts }) =>
    parts.some((part) => keys.includes(refresh.names().keyOf(part))),
  );
}

function truncated(refresh: TableRefresh, bound: Bound, period: Grain): Fix[] {
  const { subject, value, inclusive } = bound;
  const { sql } = refresh.names();
  const operator = matchBetween(sql, subject, value, />/);
  const form = valueTraitsOf(refresh.dialect).truncation ?? "date_trunc('{unit}', {value})";
  const [open = '', close = ''] = form.replace('{unit}', period).split('{value}');
  if (!operator || isEquality(bound)) return [];
  return fixIn(sql, { title: `Start from the beginning of the ${period}`, safe: false }, [
    ...(inclusive ? [] : [after(operator, '=')]),
    before(value, open),
    after(value, close),
  ]);
}
