// What a load keeps on purpose although its source no longer has it: marked rows, versions, and first or earlier values.
import type { Script } from '../../project/handles';
import { definitionOf } from '../../semantic/follow';
import type { Table } from '../../semantic/table';
import { findIn } from '../../semantic/walk';
import type { Write } from '../../semantic/write';
import { linkId } from '../lineage/links';
import { shiftedKeysOf, twinsIn } from '../patterns/dimensions';
import { patternsOfScript } from '../patterns/of-script';
import type { PatternId } from '../patterns/pattern';
import { rowChangesOf, storedKey, takesUnmatchedRows, type Cell, type RowChange } from '../patterns/row-changes';
import { constantsOf, linksOf, readsNoColumn } from '../patterns/values';
import { comparisonsOf } from '../predicates/comparisons';

/** What a soft delete writes to a row, by the keys of the columns. Undefined stands for any value, such as a time. */
export type DeletionMark = ReadonlyMap<string, string | undefined>;

function onlyConstantOf({ value }: Cell): string | undefined {
  const [only, other] = constantsOf(value) ?? [];
  return other === undefined ? only : undefined;
}

const setsNull = ({ value }: Cell): boolean => {
  const definition = definitionOf(value);
  return definition.kind === 'literal' && definition.form === 'null';
};

/** It is for the rows that the source lacks, or sets a flag on those that the source tells of, as a change log does. */
function marksRows(update: RowChange): boolean {
  if (takesUnmatchedRows(update)) return true;
  const { target, reads } = update.write;
  const isToldBySource = reads.some(({ table }) => table.name !== target.name);
  const attributes = update.cells.filter(({ value }) => !readsNoColumn(value));
  // The time of the change may be copied along with the flag.
  return isToldBySource && attributes.length <= 1 && update.cells.some((cell) => onlyConstantOf(cell) !== undefined);
}

/** `writes` are all those on one table. */
export function deletionMarksOf(writes: readonly Write[]): DeletionMark[] {
  const changes = writes.flatMap(rowChangesOf);
  const inserted = changes.filter(({ verb }) => verb === 'insert').flatMap(({ cells }) => cells);
  const isOfEveryRow = (cell: Cell): boolean =>
    inserted.some(
      (other) => other.key === cell.key && !setsNull(other) && onlyConstantOf(other) === onlyConstantOf(cell),
    );
  return changes
    .filter((change) => change.verb === 'update' && marksRows(change))
    .map(({ cells }) => cells.filter((cell) => !setsNull(cell) && !isOfEveryRow(cell)))
    .filter((cells) => cells.length > 0)
    .map((cells) => new Map(cells.map((cell) => [cell.key, onlyConstantOf(cell)])));
}

/** The keys of the columns that hold the first value of an attribute, as in type 0, or its previous one, as in type 3. */
export function rememberedKeysOf(writes: readonly Write[]): string[] {
  const changes = writes.flatMap(rowChangesOf);
  const updates = changes.filter(({ verb }) => verb === 'update');
  const overwritten = new Set(
    updates.flatMap(({ cells, write }) => cells.filter((cell) => !readsItself(cell, write)).map(({ key }) => key)),
  );
  const firsts = changes
    .filter(({ verb }) => verb === 'insert')
    .flatMap(twinsIn)
    .filter((keys) => keys.some((key) => overwritten.has(key)))
    .flatMap((keys) => keys.filter((key) => !overwritten.has(key)));
  return [...firsts, ...updates.flatMap((update) => shiftedKeysOf(update, overwritten))];
}

/** As `coalesce(stored.first_plan, new.plan)` does. The row that could not be inserted is a scan of the table too. */
function readsItself({ key, value }: Cell, { target, statement }: Write): boolean {
  const excluded = statement?.kind === 'insert' ? statement.conflict?.excluded : undefined;
  if (value.kind !== 'computed' || value.expr.kind !== 'call' || value.expr.name === 'values') return false;
  const keepsStored = ['coalesce', 'least'].includes(value.expr.name);
  const operands = value.expr.name === 'coalesce' ? value.expr.args.slice(0, 1) : value.expr.args;
  const columns = operands.flatMap((operand) => findIn(operand, 'column'));
  return keepsStored && columns.some((column) => column.source !== excluded && storedKey(column, target) === key);
}

const OF_VERSIONS: readonly PatternId[] = ['tombstone', 'snapshot-diff', 'versions-view', 'versions-materialized'];

export const appendsVersionsTo = (script: Script, { name }: Table): boolean =>
  patternsOfScript(script).some(({ table, pattern }) => table === name && OF_VERSIONS.includes(pattern.id));

/** The keys of the columns that say which kind of change made a version, by a constant for each kind. */
export const operationKeysOf = (writes: readonly Write[]): string[] =>
  writes
    .flatMap(({ written }) => written.list)
    .filter((column) => new Set(constantsOf(column)).size > 2)
    .map(({ key }) => key);

/** The keys of the columns by which it matches its source's rows with those that it has seen before. */
export function matchedKeysOf(write: Write): string[] {
  const matches = comparisonsOf(write).filter(({ operator, right }) => operator === '=' && linksOf(right).length > 0);
  const matched = new Set(matches.flatMap(({ left }) => linksOf(left)).map(linkId));
  return write.written.list
    .filter((column) => linksOf(column).some((link) => matched.has(linkId(link))))
    .map(({ key }) => key);
}
