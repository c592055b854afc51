// The slowly changing dimensions. Each adds new keys, and differs in what it does to a row that has changed.
import { grouped } from '../../base/grouped';
import { formOf } from '../columns/form';
import { formOfCell, outcomesOf, storedKey } from './cells';
import type { Load } from './load';
import type { PatternId } from './pattern';
import type { Write } from './writes';

const changesSeenBy = ({ rows, id }: Write): Set<string> => rows.compared(id, '<>');

const sets = (write: Write, key: string | undefined): boolean => write.cells.some((cell) => cell.key === key);

/** Only supporting evidence, for an update that does not itself compare the versions. */
const END_OF_VERSION = /current|valid|effective|expir|(^|_)end(_|$)/i;

/** It picks rows by a flag or an open end, and sets that same column, but none of the attributes. */
function closesVersion(update: Write): boolean {
  const { rows, id, cells } = update;
  const testedForNull = rows.nodes.flatMap((node) =>
    node.kind === 'operation' && node.operator === 'is null' ? node.operands : [],
  );
  const testedForValue = rows.comparisons
    .filter(({ operator, right }) => operator === '=' && rows.linksOf(right).length === 0)
    .map(({ left }) => left);
  const flags = rows.nodes.flatMap((node) =>
    node.kind === 'operation' && node.operator === 'and' ? node.operands : [],
  );
  const picksOpenRow = [...testedForNull, ...testedForValue, ...flags].some(
    (tested) => tested.kind === 'column' && sets(update, storedKey(rows.names, formOf(rows.names, tested), id)),
  );
  const changes = [...changesSeenBy(update)];
  if (!picksOpenRow || update.unmatched || changes.some((key) => sets(update, key))) return false;
  return changes.length > 0 || cells.every(({ key }) => END_OF_VERSION.test(key) || /updated/i.test(key));
}

/** It copies a stored column into another, and the first is overwritten too. */
function shiftsValue(update: Write, updates: readonly Write[]): boolean {
  return update.cells.some(({ key, value }) => {
    const outcomes = value.kind === 'selected' ? outcomesOf(update.rows.names, value.expression) : [];
    const copied = outcomes.map((form) => storedKey(update.rows.names, form, update.id));
    return copied.some((from) => from !== key && updates.some((each) => sets(each, from)));
  });
}

/** The groups of columns that an insert fills from one and the same column of its source. */
function twinsIn(insert: Write): string[][] {
  const copies = insert.cells.filter((cell) => formOfCell(insert, cell).kind === 'column');
  const groups = [...grouped(copies, (cell) => formOfCell(insert, cell).key).values()];
  return groups.filter((cells) => cells.length > 1).map((cells) => cells.map(({ key }) => key));
}

/** Another table is given the stored rows that are about to change. */
const keepsHistoryAside = (load: Load): boolean =>
  load
    .writesNaming(load.id)
    .some(
      (write) =>
        write.action === 'insert' &&
        load.loadOf(write.id)?.that('empty', 'drop').length === 0 &&
        write.rows.compared(load.id, '<>').size > 0,
    );

export function dimensionPattern(load: Load): PatternId | undefined {
  const inserts = load.that('insert');
  const updates = load.that('update');
  if (inserts.length === 0 || updates.length === 0) return undefined;
  const compared = new Set(updates.flatMap((update) => [...changesSeenBy(update)]));
  const isUpdated = (key: string) => updates.some((update) => sets(update, key));
  const twins = inserts.flatMap(twinsIn).filter((keys) => keys.some((key) => compared.has(key)));

  if (updates.some(closesVersion)) return twins.some((keys) => keys.some(isUpdated)) ? 'scd6' : 'scd2';
  if (updates.some((update) => shiftsValue(update, updates))) return 'scd3';
  if (keepsHistoryAside(load)) return 'scd4';
  if (twins.some((keys) => keys.some(isUpdated) && !keys.every(isUpdated))) return 'scd0';
  return [...compared].some(isUpdated) ? 'scd1' : undefined;
}
