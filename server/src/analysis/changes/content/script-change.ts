// How what the edited scripts write into each table differs from what the baseline's did.
import { grouped } from '../../../base/grouped';
import { query } from '../../../base/query';
import type { Script } from '../../../project/handles';
import { scriptAt, scriptsOf } from '../../../project/scripts';
import type { Workspace } from '../../../project/workspace';
import { writesInAnyBranch } from '../../../semantic/date-branches';
import { fills } from '../../../semantic/effect';
import type { Expr, Parameter } from '../../../semantic/expr';
import { loadOfScript } from '../../../semantic/load';
import { flowsOf, graphKeyOf } from '../../../semantic/scripts/flows';
import { sqlOfScript } from '../../../semantic/sql';
import { isTemporal } from '../../../semantic/types/type';
import { canonicalType } from '../../../semantic/types/written-type';
import { assignedValueOf } from '../../../semantic/variables';
import type { Operation, Write } from '../../../semantic/write';
import { dateTestsOf, withoutStyle } from '../../lineage/template-code';
import { movingBoundsOf } from '../../predicates/row-bounds';
import { clearsWhole } from '../../scripts/reloads';
import { Meaning, together, type TableTerms } from '../../terms/meaning';
import { makeTerm, phrase, type Term } from '../../terms/term';
import { ValueTerms } from '../../terms/value-terms';
import { editsAndRemovalsOf } from '../edit';
import { twinOfScript } from '../twins';
import { columnDifferences, rowDifference, withRenames, type TermsAroundEdit } from './comparison';
import {
  beginningIn,
  columnDifference,
  merged,
  NO_CHANGE,
  type ColumnDifference,
  type ContentChange,
} from './difference';

/** Whether it decides what its table holds. */
export const givesContent = (write: Write): boolean =>
  fills(write) || write.effect === 'view' || write.effect === 'update' || write.effect === 'delete';

/** Whether the rows that its table had are gone after it. */
export function startsAfresh(write: Write): boolean {
  const { effect, statement, lifetime } = write;
  if (statement?.kind === 'create' && statement.ifNotExists) return false;
  const isSwappedIn = lifetime?.isCreated === true && lifetime.movedAt !== undefined;
  return effect === 'build' || effect === 'view' || effect === 'replace-table' || isSwappedIn || clearsWhole(write);
}

export const graphKeyOfWrite = ({ target, lifetime }: Write): string => graphKeyOf(target, lifetime);

/** The conditions that only pick the rows of one run. A parameter that is compared with a number is a setting. */
export function incrementConditionsOf(write: Write): Set<Expr> {
  const bounds = movingBoundsOf(write).filter(
    ({ from, subject, value }) =>
      from !== 'parameter' ||
      [subject.type, value.type].every((type) => !type || type.family === 'text' || isTemporal(type)),
  );
  return new Set(bounds.map(({ condition }) => condition.expr));
}

/** A variable stands with the value that the script has given it. */
function parameterTerms({ lowered }: Operation): (parameter: Parameter) => Term {
  const parameter = (use: Parameter): Term => {
    return phrase(makeTerm('word', use.name), values.all([assignedValueOf(lowered, use)]));
  };
  const values = new ValueTerms({ dialect: lowered.sql.dialect, parameter });
  return parameter;
}

function termsOf(writes: readonly Write[], of: 'content' | 'increment'): TableTerms {
  const meaningOf = (write: Write): Meaning =>
    new Meaning(write, {
      parameter: parameterTerms(write),
      ...(of === 'content' && { omitted: incrementConditionsOf(write) }),
    });
  return together(writes.filter(givesContent).map(meaningOf));
}

/** The text of all that steers a script and has no terms: calls, SQL made from strings, and the tests of branches. */
function controlOf(script: Script): string {
  const { sql } = sqlOfScript(script);
  const spans = loadOfScript(script).operations.flatMap(({ effect, statement }) => {
    if (statement?.kind === 'branch') return statement.arms.flatMap(({ condition }) => condition ?? []);
    if (statement?.kind === 'loop') return statement.over ?? [];
    return effect === 'unknown' && statement ? statement : [];
  });
  return [...spans.map(({ start, end }) => withoutStyle(sql.slice(start, end))), dateTestsOf(script)].join(';');
}

function declaredTypesIn(writes: readonly Write[]) {
  const columns = writes.flatMap(({ statement }) => (statement?.kind === 'create' ? statement.columns : []));
  return new Map(columns.map((column) => [column.key, { column, type: column.type && canonicalType(column.type) }]));
}

function changedDefinition(script: Script, writes: readonly Write[], formers: readonly Write[]): ColumnDifference[] {
  const now = declaredTypesIn(writes);
  const before = declaredTypesIn(formers);
  if (now.size === 0 || before.size === 0) return [];
  return [...new Map([...before, ...now])].flatMap(([key, { column, type }]) => {
    if (!before.has(key)) return columnDifference(script, column, 'added');
    if (!now.has(key)) return columnDifference(script, column, 'removed');
    return type === before.get(key)?.type ? [] : columnDifference(script, column, 'retyped');
  });
}

const textOf = (writes: readonly Write[]): string =>
  writes.map(({ lowered, start, end }) => withoutStyle(lowered.sql.sql.slice(start, end))).join(';');

