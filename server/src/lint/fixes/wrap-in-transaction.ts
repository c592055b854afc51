import type { Reload } from '../../analysis/scripts/reloads';
import { beginStatement, commitStatement } from '../../dialects/idioms/statements';
import { fixIn } from '../fix-in';
import type { Fix } from '../rule';
import { addingAfter, addingBefore } from './statement-edits';
import { rollsBack, statementsInARow } from './statements-in-a-row';

/** Never safe, since whatever runs the script may have opened a transaction that the new COMMIT would end. */
export function wrapInTransaction(reload: Reload): Fix[] {
  const [clearing] = reload.cleared;
  const { sql } = clearing.lowered;
  const row = statementsInARow(reload);
  const last = row?.at(-1);
  const begin = beginStatement(sql.dialect);
  if (!begin || !last || !row?.every((each) => rollsBack(each) && !each.transaction && !each.afterInterruption))
    return [];
  return fixIn(sql, { title: 'Wrap them in a transaction', safe: false }, [
    addingBefore(sql, clearing, begin),
    addingAfter(sql, last, commitStatement(sql.dialect)),
  ]);
}
