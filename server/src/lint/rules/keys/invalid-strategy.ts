import type { TableRefresh } from '../../../analysis/refresh/description';
import { refreshOf } from '../../../compile/plan/refresh';
import { incrementalFactsOf } from '../../../dialects/adapters/incremental';
import { defineRule } from '../../rule';
import { respell } from '../../spelling';
import { incrementalSql, modelExample } from '../refreshes/examples';
import { placeOfConfig } from '../refreshes/places';

const withStrategy = (name: string) =>
  modelExample('orders_now', incrementalSql(`incremental_strategy='${name}', unique_key='id'`, 'id, amount'));

export const invalidStrategy = defineRule<TableRefresh>({
  name: 'invalid-strategy',
  severity: 'error',
  summary: 'The adapter has no such incremental strategy, or the strategy lacks a config that it needs.',
  harm: `dbt stops with an error. Most adapters look at the strategy only once the table exists, so the first run succeeds
and the second fails.`,
  silent: 'The project defines the macro `get_incremental_<name>_sql`, and the adapter looks for one.',
  bad: withStrategy('delete_insert'),
  good: withStrategy('delete+insert'),
  references: ['https://github.com/dbt-labs/dbt-adapters/blob/main/dbt-adapters/src/dbt/adapters/base/impl.py'],
  check({ model, name }, report) {
    const { adapter, strategy } = model ? refreshOf(model) : {};
    const fault = strategy?.fault;
    if (!model || !adapter || !fault || (fault.kind === 'needs-partitioning' && strategy.name === 'insert_overwrite'))
      return;
    const place = placeOfConfig(model, [fault.key, 'incremental_strategy', 'materialized']);
    const message = `${fault.message.replaceAll('`', '')} dbt will fail to refresh ${name}.`;
    if (fault.kind !== 'no-such-strategy') {
      report({ ...place, message });
      return;
    }
    const valid = [...incrementalFactsOf(adapter).strategies.keys()];
    const { advice, fixes } = respell(strategy.name ?? '', valid, place.location);
    report({ ...place, message: message + (advice || ` Use one of ${valid.join(', ')}.`), fixes });
  },
});
