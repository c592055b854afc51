import { conventionsOf, type Conventions } from '../../../analysis/conventions';
import { isColumnar, layoutOf } from '../../../analysis/scripts/layout';
import { columnEqualitiesOf, isLiteralBound, picksOneRow, picksSlice } from '../../../analysis/scripts/picked-rows';
import { grouped } from '../../../base/grouped';
import { referencesOn } from '../../../dialects/engines';
import type { Load } from '../../../semantic/load';
import type { Write } from '../../../semantic/write';
import { textOf } from '../../fixes/statement-edits';
import { checkWithGuesses } from '../../guesses';
import { placeOfStatement } from '../../places';
import { defineRule, type Report } from '../../rule';
import { byTable } from '../../small-writes';

const MANY = 3;

export const rowWiseDml = defineRule<Load>({
  name: 'row-wise-dml',
  severity: 'warning',
  summary: 'A columnar table is updated or deleted from one key at a time.',
  harm: `A columnar engine cannot change a row in place. Each statement scans for the row, and then rewrites or marks
the block that holds it. Three or more statements that each name one key, or one in a loop, pay that cost every time.
List the keys in one \`IN (…)\`, or put the changes in a staging table and apply them with one statement.

It is only information where it rests on a name: the column is named like a batch or a status, or only its name
shows that a loop picks single rows.`,
  silent: 'The table is a row store, or each statement picks a whole day or partition.',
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
    const changes = load.writes.filter(({ effect }) => effect === 'update' || effect === 'delete');
    const picking = changes.filter((write) => isColumnar(layoutOf(write)) && columnEqualitiesOf(write).length > 0);
    for (const writes of byTable(picking)) {
      checkWithGuesses(conventionsOf(writes[0].lowered.sql), 'warning', report, (conventions, reportOnce) => {
        const found = oneAtATime(writes, conventions);
        if (found) reportOnce(found);
      });
    }
  },
});

function oneAtATime(writes: readonly Write[], conventions: Conventions): Report | undefined {
  const hasConstants = (write: Write): boolean => columnEqualitiesOf(write).every(isLiteralBound);
  const looped = writes.find((write) => write.loop && !hasConstants(write) && picksOneRow(write, conventions));
  if (looped) return reportOn(looped, 'Each turn of this loop changes');
  const listed = writes.filter((write) => hasConstants(write) && !picksSlice(write, conventions));
  const series = [...grouped(listed, columnsOf).values()].find((group) => new Set(group.map(valuesOf)).size >= MANY);
  return series?.[0] && reportOn(series[0], `${series.length} statements each change`);
}

const reportOn = (write: Write, what: string): Report => ({
  ...placeOfStatement(write),
  message: `${what} ${write.name} for one value of ${columnsOf(write)}, and each scans and rewrites part of a columnar table. Apply the changes in one statement.`,
});

const columnsOf = (write: Write): string =>
  columnEqualitiesOf(write)
    .map(({ column }) => column.name.toLowerCase())
    .sort()
    .join(' and ');

const valuesOf = (write: Write): string =>
  columnEqualitiesOf(write)
    .map(({ value }) => textOf(write.lowered.sql, value))
    .join();
