// Fixes that build a table's new rows under another name, and give up the old rows only after that has succeeded.
import { readOfDropped, type Reload } from '../../../../analysis/scripts/reloads';
import type { Step, TableStep, TableUse } from '../../../../semantic/scripts/step';
import { stepsByTable } from '../../../../semantic/scripts/steps';
import { lastPartOf, mayBeSameTable, tableFactsOf } from '../../../../semantic/scripts/table-facts';
import { featuresGivenBy, featuresOf } from '../../../../analysis/scripts/table-features';
import type { TextEdit } from '../../../../base/edit';
import type { TableFeature } from '../../../../dialects/dialect';
import type { ErrorGuard } from '../../../../dialects/idioms/idioms';
import { idiomsOf } from '../../../../dialects/idioms/of-dialect';
import {
  errorGuardOf,
  lines,
  renameStatement,
  swapSteps,
  type WrittenName,
} from '../../../../dialects/idioms/statements';
import type { Workspace } from '../../../../project/workspace';
import { dottedName } from '../../../../sql/names';
import { findAll } from '../../../../sql/walk';
import { fixIn, ownTextOf } from '../../../fix-in';
import type { Fix } from '../../../rule';
import { addingAfter, addingBefore, replacing, withSemicolon, writtenName } from './edits';
import { rollsBack, stepsInARow } from './steps-in-a-row';

/** Postgres cuts a name to 63 bytes without an error, and the table aside would then be the live one. */
const LONGEST_NAME = 63 - '__new'.length;

/** A reload whose statements a fix can rearrange. */
interface Rebuild {
  readonly name: WrittenName;
  /** Those after the one that clears the table. */
  readonly steps: readonly Step[];
  readonly last: Step;
  readonly guard: ErrorGuard;
}

/** Undefined where a client could go on from a failed load to the statement that gives up the old rows. */
function guardFor(clearing: TableStep, steps: readonly Step[]): ErrorGuard | undefined {
  const { dialect } = clearing.sql;
  // PL/SQL and its like take DDL only inside a string.
  if (clearing.inBlock && !dialect.syntax.transactSql) return undefined;
  const isInTransaction = clearing.transaction?.begin !== undefined || clearing.afterInterruption;
  if (dialect.afterError === 'stops') return isInTransaction ? undefined : errorGuardOf(dialect);
  if (dialect.afterError !== 'aborts-transaction' || !steps.every(rollsBack)) return undefined;
  const hasOwnTransaction = isInTransaction || clearing.transaction !== undefined;
  return hasOwnTransaction ? { open: idiomsOf(dialect).abortOnError ?? '', close: '' } : errorGuardOf(dialect);
}

function areAsideNamesFree(workspace: Workspace, { sql, target }: TableStep, steps: readonly Step[]): boolean {
  const isTaken = (key: string): boolean =>
    stepsByTable(sql).has(key) ||
    tableFactsOf(workspace, sql, key) !== undefined ||
    steps.some(({ reads }) => reads.some((read) => lastPartOf(read.key) === lastPartOf(key)));
  const fits = new TextEncoder().encode(lastPartOf(target.key)).length <= LONGEST_NAME;
  return fits && !isTaken(`${target.key}__new`) && !isTaken(`${target.key}__old`);
}

function rebuildOf(workspace: Workspace, reload: Reload): Rebuild | undefined {
  const [clearing, more] = reload.cleared;
  const { sql, statement, target } = clearing;
  const name = writtenName(sql, target.name);
  const steps = stepsInARow(reload)?.slice(1);
  const last = steps?.at(-1);
  const clearsOneTable = !('tables' in statement) || statement.tables.length === 1;
  if (more || !name || !steps || !last || !clearsOneTable || !sql.dialect.swap) return undefined;
  if (steps.some(({ effect }) => effect === 'unknown') || !areAsideNamesFree(workspace, clearing, steps))
    return undefined;
  const guard = guardFor(clearing, steps);
  return guard && { name, steps, last, guard };
}

/** Undefined where the steps may name the table in a way that an edit of its name would miss. */
function renamingTo(aside: string, { target }: TableStep, steps: readonly Step[]): TextEdit[] | undefined {
  const own = lastPartOf(target.key);
  const qualifiesColumn = ({ statement }: Step): boolean =>
    findAll(statement, 'column').some(({ parts }) => parts.at(-2)?.name.toLowerCase() === own);
  const uses = steps.flatMap((step) => [step.target ?? [], step.reads].flat());
  const namesakes = uses.filter(({ key }) => mayBeSameTable(key, target.key));
  const written = dottedName(target.name.parts);
  if (steps.some(qualifiesColumn) || namesakes.some(({ name }) => dottedName(name.parts) !== written)) return undefined;
  return namesakes.map(({ name: { start, end } }) => ({ start, end, text: aside }));
}

