import type { TableRefresh } from '../../../analysis/refresh/description';
import { finerGrainOf } from '../../../analysis/refresh/grain';
import { momentOf, timelineOf } from '../../../analysis/refresh/time/timeline';
import { refreshOf } from '../../../compile/plan/refresh';
import { defineRule } from '../../rule';
import { incrementalSql, modelExample } from '../refreshes/examples';
import { placeIn } from '../refreshes/places';

const keyedBy = (key: string) =>
  modelExample(
    'customer_totals',
    incrementalSql(
      `incremental_strategy='merge', unique_key=${key}`,
      'customer_id, order_date, sum(amount) as total',
      undefined,
      'group by customer_id, order_date',
    ),
  );

export const duplicateSourceKeys = defineRule<TableRefresh>({
  name: 'duplicate-source-keys',
  severity: 'warning',
  summary: 'The SQL gives several rows for one key, since it groups by more than the key or unnests a column.',
  harm: `A merge fails, or keeps any one of the rows. \`delete+insert\` removes all the stored rows of a key when one of
them comes again. Add the column to the key, or reduce the rows to one for each key.`,
  silent: `The rows are de-duplicated afterwards, or a test says that the key is unique. The other column may follow from
the key: it is made from it, looked up by a join, or named after the key's entity, as \`customer_name\` is. The
model asks for \`delete+insert\` by a period such as a day, to replace whole periods.`,
  bad: keyedBy("'customer_id'"),
  good: keyedBy("['customer_id', 'order_date']"),
  check(refresh, report) {
    const finer = refresh.method === 'upsert' ? finerGrainOf(refresh) : undefined;
    if (!finer || replacesPeriods(refresh)) return;
    const keys = refresh.keys().map(({ name }) => name);

    report({
      ...placeIn(refresh, finer.expression),
      message: `${finer.by === 'grouping' ? `Grouping by ${finer.name}` : 'Unnesting this'} gives several rows for one ${keys.join(', ')}, the key of ${refresh.name}, so a run fails or replaces rows that it should keep. Add what tells them apart to the key, or keep one row for each key.`,
    });
  },
});

function replacesPeriods(refresh: TableRefresh): boolean {
  const plan = refresh.model && refreshOf(refresh.model);
  if (plan?.effect !== 'delete+insert' || plan.strategy?.isDefault) return false;
  return refresh.keys().every(({ value }) => {
    const grain = value && timelineOf(refresh, momentOf(refresh, value)).grain;
    return grain !== undefined && grain !== 'instant';
  });
}
