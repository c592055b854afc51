import { audienceOf } from '../../../analysis/scripts/audience';
import type { Load } from '../../../analysis/scripts/loads';
import { isUnprotected, readOfDropped, reloadsIn } from '../../../analysis/scripts/reloads';
import { defineRule } from '../../rule';
import { dropAfterBuilding } from './fixes/build-aside';
import { linkTo, nameOf, placeOf } from './reporting';

export const dropBeforeCreate = defineRule<Load>({
  name: 'drop-before-create',
  severity: 'info',
  summary: 'A table is dropped before its replacement exists.',
  harm: `If the statement that builds the replacement fails, the old rows are gone and there are no new ones. Build the
replacement under another name, then drop the old table and rename the new one.

It is an error when the replacement reads the dropped table, since that always fails or finds nothing.`,
  silent: 'Both steps are in one transaction that the engine can roll back, or the table is a work or staging table.',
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
    for (const reload of load.parts.flatMap(reloadsIn)) {
      const drop = reload.cleared.findLast(({ effect }) => effect === 'drop');
      if (!drop || !reload.recreated) continue;
      const name = nameOf(drop);
      const reader = readOfDropped(reload);
      const shared = { ...placeOf(drop), fixes: dropAfterBuilding(load.workspace, reload) };
      if (reader) {
        const message = `${name} is dropped here, and its replacement is then built from it, which cannot work. Build the replacement first.`;
        report({ ...shared, message, severity: 'error', links: [linkTo(reader, `This reads ${name}.`)] });
      } else if (load.origin === 'script' && isUnprotected(drop, reload) && audienceOf(load, reload) === 'readers') {
        report({
          ...shared,
          message: `${name} is dropped before its replacement exists, so a failed build leaves neither. Build the replacement first.`,
        });
      }
    }
  },
});
