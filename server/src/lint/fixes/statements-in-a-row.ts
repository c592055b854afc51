import type { Reload } from '../../analysis/scripts/reloads';
import { isBlank } from '../../semantic/sql-text';
import { hasKnownEnd } from '../../semantic/writes/statement-text';
import type { Operation } from '../../semantic/write';
import { dividesSections } from '../tool-markers';
import { textOf, withSemicolon } from './statement-edits';

/** With no `GO`, client command, `COMMIT` or marker of a new section between them. */
function areNeighbours(earlier: Operation, later: Operation): boolean {
  if (earlier.statement === later.statement) return true;
  const { sql } = earlier.lowered;
  const gap = { start: withSemicolon(sql, earlier).end, end: later.start };
  return isBlank(sql, gap) && !dividesSections(textOf(sql, gap));
}

/** The statements of a reload and all between them, if a client sends them one after another and no branch holds any. */
export function statementsInARow({ cleared: [first], filledBy, recreated }: Reload): readonly Operation[] | undefined {
  const last = Math.max(filledBy.at(-1)?.index ?? 0, recreated?.index ?? 0);
  const row: Operation[] = [];
  for (let index = first.index; index <= last; index++) {
    const next = first.load.operations[index];
    if (!next || next.guard || !hasKnownEnd(next) || !areNeighbours(row.at(-1) ?? next, next)) return undefined;
    if (next.afterInterruption !== first.afterInterruption) return undefined;
    row.push(next);
  }
  return row;
}

/** Whether a rollback undoes it. */
export function rollsBack({ statement, effect, load }: Operation): boolean {
  const { truncate, ddl } = load.dialect.transactions ?? {};
  switch (statement?.kind) {
    case 'truncate':
      return truncate === 'rolls-back';
    case 'create':
    case 'drop':
    case 'alter':
    case 'rename':
      return ddl === 'rolls-back';
    default:
      return effect !== 'unknown' && statement?.kind !== 'command';
  }
}
