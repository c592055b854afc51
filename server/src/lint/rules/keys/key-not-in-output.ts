import { columnNamed, shapeOf } from '../../../analysis/columns/shape';
import { namesListedIn, unquoted, type TableRefresh } from '../../../analysis/refresh/description';
import { defineRule } from '../../rule';
import { respell } from '../../spelling';
import { incrementalSql, modelExample } from '../refreshes/examples';
import { placeOfKey } from '../refreshes/places';

const keyedBy = (key: string) =>
  modelExample('orders_now', incrementalSql(`unique_key='${key}'`, 'id as order_id, amount'));

export const keyNotInOutput = defineRule<TableRefresh>({
  name: 'key-not-in-output',
  severity: 'error',
  summary: 'The `unique_key` names a column that the model does not select.',
  harm: 'The first run does not use the key and succeeds. Every later run fails.',
  silent:
    'The columns are not all known, as behind a `*` over a source. The key is an expression, or the strategy ignores it.',
  bad: keyedBy('orderid'),
  good: keyedBy('order_id'),
  check(refresh, report) {
    const { model, method } = refresh;
    if (!model || (method !== 'upsert' && model.kind !== 'snapshot')) return;
    for (const { name, value } of refresh.keys()) {
      if (value || namesListedIn(name).length === 0) continue;
      const { columns, gap } = shapeOf(model);
      if (gap || columnNamed(columns, name)) continue;
      const place = placeOfKey(model, name);
      const { advice, fixes } = respell(
        unquoted(name),
        columns.map((column) => column.name),
        place.location,
      );
      report({
        ...place,
        message: `${refresh.name} selects no column ${name}, so dbt will fail when it matches rows by that key.${advice}`,
        fixes,
      });
    }
  },
});
