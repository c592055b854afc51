import { faultOf } from '../../../plan/fault';
import { refreshOf } from '../../../plan/refresh';
import { incrementalFactsOf } from '../../../dialects/adapters/incremental';
import type { Node } from '../../../project/handles';
import { incrementalSql, modelExample } from '../../refreshes/examples';
import { placeOfConfig } from '../../refreshes/places';
import { defineRule } from '../../rule';
import { respell } from '../../spelling';

const withStrategy = (name: string) =>
  modelExample('orders_now', incrementalSql(`incremental_strategy='${name}', unique_key='id'`, 'id, amount'));

export const invalidStrategy = defineRule<Node>({
  name: 'invalid-strategy',
  severity: 'error',
  summary: 'The adapter has no such incremental strategy, or the strategy cannot run with the configs that are set.',
  harm: `dbt stops with an error. Most adapters look at the strategy only once the table exists, so the first run succeeds
and the second fails. Among the configs that fail are \`incremental_predicates\` as a string, \`merge_update_columns\`
with \`merge_exclude_columns\`, and [some of one adapter's own](../refresh-plan.md#runs-that-fail).`,
  silent:
    'The project defines the macro `get_incremental_<name>_sql`, and the adapter looks for one. Or it replaces the macro that refuses the config.',
  bad: withStrategy('delete_insert'),
  good: withStrategy('delete+insert'),
  references: ['https://github.com/dbt-labs/dbt-adapters/blob/main/dbt-adapters/src/dbt/adapters/base/impl.py'],
  check(model, report) {
    const { adapter, strategy } = refreshOf(model);
    const fault = faultOf(model);
    if (
      !adapter ||
      !strategy ||
      !fault ||
      (fault.kind === 'needs-partitioning' && strategy.name === 'insert_overwrite')
    )
      return;
    const place = placeOfConfig(model, [fault.key, 'incremental_strategy', 'materialized']);
    const message = `${fault.message.replaceAll('`', '')} dbt will fail to refresh ${model.name}.`;
    if (fault.kind !== 'no-such-strategy') {
      report({ ...place, message });
      return;
    }
    const valid = [...incrementalFactsOf(adapter).strategies.keys()];
    const { advice, fixes } = respell(strategy.name ?? '', valid, place.location);
    report({ ...place, message: message + (advice || ` Use one of ${valid.join(', ')}.`), fixes });
  },
});
