import { isColumnar, layoutOf } from '../../../analysis/scripts/layout';
import { referencesOn } from '../../../dialects/engines';
import { fills } from '../../../semantic/effect';
import type { Load } from '../../../semantic/load';
import { insertsValues } from '../../../semantic/writes/values';
import { placeOfStatement } from '../../places';
import { defineRule } from '../../rule';
import { byTable, COST_OF_A_WRITE } from '../../small-writes';

export const insertInLoop = defineRule<Load>({
  name: 'insert-in-loop',
  severity: 'warning',
  summary: 'A loop or a cursor inserts values into a columnar table.',
  harm: `Each turn of the loop is a write of its own, so the load takes time in proportion to its rows and leaves the
table in fragments. Compute the rows in a query and insert them with one \`INSERT … SELECT\`, or collect them in a row
store first. In a loop that also loads whole batches, such an insert is mostly a log, and is only information.`,
  silent: 'The table is a row store, or the loop inserts whole batches with `SELECT`.',
  bad: {
    engine: 'bigquery',
    files: {
      'days.sql':
        "for d in (select day from unnest(generate_date_array('2024-01-01', '2024-12-31')) as day) do\n  insert into mart.days (day) values (d.day);\nend for;",
    },
  },
  good: {
    engine: 'bigquery',
    files: {
      'days.sql':
        "create or replace table mart.days as\nselect day from unnest(generate_date_array('2024-01-01', '2024-12-31')) as day;",
    },
  },
  references: referencesOn('writes'),
  check(load, report) {
    const inLoops = load.writes.filter(({ loop }) => loop);
    const batchLoops = new Set(
      inLoops.filter((write) => fills(write) && !insertsValues(write)).map(({ loop }) => loop),
    );
    for (const inserts of byTable(inLoops.filter((write) => insertsValues(write) && !write.inHandler))) {
      const insert = inserts.find(({ loop }) => !batchLoops.has(loop)) ?? inserts[0];
      const layout = layoutOf(insert);
      if (!isColumnar(layout)) continue;
      const message = `Each turn of this loop inserts values into ${insert.name}, and ${COST_OF_A_WRITE[layout]}. Compute the rows in a query, and insert them at once.`;
      report({ ...placeOfStatement(insert), message, severity: batchLoops.has(insert.loop) ? 'info' : 'warning' });
    }
  },
});
