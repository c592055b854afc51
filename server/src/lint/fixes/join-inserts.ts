import type { TextEdit } from '../../base/edit';
import type { Expr } from '../../semantic/expr';
import type { Row } from '../../semantic/relation';
import { featuresOf } from '../../semantic/scripts/table-features';
import type { Write } from '../../semantic/write';
import { rowsSpelledOutBy } from '../../semantic/writes/values';
import { fixIn, ownTextOf } from '../fix-in';
import type { Fix } from '../rule';
import { textOf, withSemicolon } from './statement-edits';

interface OneRowInsert {
  readonly write: Write;
  readonly row: Row;
  /** What stands before the row. */
  readonly head: string;
}

/** Case and spacing count wherever they may be part of a name: `Rates` is not `rates` on BigQuery or MySQL. */
function comparable(head: string): string {
  const bare = head.replace(/^insert\s+into\s+/i, '').replace(/\s*\bvalues\s*$/i, '');
  return /["'`[]/.test(bare) ? bare : bare.replace(/\s*([(),])\s*/g, '$1');
}

/** Undefined where joining would lose a comment, or change what a row sees or how it conflicts. */
function joinable(write: Write): OneRowInsert | undefined {
  const [row] = rowsSpelledOutBy(write) ?? [];
  if (!row || row.end !== write.end || write.reads.length > 0 || write.effect !== 'append') return undefined;
  const written = ownTextOf(write.lowered.sql, write);
  const head = written?.slice(0, row.start - write.start);
  return head === undefined || /--|\/[*/]|#/.test(head) ? undefined : { write, row, head: comparable(head) };
}

/** Any comment keeps two inserts apart, since it may be where a migration or a notebook's cell ends. */
function follows(earlier: OneRowInsert, later: OneRowInsert): boolean {
  const { lowered, index, guard, start } = later.write;
  if (earlier.head !== later.head || earlier.row.cells.length !== later.row.cells.length) return false;
  if (earlier.write.lowered !== lowered || earlier.write.index + 1 !== index) return false;
  if (earlier.write.guard?.branch !== guard?.branch || earlier.write.guard?.arm !== guard?.arm) return false;
  return textOf(lowered.sql, { start: withSemicolon(lowered.sql, earlier.row).end, end: start }).trim() === '';
}

/** A number's type includes its scale: beside `1.25`, a `2` may reach a text column as `2.00`. */
function literalTypeOf(cell: Expr): string | undefined {
  if (cell.kind !== 'literal') return undefined;
  return cell.form === 'number' ? cell.value.replace(/^-?\d*/, 'number').replace(/\d/g, '0') : cell.form;
}

/** Some engines give each column of `VALUES` one type, so rows of mixed types may convert differently once joined. */
function hasUniformLiterals(rows: readonly Row[]): boolean {
  const types: string[] = [];
  return rows.every(({ cells }) =>
    cells.every((cell, column) => {
      const type = literalTypeOf(cell);
      return type === 'null' || (type !== undefined && (types[column] ??= type) === type);
    }),
  );
}

/** Each row may fall into a partition of its own, unless the table's DDL shows that it has none. */
function mostRowsPerInsert({ load, facts }: Write): number {
  const { maxRowsInValues = Infinity, maxPartitionsPerInsert = Infinity } = load.dialect.storage ?? {};
  // A Distributed table passes its rows on to others, which may have partitions.
  const isUnpartitioned = facts?.columns && facts.partitionedBy.length === 0 && facts.engine !== 'distributed';
  return isUnpartitioned ? maxRowsInValues : Math.min(maxRowsInValues, maxPartitionsPerInsert);
}

/** Joins each run of neighbouring inserts into one table. */
export function joinInserts(writes: readonly [Write, ...Write[]]): Fix[] {
  const [{ load, lowered, target, facts }] = writes;
  const { sql } = lowered;
  const checksReferencesFirst = sql.dialect.storage?.checksReferencesFirst;
  const mostRows = mostRowsPerInsert(writes[0]);
  const features = featuresOf(load.workspace, target);
  // A trigger may fire once for each statement, and a row may refer to the one before it.
  if (features.has('trigger') || (checksReferencesFirst && features.has('foreign key'))) return [];

  const inserts = writes.flatMap((write) => joinable(write) ?? []);
  const edits: TextEdit[] = [];
  let joined = 0;
  inserts.forEach((later, position) => {
    const earlier = inserts[position - 1];
    joined = earlier && joined < mostRows && follows(earlier, later) ? joined + 1 : 1;
    if (!earlier || joined === 1) return;
    edits.push(
      { start: earlier.row.end, end: withSemicolon(sql, earlier.row).end, text: ',' },
      { start: later.write.start, end: later.row.start, text: '  ' },
    );
  });
  const mayReferToItself = checksReferencesFirst && !facts?.columns;
  const safe = !mayReferToItself && hasUniformLiterals(inserts.map(({ row }) => row));
  return fixIn(sql, { title: 'Join them into one insert', safe }, edits);
}
