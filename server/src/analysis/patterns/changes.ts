// The patterns that update or delete rows.
import { formOfCell, isConstant, readsNoColumn } from './cells';
import { dimensionPattern } from './dimensions';
import type { Load } from './load';
import type { PatternId } from './pattern';
import type { Write } from './writes';

const DELETE_MARK = /^(d|del|deleted?|removed?)$/i;

/** The last entry of each key decides, and one kind of entry deletes. */
function appliesLog(load: Load): boolean {
  const readsLog = ({ rows }: Write) =>
    rows.comparisons.some(({ right }) => right.kind === 'literal' && DELETE_MARK.test(right.value)) && rows.keepsLatest;
  return load.that('delete').length > 0 && load.that('insert').length > 0 && load.writes.some(readsLog);
}

/** Which ways the table's own columns are bounded by values that are not a table's. */
function boundsOf({ rows, id }: Write): Set<string> {
  const bounds = rows.comparisons.filter(
    ({ left, right }) => rows.linksOf(right).length === 0 && rows.linksOf(left).some(({ table }) => table === id),
  );
  return new Set(bounds.map(({ operator }) => operator));
}

const readsNoOtherTable = ({ rows, id }: Write): boolean => [...rows.tables].every((table) => table === id);

/** It takes the rows that are older than some time. */
const isByAge = (write: Write): boolean =>
  readsNoOtherTable(write) && boundsOf(write).has('<') && !boundsOf(write).has('>');

const lowersFlag = (update: Write): boolean =>
  update.cells.some(
    (cell) => /^(false|0|n)$/i.test(formOfCell(update, cell).name) && isConstant(formOfCell(update, cell)),
  );

/** The patterns that say more than how rows are matched, and so name a model better than its strategy does. */
export function changePattern(load: Load): PatternId | undefined {
  if (appliesLog(load)) return 'change-log';
  const dimension = dimensionPattern(load);
  if (dimension) return dimension;
  const marks = load
    .that('update')
    .filter((update) => update.cells.length > 0 && update.cells.every((cell) => readsNoColumn(update, cell)));
  if (marks.some(({ unmatched }) => unmatched)) return 'soft-delete';
  if (load.that('delete').some(({ unmatched }) => unmatched)) return 'hard-delete';
  return marks.some((update) => isByAge(update) && lowersFlag(update)) ? 'active-flag' : undefined;
}

export const isReplacing = (load: Load | undefined): boolean =>
  load
    ?.that('create')
    .some(
      ({ statement, rows }) =>
        statement.kind === 'create' &&
        statement.options.some(
          ({ name, start, end }) =>
            name === 'engine' && /ReplacingMergeTree/i.test(rows.names.sql.sql.slice(start, end)),
        ),
    ) ?? false;

/** How a script puts new rows in the place of stored ones. */
export function replacementPattern(load: Load): PatternId | undefined {
  const insert = load.that('insert').at(-1);
  if (!insert) return undefined;
  const updates = load
    .that('update')
    .filter((update) => !readsNoOtherTable(update) || update.statement === insert.statement);
  if (updates.some(({ statement }) => statement.kind === 'merge' && statement === insert.statement)) return 'merge';
  if (isReplacing(load) || (updates.length > 0 && insert.unmatched)) return 'upsert';
  const earlier = load.writes.slice(0, load.writes.indexOf(insert));
  const removal = earlier.findLast((write) => write.action === 'delete' && !isByAge(write));
  if (!removal) return undefined;
  const bounds = boundsOf(removal);
  return readsNoOtherTable(removal) && bounds.has('<') && bounds.has('>') ? 'microbatch' : 'delete-insert';
}
