import { readersOf } from '../../../analysis/scripts/readers';
import { isUnprotected, readOfDropped, reloadsIn } from '../../../analysis/scripts/reloads';
import type { Load } from '../../../semantic/load';
import { dropAfterBuilding } from '../../fixes/build-aside';
import { wrapInTransaction } from '../../fixes/wrap-in-transaction';
import { linkTo, placeOfStatement } from '../../places';
import { defineRule } from '../../rule';

export const dropBeforeCreate = defineRule<Load>({
  name: 'drop-before-create',
  severity: 'info',
  summary: 'A table is dropped before its replacement exists.',
  harm: `If the statement that builds the replacement fails, the old rows are gone and there are no new ones. Build the
replacement under another name, then drop the old table and rename the new one.

It is an error when the replacement reads the dropped table, since that always fails or finds nothing.`,
  silent: `Both steps are in one transaction that the engine can roll back; the table is a work or staging table; or the
script sets it up from files or from \`VALUES\`. Where the table is known to have readers, it is \`empty-window\`.`,
  bad: {
    files: {
      'trim.sql':
        'drop table events;\ncreate table events as\nselect * from events where happened_on >= current_date - 90;',
    },
  },
  good: {
    files: {
      'trim.sql':
        'create table events_kept as\nselect * from events where happened_on >= current_date - 90;\ndrop table events;\nalter table events_kept rename to events;',
    },
  },
  check(load, report) {
    for (const reload of reloadsIn(load)) {
      const drop = reload.cleared.findLast(({ effect }) => effect === 'drop');
      if (!drop || !reload.recreated) continue;
      const { name } = drop;
      const reader = readOfDropped(reload);
      if (reader) {
        report({
          ...placeOfStatement(drop),
          message: `${name} is dropped here, and its replacement is then built from it, which cannot work. Build the replacement first.`,
          severity: 'error',
          links: [linkTo(reader, `This reads ${name}.`)],
          fixes: dropAfterBuilding(reload),
        });
      } else if (isUnprotected(drop, reload) && readersOf(reload) === 'unknown') {
        report({
          ...placeOfStatement(drop),
          message: `${name} is dropped before its replacement exists, so a failed build leaves neither. If anything relies on it meanwhile, build the replacement first.`,
          fixes: [...dropAfterBuilding(reload), ...wrapInTransaction(reload)],
        });
      }
    }
  },
});
