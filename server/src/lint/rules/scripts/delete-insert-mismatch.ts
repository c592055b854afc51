import { isEquality } from '../../../semantic/scripts/conditions';
import type { Load } from '../../../analysis/scripts/loads';
import { distanceBetween, pointOf } from '../../../analysis/scripts/points';
import { ageLimitOf, boundsIn, insertedBounds, type Bound } from '../../../analysis/scripts/ranges';
import { reloadsIn } from '../../../analysis/scripts/reloads';
import type { Statement } from '../../../sql/statement-tree';
import { findAll } from '../../../sql/walk';
import { defineRule } from '../../rule';
import { textOf } from './fixes/edits';
import { nameOf, placeOfSpan } from './reporting';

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
    for (const { cleared, filledBy } of load.parts.flatMap(reloadsIn)) {
      const [{ sql, statement: deletion, target }] = cleared;
      const [{ statement: insert, effect, reads }] = filledBy;
      // Several statements may share a range between them.
      if (
        cleared.length + filledBy.length > 2 ||
        deletion.kind !== 'delete' ||
        insert.kind !== 'insert' ||
        effect !== 'append'
      )
        continue;
      const ageLimit = ageLimitOf(deletion);
      // A purge of old rows, followed by a load of recent ones, is no reload.
      if (ageLimit && insertedBounds(sql, insert, ageLimit.column).some(({ side }) => side === 'lower')) continue;
      const deletedBounds = boundsIn(deletion.where).filter(({ derived }) => !derived);
      const pairs = deletedBounds.flatMap((deleted) => {
        const bounds = insertedBounds(sql, insert, deleted.column);
        const [inserted, another] = bounds.filter(({ side }) => side === deleted.side);
        if (another) return [];
        if (inserted) {
          const extra = bounds.filter((bound) => cutsOff(bound) && isOpen(deletion, bound.side));
          return [
            { deleted, inserted, excess: excessOf(inserted, deleted) },
            ...extra.map((bound) => ({ deleted, inserted: bound, excess: -1 })),
          ];
        }
        // A bound on the other side shows that the source holds more than the range.
        const [opposite] = bounds;
        return opposite && cutsOff(deleted) && isOpen(insert, deleted.side)
          ? [{ deleted, inserted: opposite, excess: 1 }]
          : [];
      });
      const isGuarded = reads.some(({ key }) => key === target.key);
      const mismatch = pairs.find(({ excess }) => excess < 0 || (excess > 0 && !isGuarded));
      if (!mismatch) continue;
      const [deleted, inserted] = [mismatch.deleted.comparison, mismatch.inserted.comparison];
      const harm =
        mismatch.excess > 0
          ? 'are inserted but not deleted, so a rerun stores them twice'
          : 'are deleted but not inserted again, so they are lost';
      report({
        ...placeOfSpan(sql, inserted),
        message: `The delete covers ${oneLine(textOf(sql, deleted))}, and this insert ${oneLine(textOf(sql, inserted))}. Some rows of ${nameOf(cleared[0])} ${harm}. Use the same bounds in both.`,
        links: [{ location: placeOfSpan(sql, deleted).location, message: 'The range of the delete.' }],
      });
    }
  },
});

const oneLine = (text: string): string => text.replace(/\s+/g, ' ');

/** Nothing in the statement bounds any column on that side. */
const isOpen = (statement: Statement, side: Bound['side']): boolean =>
  findAll(statement, 'operation')
    .flatMap(boundsIn)
    .every((bound) => bound.side !== side);

/** No rows lie beyond an upper bound at the present. */
function cutsOff({ side, value }: Bound): boolean {
  const point = pointOf(value);
  if (!point) return false;
  const isClock = point.base === 'today' || point.base === 'now';
  return side === 'lower' || !isClock || point.offset + point.months < 0;
}

/** Positive where the insert reaches further on this side, negative where the delete does, and 0 where we cannot tell. */
function excessOf(inserted: Bound, deleted: Bound): number {
  const [from, to] = [pointOf(deleted.value), pointOf(inserted.value)];
  const distance = from && to ? distanceBetween(from, to) : undefined;
  if (distance === undefined) return 0;
  const reach = inserted.side === 'upper' ? distance : -distance;
  // Removing one old day or one status and adding another is a rolling window, and no reload.
  if (
    isEquality(deleted) &&
    isEquality(inserted) &&
    from?.base !== 'date' &&
    (from?.base === 'number' || Math.abs(reach) > 1)
  )
    return 0;
  const edge = Number(inserted.inclusive) - Number(deleted.inclusive);
  // `< 1 February` and `<= 31 January` are the same for whole days and numbers.
  if (Math.abs(reach) <= 1 && edge * reach < 0) return 0;
  return reach || edge;
}