/** Of a table that only gets `VALUES`: each row, whichever statement it stands in. */
function listedRowsOf(writes: readonly Write[]): string | undefined {
  const listed = [];
  for (const { effect, statement, lowered } of writes.filter(givesContent)) {
    if (effect !== 'append' || statement?.kind !== 'insert' || statement.rows?.kind !== 'values') return undefined;
    const terms = new ValueTerms({ dialect: lowered.sql.dialect });
    const names = statement.columns.map(({ key }) => key);
    for (const row of statement.rows.rows) listed.push([names, row.cells.map((value) => terms.of(value).fingerprint)]);
  }
  return listed.length > 0 ? JSON.stringify(listed) : undefined;
}

export const doubtAboutScript = (): string => 'Part of the script could not be read or resolved.';

function changeOfWrites(script: Script, writes: readonly Write[], formers: readonly Write[]): ContentChange {
  const versionsOf = (of: 'content' | 'increment'): TermsAroundEdit => ({
    owner: script,
    now: termsOf(writes, of),
    before: termsOf(formers, of),
    mayHideEdit: () => textOf(writes) !== textOf(formers),
    doubt: doubtAboutScript,
  });
  const twin = twinOfScript(script);
  const isSteeredAnew = twin && script.workspace.files.get(script.path) && controlOf(script) !== controlOf(twin);
  const bySteering = isSteeredAnew
    ? beginningIn(script, { kind: 'whole' }, 'A call, a branch or SQL that is made from strings was edited.')
    : undefined;
  const redefined = { ...NO_CHANGE, columns: changedDefinition(script, writes, formers) };
  const listedRows = listedRowsOf(writes);
  if (!bySteering && listedRows !== undefined && listedRows === listedRowsOf(formers)) return redefined;
  const versions = versionsOf('content');
  const rows = rowDifference(versions, 'rows') ?? bySteering;
  // A statement that stops naming a column leaves it in the table.
  const columns = withRenames(versions, columnDifferences(versions, rows ? 'formula' : 'column'));
  return merged([redefined, { rows, columns, increment: rowDifference(versionsOf('increment'), 'increment') }]);
}

export interface TableEdit {
  /** By `graphKeyOf`. */
  readonly key: string;
  /** An edited script that writes the table, or else the baseline's script that did. */
  readonly script: Script;
  /** Whether an edited script fills it, and whether one did in the baseline. */
  readonly isFilled: boolean;
  readonly wasFilled: boolean;
  /** An edited script now starts it afresh, and none did. */
  readonly isNewlyCleared: boolean;
  /** The edit only adds statements that update or delete among all its rows, so one run of them is all that it needs. */
  readonly isAppliedInPlace: boolean;
  readonly change: ContentChange;
}

const correctsStoredRows = (write: Write): boolean =>
  (write.effect === 'update' || write.effect === 'delete') && incrementConditionsOf(write).size === 0;

/** Statements may move between the edited scripts. A temporary table is one script's own. */
function writesByTable(scripts: readonly { script: Script; path: string }[]) {
  const writes = scripts.flatMap(({ script, path }) =>
    writesInAnyBranch(script).map((write) => {
      const key = graphKeyOfWrite(write);
      return { script, write, key, id: flowsOf(script).local.has(key) ? `${key}\n${path}` : key };
    }),
  );
  return grouped(writes, ({ id }) => id);
}

function editedScriptsOf(workspace: Workspace) {
  const edits = editsAndRemovalsOf(workspace);
  const moved = new Set(
    edits.filter(({ path, formerPath }) => path !== formerPath).map(({ formerPath }) => formerPath),
  );
  const pairs = edits
    .filter(({ path }) => !moved.has(path))
    .map(({ baseline, path, formerPath }) => ({
      path,
      now: scriptAt(workspace, path),
      before: scriptAt(baseline, formerPath),
    }));
  const isRead = (script: Script | undefined): script is Script =>
    script !== undefined && scriptsOf(script.workspace).includes(script);
  return {
    now: pairs.flatMap(({ path, now }) => (isRead(now) ? { script: now, path } : [])),
    before: pairs.flatMap(({ path, before }) => (isRead(before) ? { script: before, path } : [])),
  };
}

export const tableEditsOf = query(
  (workspace: Workspace): readonly TableEdit[] => {
    const scripts = editedScriptsOf(workspace);
    const now = writesByTable(scripts.now);
    const before = writesByTable(scripts.before);
    return [...new Set([...now.keys(), ...before.keys()])].flatMap((id) => {
      const entries = [...(now.get(id) ?? []), ...(before.get(id) ?? [])];
      const first = now.get(id)?.find(({ write }) => givesContent(write)) ?? entries[0];
      if (!first) return [];
      const writes = now.get(id)?.map(({ write }) => write) ?? [];
      const formers = before.get(id)?.map(({ write }) => write) ?? [];
      const { key, script } = first;
      const isFilled = writes.some(givesContent);
      const wasFilled = formers.some(givesContent);
      return {
        key,
        script,
        isFilled,
        wasFilled,
        isNewlyCleared: writes.some(startsAfresh) && !formers.some(startsAfresh),
        isAppliedInPlace: isFilled && !wasFilled && writes.filter(givesContent).every(correctsStoredRows),
        change: changeOfWrites(script, writes, formers),
      };
    });
  },
  { retain: true },
);
