import type { Reload } from '../../../../analysis/scripts/reloads';
import type { Step } from '../../../../semantic/scripts/step';
import { stepsOf } from '../../../../semantic/scripts/steps';
import { overlaps } from '../../../../base/source-file';
import { gapEnd } from '../../../../sql/lexemes';
import { dividesSections } from '../../../tool-markers';
import { textOf, withSemicolon } from './edits';

/** False where rows may follow it in the file, as after `COPY … FROM stdin`, or where we could not read all of it. */
export function hasKnownEnd({ sql, statement }: Step): boolean {
  if (statement.kind === 'insert' && !statement.query) return false;
  if (statement.kind === 'copy' && /\bstdin\b/i.test(textOf(sql, statement))) return false;
  return !sql.tree.opaque.some((piece) => overlaps(piece, statement));
}

/** With no `GO`, client command, `COMMIT` or marker of a new section between them. */
function areNeighbours({ sql, statement: earlier }: Step, { statement: later }: Step): boolean {
  if (earlier === later) return true;
  const gap = { start: withSemicolon(sql, earlier).end, end: later.start };
  return gapEnd(sql.sql, gap.start, sql.dialect.syntax) === gap.end && !dividesSections(textOf(sql, gap));
}

/** The steps of a reload and all between them, if a client sends them one after another and no branch holds any. */
export function stepsInARow({ cleared: [first], filledBy, recreated }: Reload): readonly Step[] | undefined {
  const last = Math.max(filledBy.at(-1)?.index ?? 0, recreated?.index ?? 0);
  const steps: Step[] = [];
  for (let index = first.index; index <= last; index++) {
    const step = stepsOf(first.sql)[index];
    if (!step || step.guard || !hasKnownEnd(step) || !areNeighbours(steps.at(-1) ?? step, step)) return undefined;
    if (step.afterInterruption !== first.afterInterruption) return undefined;
    steps.push(step);
  }
  return steps;
}

/** Whether a rollback undoes it. */
export function rollsBack({ statement, effect, sql }: Step): boolean {
  const { truncate, ddl } = sql.dialect.transactions ?? {};
  if (statement.kind === 'truncate') return truncate === 'rolls-back';
  if (['create', 'drop', 'alter', 'rename'].includes(statement.kind)) return ddl === 'rolls-back';
  return effect !== 'unknown' && statement.kind !== 'command';
}
