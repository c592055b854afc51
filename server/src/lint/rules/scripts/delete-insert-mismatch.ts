import { targetReadsOf } from '../../../analysis/predicates/flow';
import { mismatchesBetween } from '../../../analysis/scripts/range-mismatch';
import { reloadsIn } from '../../../analysis/scripts/reloads';
import type { Span } from '../../../base/source-file';
import type { Load } from '../../../semantic/load';
import { placeOfSpan } from '../../places';
import { defineRule } from '../../rule';

export const deleteInsertMismatch = defineRule<Load>({
  name: 'delete-insert-mismatch',
  severity: 'warning',
  summary: 'A delete and the insert that follows it cover different ranges.',
  harm: `Rows that the insert brings and the delete left are stored twice. Rows that the delete removed and the insert
does not bring are lost. Use one pair of bounds in both statements, best from a variable.`,
  silent: `The bounds cannot be compared, as with two different parameters; the insert has no bound on that column, as
when it reads a staging table; the delete only purges old rows; or the insert checks its rows against the table.`,
  bad: {
    files: {
      'visits.sql':
        'begin;\ndelete from visits where visited_on >= current_date - 2;\ninsert into visits select * from raw_visits where visited_on >= current_date - 5;\ncommit;',
    },
  },
  good: {
    files: {
      'visits.sql':
        'begin;\ndelete from visits where visited_on >= current_date - 5;\ninsert into visits select * from raw_visits where visited_on >= current_date - 5;\ncommit;',
    },
  },
  check(load, report) {
    for (const { cleared, filledBy } of reloadsIn(load)) {
      const [deletion] = cleared;
      const [insert] = filledBy;
      // Several statements may share a range between them.
      if (cleared.length + filledBy.length > 2 || deletion.effect !== 'delete' || insert.effect !== 'append') continue;
      const isGuarded = targetReadsOf(insert).length > 0;
      const mismatch = mismatchesBetween(deletion, insert).find(({ wider }) => wider === 'delete' || !isGuarded);
      if (!mismatch) continue;

      const { sql } = insert.lowered;
      const oneLine = ({ start, end }: Span): string => sql.sql.slice(start, end).replace(/\s+/g, ' ');
      const deleted = mismatch.deleted.comparison;
      const inserted = mismatch.inserted.comparison;
      const harm =
        mismatch.wider === 'insert'
          ? 'are inserted but not deleted, so a rerun stores them twice'
          : 'are deleted but not inserted again, so they are lost';
      report({
        ...placeOfSpan(sql, inserted),
        message: `The delete covers ${oneLine(deleted)}, and this insert ${oneLine(inserted)}. Some rows of ${deletion.name} ${harm}. Use the same bounds in both.`,
        links: [{ location: placeOfSpan(sql, deleted).location, message: 'The range of the delete.' }],
      });
    }
  },
});
