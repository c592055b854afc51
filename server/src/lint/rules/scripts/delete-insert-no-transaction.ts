import { audienceOf } from '../../../analysis/scripts/audience';
import type { Load } from '../../../analysis/scripts/loads';
import { ageLimitOf } from '../../../analysis/scripts/ranges';
import { clearsWhole, isUnprotected, reloadsIn } from '../../../analysis/scripts/reloads';
import { defineRule } from '../../rule';
import { wrapInTransaction } from './fixes/wrap-in-transaction';
import { linkTo, nameOf, placeOf } from './reporting';

export const deleteInsertNoTransaction = defineRule<Load>({
  name: 'delete-insert-no-transaction',
  severity: 'warning',
  summary: 'Rows are deleted and inserted again outside a transaction.',
  harm: `The delete commits by itself. Until the insert ends, readers get totals that lack those rows, and if the insert
fails they are gone. Put both statements in one transaction.`,
  silent: `The engine has no transactions that span statements, or the dialect is not known; the table is a work table;
or the delete only removes rows older than some point. A delete of every row is \`empty-window\`.`,
  bad: {
    files: {
      'visits.sql':
        'delete from visits where visited_on = current_date;\ninsert into visits select * from raw_visits where visited_on = current_date;',
    },
  },
  good: {
    files: {
      'visits.sql':
        'begin;\ndelete from visits where visited_on = current_date;\ninsert into visits select * from raw_visits where visited_on = current_date;\ncommit;',
    },
  },
  check(load, report) {
    const { begin, implicit } = load.dialect.transactions ?? {};
    if (load.origin !== 'script' || (!begin && !implicit)) return;
    for (const reload of load.parts.flatMap(reloadsIn)) {
      const {
        cleared,
        filledBy: [insert],
      } = reload;
      const deletion = cleared.find(({ statement }) => statement.kind === 'delete' && !ageLimitOf(statement));
      if (!deletion || cleared.some(clearsWhole) || insert.effect !== 'append' || !isUnprotected(deletion, reload))
        continue;
      if (audienceOf(load, reload) === 'nobody') continue;
      report({
        ...placeOf(deletion),
        message: `This delete commits before the insert that follows. Readers of ${nameOf(deletion)} will miss those rows meanwhile, and lose them if the insert fails. Put both in one transaction.`,
        links: [linkTo(insert, 'The rows are inserted here.')],
        fixes: wrapInTransaction(reload),
      });
    }
  },
});
