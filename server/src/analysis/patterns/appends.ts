// The patterns that only ever add rows.
import { formOfCell, isConstant, readsNoColumn, showsLatestRows } from './cells';
import { isReplacing } from './changes';
import type { Load } from './load';
import type { PatternId } from './pattern';
import type { AntiJoin } from './rows';
import { watermarksOf } from './watermarks';
import type { Write } from './writes';

const isReverse = (a: AntiJoin, b: AntiJoin): boolean =>
  [...a.kept].some((table) => b.excluded.has(table) && !a.excluded.has(table)) &&
  [...b.kept].some((table) => a.excluded.has(table) && !b.excluded.has(table));

function viewPattern(load: Load, write: Write): PatternId | undefined {
  if (write.statement.kind !== 'create') return undefined;
  const { object, modifiers } = write.statement;
  const isMaterialized = object === 'materialized view' || modifiers.includes('dynamic');
  if (isMaterialized)
    return showsLatestRows(write) || isReplacing(load.loadOf(write.other)) ? 'versions-materialized' : undefined;
  if (object !== 'view') return undefined;
  if (write.rows.tables.size === 1) return showsLatestRows(write) ? 'versions-view' : undefined;
  // Each load stamps its rows with one value, and the view shows those whose stamp another table lists.
  const stamps = load.that('insert').flatMap((insert) => insert.cells.filter((cell) => readsNoColumn(insert, cell)));
  const shownBy = write.rows.compared(load.id, '=');
  const isListed = [...write.rows.tables].some(
    (table) => table !== load.id && load.loadOf(table)?.that('insert', 'update').length,
  );
  return isListed && stamps.some(({ key }) => shownBy.has(key)) ? 'snapshot-dimension' : undefined;
}

/** What was inserted is then cleared from where it came from. */
const drainsStaging = (load: Load, insert: Write): boolean =>
  [...insert.rows.tables].some((table) => {
    const last = table === load.id ? undefined : load.loadOf(table)?.writes.at(-1);
    if (!last || last.statement.start < insert.statement.start) return false;
    return last.action === 'empty' || (last.action === 'delete' && last.rows.tables.has(load.id));
  });

/** For a table whose stored rows are never changed. */
export function appendPattern(load: Load): PatternId | undefined {
  const inserts = load.that('insert');
  const antiJoins = inserts.flatMap(({ rows }) => rows.antiJoins);
  const hasMark = inserts.some((insert) =>
    insert.cells.some((cell) => {
      const form = formOfCell(insert, cell);
      return isConstant(form) || (form.kind === 'either' && form.args.every(isConstant));
    }),
  );
  if (hasMark && antiJoins.some(({ kept, excluded }) => kept.has(load.id) && !excluded.has(load.id)))
    return 'tombstone';
  if (antiJoins.some((a) => antiJoins.some((b) => isReverse(a, b)))) return 'snapshot-diff';
  const viewed = inserts.length > 0 && load.writesNaming(load.id).flatMap((write) => viewPattern(load, write) ?? [])[0];
  if (viewed) return viewed;
  if (inserts.some((insert) => drainsStaging(load, insert))) return 'batch-insert';
  if (inserts.some((insert) => watermarksOf(insert).has(load.id))) return 'watermark';
  return inserts.some(({ unmatched }) => unmatched) ? 'anti-join' : undefined;
}
