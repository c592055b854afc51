import { compiled, compiledWith } from '../../../compile/compiled';
import { configOf } from '../../../compile/config';
import { parentsOf } from '../../../compile/graph';
import { isSet } from '../../../plan/config-values';
import { refreshOf } from '../../../plan/refresh';
import type { Node } from '../../../project/handles';
import { incrementalSql } from '../../refreshes/examples';
import { placeOfConfig } from '../../refreshes/places';
import { defineRule, type Example } from '../../rule';

const withSource = (table: string): Example => ({
  engine: 'duckdb',
  files: {
    'models/order_log.sql': incrementalSql(
      "incremental_strategy='microbatch',\n  event_time='ordered_at', batch_size='day', begin='2024-05-01'",
      'id, ordered_at',
    ),
    'models/sources.yml': `sources:\n  - name: shop\n    tables: [${table}]`,
  },
});

export const microbatchUnfiltered = defineRule<Node>({
  name: 'microbatch-unfiltered',
  severity: 'warning',
  summary: 'No parent of a microbatch model declares `event_time`.',
  harm: `dbt limits only the parents that declare it to the batch's period. Each batch then reads all rows, and on
adapters that insert all that a batch selects, it stores the rows of every other period again.`,
  silent: "The SQL limits itself to the batch's period, or part of it is unknown.",
  bad: withSource('{name: orders}'),
  good: withSource('{name: orders, config: {event_time: ordered_at}}'),
  check(model, report) {
    const { strategy } = refreshOf(model);
    if (strategy?.name !== 'microbatch' || strategy.fault) return;
    const parents = parentsOf(model);
    if (parents.length === 0 || parents.some((parent) => isSet(configOf(parent).get('event_time')))) return;
    if (compiled(model, 'incremental').unknowns.length > 0 || usesBatch(model)) return;
    const place = placeOfConfig(model, ['incremental_strategy']);
    report({
      ...place,
      message: `Each batch of ${model.name} reads all of ${parents.map((parent) => parent.name).join(', ')}, since no parent declares event_time. Set event_time on the parent that brings the rows.`,
    });
  },
});

/** Whether the SQL of a batch differs from that of none, as through `model.batch`. */
function usesBatch(model: Node): boolean {
  const batch = { id: '19700101', start: new Date(0), end: new Date(1), filter: (_: Node, printed: string) => printed };
  return compiledWith(model, 'incremental', { batch }).sql !== compiled(model, 'incremental').sql;
}
