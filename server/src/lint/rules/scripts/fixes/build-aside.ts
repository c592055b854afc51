import type { Reload } from '../../../../analysis/scripts/reloads';
import type { Step, TableStep } from '../../../../semantic/scripts/step';
import type { TextEdit } from '../../../../base/edit';
import { idiomsOf } from '../../../../dialects/idioms/of-dialect';
import { renameStatement, swapSteps } from '../../../../dialects/idioms/statements';
import { findAll } from '../../../../sql/walk';
import type { Fix } from '../../../rule';
import { addingAfter, addingBefore, fixOf, replacing, textOf, withSemicolon, writtenName } from './edits';
import { stepsInARow } from './wrap-in-transaction';

const clearsOneTable = ({ statement }: TableStep): boolean => !('tables' in statement) || statement.tables.length === 1;

const isInTransaction = ({ transaction, afterInterruption }: Step): boolean =>
  transaction?.begin !== undefined || afterInterruption;

/** PL/SQL and its like take DDL only inside a string, and on some engines it would end the transaction. */
function allowsDdl(step: Step): boolean {
  const { syntax, transactions } = step.sql.dialect;
  return (
    (!step.inBlock || syntax.transactSql === true) && (!isInTransaction(step) || transactions?.ddl === 'rolls-back')
  );
}

/** Undefined where a column is qualified by the table's name, or unknown code may use it. */
function renamingTo(
  aside: string,
  { target }: TableStep,
  steps: readonly Step[],
  withReads: boolean,
): TextEdit[] | undefined {
  const own = target.name.parts.at(-1)?.name.toLowerCase();
  const qualifiesColumn = ({ statement }: Step): boolean =>
    findAll(statement, 'column').some(({ parts }) => parts.at(-2)?.name.toLowerCase() === own);
  if (steps.some((step) => step.effect === 'unknown' || (withReads && qualifiesColumn(step)))) return undefined;
  const uses = steps.flatMap((step) => [step.target ?? [], withReads ? step.reads : []].flat());
  return uses.filter(({ key }) => key === target.key).map(({ name: { start, end } }) => ({ start, end, text: aside }));
}

/** Turns truncate and reload into a load of a second table that is then swapped in. */
export function swapInPlaceOfTruncate(reload: Reload): Fix[] {
  const [clearing, more] = reload.cleared;
  const { sql, statement, target } = clearing;
  const name = writtenName(sql, target.name);
  const steps = stepsInARow(reload)?.slice(1);
  const last = steps?.at(-1);
  if (
    clearing.effect !== 'empty' ||
    more ||
    !name ||
    !steps ||
    !last ||
    !sql.dialect.swap ||
    !clearsOneTable(clearing) ||
    !allowsDdl(clearing)
  )
    return [];
  // Inside the script's own transaction, the swap needs none.
  const dialect = isInTransaction(clearing) ? { ...sql.dialect, transactions: {} } : sql.dialect;
  const { aside, before, after } = swapSteps(dialect, name);
  const renames = renamingTo(aside, clearing, steps, true);
  if (!renames) return [];
  return fixOf(sql, { title: 'Build the table aside and swap it in', safe: false }, [
    replacing(sql, statement, before),
    ...renames,
    addingAfter(sql, last.statement, after),
  ]);
}

/** Moves a drop to after the replacement is built. A replacement with the same name is built under another. */
export function dropAfterBuilding(reload: Reload): Fix[] {
  const {
    cleared: [drop, more],
    recreated,
  } = reload;
  const { sql, statement, target } = drop;
  const name = writtenName(sql, target.name);
  const steps = stepsInARow(reload)?.slice(1);
  const last = steps?.at(-1);
  if (
    drop.effect !== 'drop' ||
    more ||
    !recreated ||
    !name ||
    !steps ||
    !last ||
    !clearsOneTable(drop) ||
    !allowsDdl(drop)
  )
    return [];
  const dropText = `${textOf(sql, statement)};`;
  const about = { title: 'Drop the table only once its replacement is built', safe: false };
  if (recreated.effect === 'rename') {
    const { start, end } = withSemicolon(sql, statement);
    const lineBreak = /^[ \t]*(?:\r?\n[ \t]*)?/.exec(sql.sql.slice(end, recreated.statement.start))?.[0] ?? '';
    return fixOf(sql, about, [
      { start, end: end + lineBreak.length, text: '' },
      addingBefore(sql, recreated.statement, dropText),
    ]);
  }
  const aside = name.qualifier + name.suffixed('__new');
  const renames = renamingTo(aside, drop, steps, false);
  // Later inserts may read what the first ones wrote, and the names of indexes would clash with the old table's.
  const isPlain =
    reload.filledBy.slice(1).every(({ reads }) => reads.every(({ key }) => key !== target.key)) &&
    steps.every(({ effect }) => effect !== 'alter');
  if (!renames || !isPlain || !sql.dialect.swap) return [];
  return fixOf(sql, about, [
    replacing(sql, statement, idiomsOf(sql.dialect).dropIfExists(aside)),
    ...renames,
    addingAfter(sql, last.statement, `${dropText}\n${renameStatement(sql.dialect, name, '__new', '')}`),
  ]);
}
