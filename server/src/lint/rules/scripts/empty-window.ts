import { audienceOf } from '../../../analysis/scripts/audience';
import type { Load } from '../../../analysis/scripts/loads';
import { clearsWhole, isUnprotected, readOfDropped, reloadsIn } from '../../../analysis/scripts/reloads';
import { defineRule } from '../../rule';
import { dropAfterBuilding, swapInPlaceOfTruncate } from './fixes/build-aside';
import { wrapInTransaction } from './fixes/wrap-in-transaction';
import { linkTo, nameOf, placeOf } from './reporting';

export const emptyWindow = defineRule<Load>({
  name: 'empty-window',
  severity: 'warning',
  summary: 'A table is emptied or dropped and then reloaded, and readers can see it empty meanwhile.',
  harm: `From the \`TRUNCATE\`, \`DELETE\` or \`DROP\` until the load ends, reports and jobs that read the table find no
rows. If the load fails, the table stays so until someone runs it again. Build the new rows in a second table and swap
the two, or do both steps in one transaction where the engine can roll them back.

It is only information for a table that looks like staging: its name is a parameter, or the script goes on to load
another table from it and it is not named as a dimension or a fact. If such a table is dropped and created anew, the
rule takes it for a work table.`,
  silent: `Both steps are in one transaction; the table is temporary, or is later swapped in or dropped; or the script
only sets it up, by creating it and filling it from \`VALUES\`, or by resetting it to one row.`,
  bad: { files: { 'prices.sql': 'truncate table prices;\ninsert into prices select * from supplier_prices;' } },
  good: {
    files: {
      'prices.sql': 'begin;\ntruncate table prices;\ninsert into prices select * from supplier_prices;\ncommit;',
    },
  },
  check(load, report) {
    // dbt decides the transaction around a hook.
    if (load.origin !== 'script') return;
    for (const reload of load.parts.flatMap(reloadsIn)) {
      const clearing = reload.cleared.find(clearsWhole);
      if (!clearing || !isUnprotected(clearing, reload) || readOfDropped(reload)) continue;
      const audience = audienceOf(load, reload);
      if (audience === 'nobody') continue;
      const state = clearing.effect === 'drop' ? 'missing or empty' : 'empty';
      const advice =
        audience === 'readers'
          ? 'Build it aside and swap it in.'
          : 'If anything else reads it, build it aside and swap it in.';
      report({
        ...placeOf(clearing),
        message: `${nameOf(clearing)} is ${state} from here until it is reloaded, and stays so if the load fails. ${advice}`,
        severity: audience === 'readers' ? 'warning' : 'info',
        links: [linkTo(reload.filledBy[0], 'It is reloaded here.')],
        fixes: [
          ...swapInPlaceOfTruncate(load.workspace, reload),
          ...dropAfterBuilding(load.workspace, reload),
          ...wrapInTransaction(reload),
        ],
      });
    }
  },
});
