import { rowsSpelledOutBy } from '../../../../analysis/scripts/inserted-rows';
import type { TableStep } from '../../../../semantic/scripts/step';
import type { TextEdit } from '../../../../base/edit';
import { gapEnd } from '../../../../sql/lexemes';
import type { Row } from '../../../../sql/tree';
import type { Fix } from '../../../rule';
import { fixOf, textOf, withSemicolon } from './edits';

interface OneRowInsert {
  readonly step: TableStep;
  readonly row: Row;
  /** What stands before the row, without regard to case and spacing. */
  readonly head: string;
}

/** Undefined where joining would lose a comment, or change what a row sees or how it conflicts. */
function joinable(step: TableStep): OneRowInsert | undefined {
  const { sql, statement, reads } = step;
  const [row] = rowsSpelledOutBy(step) ?? [];
  if (!row || row.end !== statement.end || reads.length > 0 || step.effect !== 'append') return undefined;
  const head = textOf(sql, { start: statement.start, end: row.start });
  if (/--|\/[*/]|#/.test(head)) return undefined;
  const isCaseBlind = sql.dialect.syntax.nameCase !== 'exact' && !head.includes('"');
  const squeezed = head.replace(/\s+/g, '');
  return { step, row, head: isCaseBlind ? squeezed.toLowerCase() : squeezed.replace(/^insertinto|values$/gi, '') };
}

function follows(earlier: OneRowInsert, later: OneRowInsert): boolean {
  const { sql } = later.step;
  if (earlier.step.sql !== sql || earlier.head !== later.head || earlier.row.items.length !== later.row.items.length)
    return false;
  if (earlier.step.index + 1 !== later.step.index || earlier.step.guard !== later.step.guard) return false;
  return gapEnd(sql.sql, withSemicolon(sql, earlier.row).end, sql.dialect.syntax) === later.step.statement.start;
}

/** Some engines give each column of `VALUES` one type, so rows of mixed types may convert differently once joined. */
function hasUniformLiterals(rows: readonly Row[]): boolean {
  const types: string[] = [];
  return rows.every(({ items }) =>
    items.every((item, column) => {
      const value = item.kind === 'operation' && item.operator === '-' ? item.operands[0] : item;
      return value?.kind === 'literal' && (value.type === 'null' || (types[column] ??= value.type) === value.type);
    }),
  );
}

/** Joins each run of neighbouring inserts. Comments between them stay where they are. */
export function joinInserts(steps: readonly [TableStep, ...TableStep[]]): Fix[] {
  const { sql } = steps[0];
  const limit = sql.dialect.storage?.maxRowsInValues ?? Infinity;
  const inserts = steps.flatMap((step) => joinable(step) ?? []);
  const edits: TextEdit[] = [];
  let joined = 0;
  inserts.forEach((later, position) => {
    const earlier = inserts[position - 1];
    joined = earlier && joined < limit && follows(earlier, later) ? joined + 1 : 1;
    if (!earlier || joined === 1) return;
    edits.push(
      { start: earlier.row.end, end: withSemicolon(sql, earlier.row).end, text: ',' },
      { start: later.step.statement.start, end: later.row.start, text: '  ' },
    );
  });
  return fixOf(
    sql,
    { title: 'Join them into one insert', safe: hasUniformLiterals(inserts.map(({ row }) => row)) },
    edits,
  );
}
