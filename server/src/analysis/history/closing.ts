// An update that ends the versions of a key, and does not keep to the one that is open.
import { isNo, isYes, type Literal } from '../../semantic/expr';
import { upstreamOf } from '../../semantic/follow';
import { writesTo } from '../../semantic/load';
import { mayBeSameTable } from '../../semantic/table';
import { isTemporal } from '../../semantic/types/type';
import type { Write } from '../../semantic/write';
import { enforcedKeysOf, includesKey } from '../keys/declared-keys';
import { picksRows } from '../keys/ranks';
import { changesSeenBy } from '../patterns/dimensions';
import { comparisonsBy, rowChangesOf, storedKey, type Cell, type RowChange } from '../patterns/row-changes';
import { keysCompared } from '../patterns/values';
import { conditionsAmong } from '../predicates/conditions';
import { flowInto, scansAmong, targetReadsOf } from '../predicates/flow';
import { timeValueOf } from '../time/time-value-of';
import { constantOf, isEndOfTime } from './version-marks';

export interface UnguardedClosing {
  readonly update: RowChange;
  readonly end: Cell;
  /** A column that the update sets, and the constant that it has in a new version. */
  readonly openMark: { readonly cell: Cell; readonly constant: Literal; readonly insert: Write } | undefined;
}

const cellOf = ({ cells }: RowChange, key: string): Cell | undefined => cells.find((cell) => cell.key === key);

function literalSetBy(change: RowChange, key: string): Literal | undefined {
  const cell = cellOf(change, key);
  return cell && constantOf(change.write, cell.value);
}

/** By a second look at the table, a rank, a key of the table, or a list that an earlier statement made from the table. */
function mayPickOneVersion(update: RowChange, insert: RowChange): boolean {
  const { write, relations } = update;
  const { target, load } = write;
  const scans = scansAmong(relations);
  const [ownScan, another] = scans.filter(({ table }) => mayBeSameTable(table, target));
  const ranksStoredRows = relations.some(
    (relation) => (picksRows(relation) || relation.kind === 'aggregate') && ownScan && flowInto(relation).has(ownScan),
  );
  if (another ?? ranksStoredRows) return true;
  if (ownScan && write.statement?.kind === 'merge' && targetReadsOf(write).length > 0) return true;
  const isMadeFromTarget = ({ reads }: Write): boolean => reads.some(({ table }) => mayBeSameTable(table, target));
  if (scans.some((scan) => scan !== ownScan && writesTo(load, scan.table).some(isMadeFromTarget))) return true;

  const matched = [...keysCompared(comparisonsBy(update), '=', target)];
  const isOfEachVersion = (key: string): boolean => {
    const value = cellOf(insert, key)?.value;
    return !value || isTemporal(value.type) || timeValueOf(insert.write.lowered, value).base !== 'row';
  };
  return matched.length === 0 || matched.some(isOfEachVersion) || includesKey(matched, enforcedKeysOf(write, target));
}

function closingBy(update: RowChange, insert: RowChange): UnguardedClosing | undefined {
  const { write, cells, relations, conditions } = update;
  const opened = (cell: Cell, isOpen: (constant: Literal) => boolean) => {
    const constant = literalSetBy(insert, cell.key);
    return constant && isOpen(constant) ? { cell, constant, insert: insert.write } : undefined;
  };
  const lowersFlag = ({ key }: Cell): boolean => isNo(literalSetBy(update, key)?.value ?? '');
  const [flag] = cells.filter(lowersFlag).flatMap((cell) => opened(cell, ({ value }) => isYes(value)) ?? []);
  const varies = ({ value }: Cell): boolean => timeValueOf(write.lowered, value).base !== 'constant';
  const openEnd = cells.flatMap((cell) => opened(cell, isEndOfTime) ?? []).find(({ cell }) => varies(cell));
  const end = openEnd?.cell ?? (flag && cells.find((cell) => !cellOf(insert, cell.key) && varies(cell)));
  if (!end) return undefined;
  const compared = changesSeenBy(update);
  const isClosing = compared.length > 0 ? !compared.some((key) => cellOf(update, key)) : flag && openEnd;
  if (!isClosing) return undefined;

  const tests = [...conditions, ...conditionsAmong(relations).map(({ expr }) => expr)];
  const marks = new Set(
    [...cells, ...insert.cells.filter(({ key }) => literalSetBy(insert, key))].map(({ key }) => key),
  );
  const looksAtMark = [...upstreamOf([...tests, end.value])].some((value) =>
    marks.has(storedKey(value, write.target) ?? ''),
  );
  return looksAtMark || mayPickOneVersion(update, insert) ? undefined : { update, end, openMark: openEnd ?? flag };
}

export function unguardedClosingOf(write: Write): UnguardedClosing | undefined {
  if (write.model && targetReadsOf(write).length === 0) return undefined;
  const updates = rowChangesOf(write).filter(({ verb, isForUnmatched }) => verb === 'update' && !isForUnmatched);
  const comparesRows = updates.some((update) => comparisonsBy(update).length > 0);
  const insert = comparesRows ? lastInsertInto(write) : undefined;
  return insert && updates.flatMap((update) => closingBy(update, insert) ?? [])[0];
}

function lastInsertInto({ load, target }: Write): RowChange | undefined {
  const adding = writesTo(load, target).findLast(({ effect }) => effect !== 'update' && effect !== 'delete');
  return adding && rowChangesOf(adding).findLast(({ verb }) => verb === 'insert');
}
