// The patterns that only ever add rows.
import { tableId } from '../../semantic/table';
import type { Write } from '../../semantic/write';
import { comparisonsOf } from '../predicates/comparisons';
import { watermarksOf } from '../predicates/row-bounds';
import { isMadeToFold } from './changes';
import type { PatternId } from './pattern';
import { exclusionsBy, takesUnmatchedRows, type Exclusion, type RowChange } from './row-changes';
import { inserts, type Target } from './target';
import { constantsOf, keysCompared, readsNoColumn, showsLatestRows } from './values';

const storesValues = (write: Write): boolean => inserts(write) || write.effect === 'update';

/** Its rows are past a value from another table, which is moved on afterwards. */
export const usesWatermarkTable = (target: Target): boolean =>
  target.writes.filter(inserts).some((insert) =>
    watermarksOf(insert)
      .flatMap(({ from, limit }) => (from === 'table' ? limit.columns : []))
      .map(({ table }) => target.beside(table))
      .some(
        (marks) => marks !== target && marks?.writes.some((write) => storesValues(write) && write.index > insert.index),
      ),
  );

const isReverse = (a: Exclusion, b: Exclusion): boolean =>
  [...a.kept].some((table) => b.excluded.has(table) && !a.excluded.has(table)) &&
  [...b.kept].some((table) => a.excluded.has(table) && !b.excluded.has(table));

function viewPattern(target: Target, view: Write): PatternId | undefined {
  if (view.statement?.kind !== 'create') return undefined;
  const { object, modifiers } = view.statement;
  if (object === 'materialized view' || modifiers.includes('dynamic'))
    return showsLatestRows(view) || isMadeToFold(target.beside(view.other)) ? 'versions-materialized' : undefined;
  if (object !== 'view') return undefined;
  const others = view.reads.filter(({ table }) => tableId(table) !== target.id);
  if (others.length === 0) return showsLatestRows(view) ? 'versions-view' : undefined;
  // Each load stamps its rows with one value, and the view shows those whose stamp another table lists.
  if (!others.some(({ table }) => target.beside(table)?.writes.some(storesValues))) return undefined;
  const shownBy = keysCompared(comparisonsOf(view), '=', target.table);
  const cells = target.rowChanges('insert').flatMap((insert) => insert.cells);
  return cells.some(({ key, value }) => shownBy.has(key) && readsNoColumn(value)) ? 'snapshot-dimension' : undefined;
}

/** What was inserted is then cleared from where it came from. */
const drainsStaging = (target: Target, { write: insert }: RowChange): boolean =>
  insert.reads.some(({ table }) => {
    const last = tableId(table) === target.id ? undefined : target.beside(table)?.writes.at(-1);
    if (!last || last.start < insert.start) return false;
    return (
      last.effect === 'empty' ||
      (last.effect === 'delete' && last.reads.some((read) => tableId(read.table) === target.id))
    );
  });

/** For a table whose stored rows are never changed. */
export function appendPattern(target: Target): PatternId | undefined {
  const additions = target.rowChanges('insert');
  if (additions.length === 0) return undefined;
  const exclusions = additions.flatMap(exclusionsBy);
  const addsWhatLeft = exclusions.some(({ kept, excluded }) => kept.has(target.id) && !excluded.has(target.id));
  if (addsWhatLeft && additions.some(({ cells }) => cells.some(({ value }) => constantsOf(value)))) return 'tombstone';
  if (exclusions.some((a) => exclusions.some((b) => isReverse(a, b)))) return 'snapshot-diff';
  const [viewed] = target.writesNaming(target.table).flatMap((write) => viewPattern(target, write) ?? []);
  if (viewed) return viewed;
  if (additions.some((insert) => drainsStaging(target, insert))) return 'batch-insert';
  if (additions.some(({ write }) => watermarksOf(write).some(({ from }) => from === 'target'))) return 'watermark';
  return additions.some(takesUnmatchedRows) ? 'anti-join' : undefined;
}
