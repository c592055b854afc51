import { dynamicReloadsIn } from '../../../analysis/scripts/dynamic-reloads';
import { readersOf } from '../../../analysis/scripts/readers';
import {
  clearsWhole,
  isUnprotected,
  mayRunInTaskTransaction,
  readOfDropped,
  reloadsIn,
} from '../../../analysis/scripts/reloads';
import type { Load } from '../../../semantic/load';
import { dropAfterBuilding, swapInPlaceOfTruncate } from '../../fixes/build-aside';
import { wrapInTransaction } from '../../fixes/wrap-in-transaction';
import { linkTo, placeOfStatement } from '../../places';
import { defineRule } from '../../rule';
import { NOTE_UNDER_AIRFLOW, UNLESS_IN_TASK_TRANSACTION } from '../../task-transaction';

export const emptyWindow = defineRule<Load>({
  name: 'empty-window',
  severity: 'warning',
  summary: 'A table is emptied or dropped and then reloaded, and readers can see it empty meanwhile.',
  harm: `From the \`TRUNCATE\`, \`DELETE\` or \`DROP\` until the load ends, reports and jobs that read the table find no
rows. If the load fails, the table stays so until someone runs it again. Build the new rows in a second table and swap
the two, or do both steps in one transaction where the engine can roll them back. An \`EXECUTE\` counts as the load where
a string beside it starts an insert into the table.

A table that is emptied and kept is taken to have readers. It is only information where it looks like staging: its
name is a parameter, the script goes on to load another table from it, or files land in it for another script.

${NOTE_UNDER_AIRFLOW}

Build scripts drop and create every table, so such a table is taken to have readers only if a stored routine rebuilds
it or another table is renamed into its place. Any table has readers if a dbt source names it, or if
\`refresh-lens.yml\` lists it as \`published\`.`,
  silent: `Both steps are in one transaction; the table is temporary, or is later swapped in or dropped; or the script
only sets it up, by creating it and filling it from files or \`VALUES\`, or by resetting it to one row. A drop with no
sign of a reader is \`drop-before-create\`.`,
  bad: { files: { 'prices.sql': 'truncate table prices;\ninsert into prices select * from supplier_prices;' } },
  good: {
    files: {
      'prices.sql': 'begin;\ntruncate table prices;\ninsert into prices select * from supplier_prices;\ncommit;',
    },
  },
  check(load, report) {
    for (const reload of [...reloadsIn(load), ...dynamicReloadsIn(load)]) {
      const clearing = reload.cleared.find(clearsWhole);
      if (!clearing || !isUnprotected(clearing, reload) || readOfDropped(reload)) continue;
      const readers = readersOf(reload);
      const isDropped = reload.cleared.some(({ effect }) => effect === 'drop');
      // A drop with no sign of a reader is left to drop-before-create.
      if (readers === 'none' || (readers === 'unknown' && isDropped)) continue;
      const state = isDropped ? 'missing or empty' : 'empty';
      const advice =
        readers === 'likely'
          ? 'Build it aside and swap it in.'
          : 'If anything else reads it, build it aside and swap it in.';
      const isInDoubt = mayRunInTaskTransaction(clearing);
      const doubt = isInDoubt ? `${UNLESS_IN_TASK_TRANSACTION}, ` : '';
      report({
        ...placeOfStatement(clearing),
        message: `${doubt}${clearing.name} is ${state} from here until it is reloaded, and stays so if the load fails. ${advice}`,
        severity: readers === 'likely' && !isInDoubt ? 'warning' : 'info',
        links: [linkTo(reload.filledBy[0], 'It is reloaded here.')],
        fixes:
          reload.filledBy[0].effect === 'unknown'
            ? []
            : [...swapInPlaceOfTruncate(reload), ...dropAfterBuilding(reload), ...wrapInTransaction(reload)],
      });
    }
  },
});