/** Whether the DDL in the workspace shows that a table made like this one has all that it has. */
function isCopiedWhole(workspace: Workspace, { sql, target }: TableStep): boolean {
  const omitted = sql.dialect.likeOmits;
  if (!omitted) return false;
  const features = featuresOf(workspace, target.key);
  // An engine that copies the whole definition needs no DDL to show what is in it.
  const needsDdl = omitted.some((feature) => feature !== 'view' && feature !== 'location');
  if (needsDdl && !tableFactsOf(workspace, sql, target.key)?.columns) return false;
  return !omitted.some((feature) => features.has(feature));
}

/** Turns truncate and reload into a load of a second table that is then swapped in. */
export function swapInPlaceOfTruncate(workspace: Workspace, reload: Reload): Fix[] {
  const [clearing] = reload.cleared;
  const { sql, statement, target } = clearing;
  const rebuild = clearing.effect === 'empty' ? rebuildOf(workspace, reload) : undefined;
  // A clause such as CASCADE or RETURNING does more than a swap would.
  const hasOptions = statement.kind === 'truncate' ? statement.end > target.name.end : hasOutput(clearing);
  if (!rebuild || hasOptions || !isCopiedWhole(workspace, clearing)) return [];
  const { name, steps, last, guard } = rebuild;
  const { aside, before, after } = swapSteps(sql.dialect, name, guard);
  const renames = renamingTo(aside, clearing, steps);
  if (!renames) return [];
  const caveat = sql.dialect.likeOmits?.includes('grant') ? ' (without its grants)' : '';
  return fixIn(sql, { title: `Build the table aside and swap it in${caveat}`, safe: false }, [
    replacing(sql, statement, before),
    ...renames,
    addingAfter(sql, last.statement, after),
  ]);
}

const hasOutput = ({ statement }: Step): boolean => 'returning' in statement && statement.returning.length > 0;

/** Two tables that exist together cannot share these. */
const UNSHAREABLE: ReadonlySet<TableFeature> = new Set(['location', 'named constraint', 'foreign key']);

/** Moves a drop to after the replacement is built. A replacement with the same name is built under another. */
export function dropAfterBuilding(workspace: Workspace, reload: Reload): Fix[] {
  const { cleared, recreated } = reload;
  const [drop] = cleared;
  const { sql, statement, target } = drop;
  const rebuild = drop.effect === 'drop' ? rebuildOf(workspace, reload) : undefined;
  const dropText = ownTextOf(sql, statement);
  if (!rebuild || !recreated || dropText === undefined) return [];
  const { name, steps, last, guard } = rebuild;
  if (steps.flatMap(featuresGivenBy).some((feature) => UNSHAREABLE.has(feature))) return [];
  const about = { title: 'Drop the table only once its replacement is built', safe: false };

  if (recreated.effect === 'rename') {
    const { start, end } = withSemicolon(sql, statement);
    const lineBreak = /^[ \t]*(?:\r?\n[ \t]*)?/.exec(sql.sql.slice(end, recreated.statement.start))?.[0] ?? '';
    return fixIn(sql, about, [
      guard.open ? replacing(sql, statement, guard.open) : { start, end: end + lineBreak.length, text: '' },
      addingBefore(sql, recreated.statement, `${dropText};`),
      ...(guard.close ? [addingAfter(sql, last.statement, guard.close)] : []),
    ]);
  }
  // Only the statement that first fills the table can mean the old rows. Any other read would now get them too.
  const namesTable = ({ key }: TableUse): boolean => mayBeSameTable(key, target.key);
  const readsOldRows = readOfDropped(reload);
  const mayReadNewRows = steps.some((step) => step !== readsOldRows && step.reads.some(namesTable));
  const writes = steps.flatMap((step) => (step.target && namesTable(step.target) ? step : []));
  const isOnlyFilled = writes.every((step) => step === recreated || step.effect === 'append');
  if (mayReadNewRows || !isOnlyFilled || writes.some((step) => step.target?.key !== target.key)) return [];
  const aside = name.qualifier + name.suffixed('__new');
  const rename = renameStatement(sql.dialect, name, '__new', '');
  return fixIn(sql, about, [
    replacing(sql, statement, lines(guard.open, idiomsOf(sql.dialect).dropIfExists(aside))),
    ...writes.flatMap((step) =>
      step.target ? { start: step.target.name.start, end: step.target.name.end, text: aside } : [],
    ),
    addingAfter(sql, last.statement, lines(`${dropText};`, rename, guard.close)),
  ]);
}
