import { rowsSpelledOutBy } from '../../../../analysis/scripts/inserted-rows';
import type { TableStep } from '../../../../semantic/scripts/step';
import { tableFactsOf } from '../../../../semantic/scripts/table-facts';
import { featuresOf } from '../../../../analysis/scripts/table-features';
import type { TextEdit } from '../../../../base/edit';
import type { Workspace } from '../../../../project/workspace';
import type { Expression, Row } from '../../../../sql/tree';
import { fixIn, ownTextOf } from '../../../fix-in';
import type { Fix } from '../../../rule';
import { textOf, withSemicolon } from './edits';

interface OneRowInsert {
  readonly step: TableStep;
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
function joinable(step: TableStep): OneRowInsert | undefined {
  const { sql, statement, reads } = step;
  const [row] = rowsSpelledOutBy(step) ?? [];
  if (!row || row.end !== statement.end || reads.length > 0 || step.effect !== 'append') return undefined;
  const written = ownTextOf(sql, statement);
  const head = written?.slice(0, row.start - statement.start);
  return head === undefined || /--|\/[*/]|#/.test(head) ? undefined : { step, row, head: comparable(head) };
}

/** Any comment keeps two inserts apart, since it may be where a migration or a notebook's cell ends. */
function follows(earlier: OneRowInsert, later: OneRowInsert): boolean {
  const { sql } = later.step;
  if (earlier.step.sql !== sql || earlier.head !== later.head || earlier.row.items.length !== later.row.items.length)
    return false;
  if (earlier.step.index + 1 !== later.step.index || earlier.step.guard !== later.step.guard) return false;
  return textOf(sql, { start: withSemicolon(sql, earlier.row).end, end: later.step.statement.start }).trim() === '';
}

/** A number's type includes its scale: beside `1.25`, a `2` may reach a text column as `2.00`. */
function literalTypeOf(item: Expression): string | undefined {
  const isNegative = item.kind === 'operation' && item.operator === '-' && item.operands.length === 1;
  const value = isNegative ? item.operands[0] : item;
  if (value?.kind !== 'literal') return undefined;
  return value.type === 'number' ? value.value.replace(/^\d*/, 'number').replace(/\d/g, '0') : value.type;
}

/** Some engines give each column of `VALUES` one type, so rows of mixed types may convert differently once joined. */
function hasUniformLiterals(rows: readonly Row[]): boolean {
  const types: string[] = [];
  return rows.every(({ items }) =>
    items.every((item, column) => {
      const type = literalTypeOf(item);
      return type === 'null' || (type !== undefined && (types[column] ??= type) === type);
    }),
  );
}

/** Joins each run of neighbouring inserts into one table. */
export function joinInserts(workspace: Workspace, steps: readonly [TableStep, ...TableStep[]]): Fix[] {
  const { sql, target } = steps[0];
  const { maxRowsInValues = Infinity, checksReferencesFirst } = sql.dialect.storage ?? {};
  const features = featuresOf(workspace, target.key);
  // A trigger may fire once for each statement, and a row may refer to the one before it.
  if (features.has('trigger') || (checksReferencesFirst && features.has('foreign key'))) return [];

  const inserts = steps.flatMap((step) => joinable(step) ?? []);
  const edits: TextEdit[] = [];
  let joined = 0;
  inserts.forEach((later, position) => {
    const earlier = inserts[position - 1];
    joined = earlier && joined < maxRowsInValues && follows(earlier, later) ? joined + 1 : 1;
    if (!earlier || joined === 1) return;
    edits.push(
      { start: earlier.row.end, end: withSemicolon(sql, earlier.row).end, text: ',' },
      { start: later.step.statement.start, end: later.row.start, text: '  ' },
    );
  });
  const mayReferToItself = checksReferencesFirst && !tableFactsOf(workspace, sql, target.key)?.columns;
  const safe = !mayReferToItself && hasUniformLiterals(inserts.map(({ row }) => row));
  return fixIn(sql, { title: 'Join them into one insert', safe }, edits);
}
