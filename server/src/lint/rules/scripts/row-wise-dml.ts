import { changesOfLoad, isColumnar, layoutOf, type Load } from '../../../analysis/scripts/loads';
import { equalitiesOf, isConstant, picksByKey, picksSlice } from '../../../analysis/scripts/picked-rows';
import type { TableStep } from '../../../semantic/scripts/step';
import { tableFactsOf } from '../../../semantic/scripts/table-facts';
import { grouped } from '../../../base/grouped';
import { referencesOn } from '../../../dialects/engines';
import { defineRule } from '../../rule';
import { textOf } from './fixes/edits';
import { byTable, nameOf, placeOf } from './reporting';

const MANY = 3;

export const rowWiseDml = defineRule<Load>({
  name: 'row-wise-dml',
  severity: 'warning',
  summary: 'A columnar table is updated or deleted from one key at a time.',
  harm: `A columnar engine cannot change a row in place. Each statement scans for the row, and then rewrites or marks
the block that holds it. Three or more statements that each name one key, or one in a loop, pay that cost every time.
List the keys in one \`IN (…)\`, or put the changes in a staging table and apply them with one statement.`,
  silent: 'The table is a row store, or each statement picks a whole day, batch, status or partition.',
  bad: {
    engine: 'snowflake',
    files: {
      'forget.sql':
        'delete from customers where customer_id = 17;\ndelete from customers where customer_id = 204;\ndelete from customers where customer_id = 918;',
    },
  },
  good: { engine: 'snowflake', files: { 'forget.sql': 'delete from customers where customer_id in (17, 204, 918);' } },
  references: referencesOn('writes'),
  check(load, report) {
    for (const steps of byTable(changesOfLoad(load).filter((step) => equalitiesOf(step).length > 0))) {
      const [{ sql, target }] = steps;
      if (!isColumnar(layoutOf(load, steps[0]))) continue;
      const facts = tableFactsOf(load.workspace, sql, target.key);
      const looped = steps.find(
        (step) => step.loop && !equalitiesOf(step).every(isConstant) && picksByKey(equalitiesOf(step), facts),
      );
      const listed = steps.filter(
        (step) => equalitiesOf(step).every(isConstant) && !picksSlice(equalitiesOf(step), facts),
      );
      const series = [...grouped(listed, columnsOf).values()].find(
        (group) => new Set(group.map(valuesOf)).size >= MANY,
      );
      const first = looped ?? series?.[0];
      if (!first) continue;
      const what = looped ? 'Each turn of this loop changes' : `${series?.length ?? 0} statements each change`;
      const message = `${what} ${nameOf(first)} for one value of ${columnsOf(first)}, and each scans and rewrites part of a columnar table. Apply the changes in one statement.`;
      report({ ...placeOf(first), message });
    }
  },
});

const columnsOf = (step: TableStep): string =>
  equalitiesOf(step)
    .map(({ column }) => column)
    .sort()
    .join(' and ');

const valuesOf = (step: TableStep): string =>
  equalitiesOf(step)
    .map(({ value }) => textOf(step.sql, value))
    .join();
