// The steps that put right a table which scripts load.
import { nameList } from '../../../base/word-list';
import { idiomsOf } from '../../../dialects/idioms/of-dialect';
import { guardedStatements } from '../../../dialects/idioms/statements';
import type { Script } from '../../../project/handles';
import type { ColumnName } from '../../../semantic/column';
import { loadOfScript } from '../../../semantic/load';
import { isTable, tableGraphOf, type ScriptTable } from '../../lineage/table-graph';
import type { Vertex } from '../../lineage/vertex';
import { movingBoundsOf } from '../../predicates/row-bounds';
import type { ContentChange } from '../content/difference';
import { givesContent, graphKeyOfWrite } from '../content/script-change';
import { editAt } from '../edit';
import type { Affected } from './impact';
import { appendsAgain, hasNullWatermark, looksUpTarget } from './own-rows';
import { backupStatement } from './safekeeping';
import { sqlStep, waitStep, type Schedule, type ScheduleEntry, type SqlStep } from './schedule';
import {
  formerTableOf,
  isRebuiltByScripts,
  loadersOf,
  writesInto,
  writtenTableOf,
  type WrittenTable,
} from './script-tables';
import { namesOf, sortedColumns, TableAlteration } from './table-alteration';

function declaredColumnOf(table: ScriptTable | undefined, { name }: ColumnName) {
  const declared = (table ? writesInto(table) : []).flatMap(({ write }) => write.facts?.columns ?? []);
  return declared.find((column) => column.name.toLowerCase() === name.toLowerCase());
}

/** By the table's DDL, or else by the value that a statement gives it. */
function typeOf(table: ScriptTable, column: ColumnName): string | undefined {
  const inferred = writesInto(table).flatMap(({ write }) => write.written.listed(column.key)?.type?.name ?? []);
  return declaredColumnOf(table, column)?.type ?? inferred[0];
}

/** A column that is no longer filled stays, with its values. */
function alterationOf(table: ScriptTable, written: WrittenTable, { columns }: ContentChange): TableAlteration {
  const alteration = new TableAlteration(written.text, written.dialect);
  const { renamed, added, retyped } = sortedColumns(columns);
  const reshaped = [...renamed.map(({ to }) => to), ...added, ...retyped];
  if (reshaped.length === 0) return alteration;
  const altering = writesInto(table).find(
    ({ script, write }) => write.effect === 'alter' && editAt(script.workspace, script.path),
  );
  if (altering) {
    alteration.notes.push(`An edited script alters the table. See that it does so for ${namesOf(reshaped)}.`);
    return alteration;
  }
  const isMissing = (column: ColumnName): boolean => !declaredColumnOf(formerTableOf(table), column);
  for (const rename of renamed) {
    if (!isMissing(rename.to)) continue;
    const keepsOldColumn = declaredColumnOf(table, rename.from) !== undefined;
    if (keepsOldColumn) alteration.add(rename.to, typeOf(table, rename.to));
    else alteration.rename(rename);
  }
  for (const column of added.filter(isMissing)) alteration.add(column, typeOf(table, column));
  for (const column of retyped) alteration.retype(column, typeOf(table, column));
  if (retyped.length > 0 && written.dialect.dropTakesViews)
    alteration.notes.push(`Drop any view that reads ${namesOf(retyped)} first, and make it again afterwards.`);
  return alteration;
}

function fittingOf(table: ScriptTable, written: WrittenTable, change: ContentChange): SqlStep {
  const { statements, notes } = alterationOf(table, written, change);
  const { added, changed } = sortedColumns(change.columns);
  if (changed.length > 0) notes.push(`Stored rows keep their old ${namesOf(changed)}, unless you update them.`);
  if (added.length > 0) notes.push(`Stored rows have no ${namesOf(added)}, unless you update them.`);
  if (change.rows) notes.push('The stored rows stay as the old logic chose them.');
  return sqlStep(`Fit ${table.name} to its new logic`, guardedStatements(written.dialect, statements), notes);
}

