import { unquoted } from '../../../semantic/column';
import { columnNamed } from '../../../semantic/declared-columns';
import { schemaOf } from '../../../semantic/schema';
import type { Write } from '../../../semantic/write';
import { namesListedIn } from '../../../semantic/writes/config-sql';
import { incrementalSql, modelExample } from '../../refreshes/examples';
import { placeOfKey } from '../../refreshes/places';
import { defineRule } from '../../rule';
import { respell } from '../../spelling';

const keyedBy = (key: string) =>
  modelExample('orders_now', incrementalSql(`unique_key='${key}'`, 'id as order_id, amount'));

export const keyNotInOutput = defineRule<Write>({
  name: 'key-not-in-output',
  severity: 'error',
  summary: 'The `unique_key` names a column that the model does not select.',
  harm: 'The first run does not use the key and succeeds. Every later run fails.',
  silent:
    'The columns are not all known, as behind a `*` over a source. The key is an expression, or the strategy ignores it.',
  bad: keyedBy('orderid'),
  good: keyedBy('order_id'),
  check({ model, effect, keys }, report) {
    if (!model || (effect !== 'upsert' && model.kind !== 'snapshot')) return;
    for (const { name, value } of keys) {
      if (value || namesListedIn(name).length === 0) continue;
      const { columns, gap } = schemaOf(model);
      if (gap || columnNamed(columns, name)) continue;
      const place = placeOfKey(model, name);
      const { advice, fixes } = respell(
        unquoted(name),
        columns.map((column) => column.name),
        place.location,
      );
      report({
        ...place,
        message: `${model.name} selects no column ${name}, so dbt will fail when it matches rows by that key.${advice}`,
        fixes,
      });
    }
  },
});
