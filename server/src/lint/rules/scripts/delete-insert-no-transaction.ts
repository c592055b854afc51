import { ageLimitOf } from '../../../analysis/scripts/picked-rows';
import { readersOf } from '../../../analysis/scripts/readers';
import { clearsWhole, isUnprotected, mayRunInTaskTransaction, reloadsIn } from '../../../analysis/scripts/reloads';
import type { Load } from '../../../semantic/load';
import { wrapInTransaction } from '../../fixes/wrap-in-transaction';
import { linkTo, placeOfStatement } from '../../places';
import { defineRule } from '../../rule';
import { NOTE_UNDER_AIRFLOW, UNLESS_IN_TASK_TRANSACTION } from '../../task-transaction';

export const deleteInsertNoTransaction = defineRule<Load>({
  name: 'delete-insert-no-transaction',
  severity: 'warning',
  summary: 'Rows are deleted and inserted again outside a transaction.',
  harm: `The delete commits by itself. Until the insert ends, readers get totals that lack those rows, and if the insert
fails they are gone. Put both statements in one transaction.

${NOTE_UNDER_AIRFLOW}`,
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
    if (!begin && !implicit) return;
    for (const reload of reloadsIn(load)) {
      const [insert] = reload.filledBy;
      if (insert.effect !== 'append' || reload.cleared.some(clearsWhole)) continue;
      const deletion = reload.cleared.find((write) => !ageLimitOf(write));
      if (!deletion || !isUnprotected(deletion, reload) || readersOf(reload) === 'none') continue;
      const isInDoubt = mayRunInTaskTransaction(deletion);
      const fact = isInDoubt ? `${UNLESS_IN_TASK_TRANSACTION}, this delete` : 'This delete';
      report({
        ...placeOfStatement(deletion),
        message: `${fact} commits before the insert that follows. Readers of ${deletion.name} will miss those rows meanwhile, and lose them if the insert fails. Put both in one transaction.`,
        severity: isInDoubt ? 'info' : 'warning',
        links: [linkTo(insert, 'The rows are inserted here.')],
        fixes: wrapInTransaction(reload),
      });
    }
  },
});