/** No file says whether the source still has all that was loaded, so the rows are copied first. */
function emptyingOf(table: ScriptTable, written: WrittenTable, change: ContentChange): SqlStep {
  const { name, text, dialect } = written;
  const backup = backupStatement(dialect, name);
  const isFilledOnCreation = writesInto(table).some(
    ({ write: { effect, statement } }) => effect === 'build' && statement?.kind === 'create' && statement.ifNotExists,
  );
  if (isFilledOnCreation) {
    const drop = idiomsOf(dialect).dropIfExists(text);
    return sqlStep(
      `Copy and drop ${table.name}, which is filled on creation`,
      guardedStatements(dialect, [backup, drop]),
    );
  }
  const { statements, notes } = alterationOf(table, written, change);
  const sql = guardedStatements(dialect, [backup, idiomsOf(dialect).truncate(text), ...statements]);
  return sqlStep(`Copy and empty ${table.name}`, sql, notes);
}

function notesOnReload(table: ScriptTable, loader: Script): string[] {
  const writes = writesInto(table).flatMap(({ script, write }) =>
    script === loader && givesContent(write) ? write : [],
  );
  const bounds = writes.flatMap((write) => movingBoundsOf(write).filter((bound) => !looksUpTarget(write, bound)));
  const limits = new Set(bounds.map(({ from }) => from));
  const staging = [...table.parents].filter(isTable).filter(isRebuiltByScripts).flatMap(writesInto);
  const comparesWithNull = [...writes, ...staging.map(({ write }) => write)].some((write) =>
    hasNullWatermark(write, table),
  );
  return [
    ...(limits.has('table') ? [`First set back the watermark that another table holds for ${table.name}.`] : []),
    ...(limits.has('parameter') ? [`Run it for each period that ${table.name} should hold.`] : []),
    ...(comparesWithNull
      ? [`First wrap its watermark in coalesce: that is NULL while ${table.name} is empty, and would let no row in.`]
      : []),
  ];
}

/** Gives the slot after which the table is right. */
export function addStepsOfTable(
  schedule: Schedule,
  table: ScriptTable,
  { action, change }: Affected,
  parents: readonly ScheduleEntry[],
): ScheduleEntry | undefined {
  const loaders = loadersOf(table);
  const written = writtenTableOf(table);
  if (action === 'run' || !written || isRebuiltByScripts(table))
    return schedule.load(loaders, parents, undefined, () => []);
  if (action === 'full-refresh')
    return schedule.load(loaders, parents, emptyingOf(table, written, change), (each) => notesOnReload(table, each));

  const fitting = fittingOf(table, written, change);
  const doubling = new Set(writesInto(table).flatMap(({ script, write }) => (appendsAgain(write) ? script : [])));
  const repeatable = loaders.filter((script) => !doubling.has(script));
  const last =
    repeatable.length > 0 ? schedule.load(repeatable, parents, fitting, () => []) : schedule.add(fitting, parents);
  return doubling.size > 0 ? schedule.add(waitStep(table.name, change), last ? [last] : parents) : last;
}

/** A script that is run for one table's sake also loads its others. `startsEmpty` tells those that have no rows yet. */
export function notesOnDoubling(script: Script, startsEmpty: (table: Vertex) => boolean): string[] {
  const graph = tableGraphOf(script.workspace);
  const appended = loadOfScript(script)
    .writes.filter(appendsAgain)
    .flatMap((write) => graph.find(script, graphKeyOfWrite(write)) ?? []);
  const doubled = [...new Set(appended)]
    .filter(isTable)
    .filter((each) => !isRebuiltByScripts(each) && !startsEmpty(each));
  if (doubled.length === 0) return [];
  const names = nameList(doubled.map(({ name }) => name));
  return [
    `Let this be its next scheduled run, and not one more: a second run for one period may double rows in ${names}.`,
  ];
}
