// How a node's query differs from the baseline's, supposing that its parents hold what they did.
import { query } from '../../../base/query';
import type { Node } from '../../../project/handles';
import { loweredOf } from '../../../semantic/lowered';
import type { Lowered } from '../../../semantic/lower/lower';
import { schemaOf } from '../../../semantic/schema';
import { hasSql } from '../../../semantic/sql';
import type { Table } from '../../../semantic/table';
import { storedTerm, tableTerm, type TermOptions } from '../../terms/expr-terms';
import { Meaning, outputOf } from '../../terms/meaning';
import { columnChangeOf } from '../column-change';
import { builderOfStoredTable } from '../stored-table';
import { twinOf } from '../twins';
import { bareNameSettler } from './bare-names';
import { columnDifferences, rowDifference, withRenames, type TermsAroundEdit } from './comparison';
import {
  beginningIn,
  columnDifference,
  inDoubt,
  merged,
  NO_CHANGE,
  sameChange,
  type ColumnDifference,
  type ContentChange,
} from './difference';
import { doubtAbout, editHider, isTemplateCodeEdited, newFaultOf, rendersAlike } from './hidden-edits';
import { liftsFilter, type Runs } from './lifted-filter';

/** Has the baseline's SQL name each table as the working copy's does, through a rename or a change of `ref` or `source`. */
function inPresentNames(tables: readonly Table[]): Pick<TermOptions, 'stored' | 'scanned'> {
  const byName = new Map(tables.map((table) => [table.name, table]));
  // A source is whichever table its properties point at.
  const built = tables.filter(({ node }) => node?.kind !== 'source');
  const byTwin = new Map(built.flatMap((table) => (table.node ? [[twinOf(table.node), table] as const] : [])));
  const present = (table: Table): Table =>
    (table.node && byTwin.get(table.node)) ??
    byName.get(table.name) ??
    (table.node?.kind === 'source' ? { ...table, node: undefined } : table);
  return {
    stored: (column) => storedTerm({ ...column, table: present(column.table) }),
    scanned: (table) => tableTerm(present(table)),
  };
}

const tablesIn = ({ sources }: Lowered): Table[] =>
  sources.flatMap((source) => (source.kind === 'scan' ? source.table : []));

function versionsOf(node: Node, twin: Node, run: 'first' | 'incremental'): TermsAroundEdit {
  const lowered = loweredOf(node, run);
  const former = loweredOf(twin, run);
  const now = new Meaning(outputOf(lowered), { settled: bareNameSettler(lowered, [lowered, former]) });
  const before = new Meaning(outputOf(former), {
    ...inPresentNames(tablesIn(lowered)),
    settled: bareNameSettler(former, [lowered, former]),
  });
  return { owner: node, now, before, mayHideEdit: editHider(node, twin, now, before), doubt: () => doubtAbout(node) };
}

/** A render that took a branch on an unknown, or that failed, shows only a part of the template. */
function hidesRows(node: Node, twin: Node, run: 'first' | 'incremental'): boolean {
  const isPartial = (each: Node): boolean => {
    const { assumptions, errors } = loweredOf(each, run).sql;
    return assumptions.length + errors.length > 0;
  };
  return (isPartial(node) || isPartial(twin)) && isTemplateCodeEdited(node, twin);
}

/** Beside a star, terms cannot tell a new column from a changed one, and the lists of columns can. */
function asListed(node: Node, twin: Node, columns: readonly ColumnDifference[]): ColumnDifference[] {
  const { added = [], removed = [] } = columnChangeOf(node) ?? {};
  const typesOf = (each: Node) => new Map(schemaOf(each).columns.map(({ key, type }) => [key, type?.name]));
  const types = typesOf(node);
  const formerTypes = typesOf(twin);
  const isRetyped = ({ key, what }: ColumnDifference): boolean =>
    what === 'changed' && Boolean(types.get(key) && formerTypes.get(key)) && types.get(key) !== formerTypes.get(key);
  const listed = [
    ...added.map((column) => columnDifference(node, column, 'added')),
    ...removed.map((column) => columnDifference(node, column, 'removed')),
  ];
  const keys = new Set(listed.map(({ key }) => key));
  const others = columns.filter(({ key }) => !keys.has(key));
  return [
    ...others.map((column): ColumnDifference => (isRetyped(column) ? { ...column, what: 'retyped' } : column)),
    ...listed,
  ];
}

function changeOfFirstRun(node: Node, twin: Node): ContentChange {
  const versions = versionsOf(node, twin, 'first');
  const rows =
    rowDifference(versions, 'rows') ??
    (hidesRows(node, twin, 'first') ? beginningIn(node, { kind: 'whole' }, doubtAbout(node)) : undefined);
  const columns = asListed(node, twin, columnDifferences(versions, rows ? 'formula' : 'column'));
  return { rows, columns: withRenames(versions, columns), increment: undefined };
}

/** Stored rows were worked out by this run too, so its formulas count. Most of its filters only pick the increment. */
function changeOfIncrementalRun(node: Node, twin: Node): ContentChange {
  const isAsFirst = (each: Node): boolean => loweredOf(each, 'incremental') === loweredOf(each, 'first');
  if (!builderOfStoredTable(node) || (isAsFirst(node) && isAsFirst(twin))) return NO_CHANGE;
  const versions = versionsOf(node, twin, 'incremental');
  const increment =
    rowDifference(versions, 'increment') ??
    (hidesRows(node, twin, 'incremental') ? beginningIn(node, { kind: 'increment' }) : undefined);
  const runsOf = (each: Node): Runs => ({
    first: loweredOf(each, 'first'),
    incremental: loweredOf(each, 'incremental'),
  });
  const lacksRows =
    increment && liftsFilter(runsOf(node), runsOf(twin), inPresentNames(tablesIn(loweredOf(node, 'incremental'))));
  return { rows: lacksRows ? increment : undefined, columns: columnDifferences(versions, 'formula'), increment };
}

const hasQuery = (node: Node | undefined): node is Node => node !== undefined && hasSql(node);

export const queryChangeOf = query(
  (node: Node): ContentChange => {
    const twin = twinOf(node);
    if (!hasQuery(node) || !hasQuery(twin)) return NO_CHANGE;
    const change = merged([changeOfFirstRun(node, twin), changeOfIncrementalRun(node, twin)]);
    return newFaultOf(node) ? inDoubt(change, doubtAbout(node)) : change;
  },
  { same: sameChange, retain: true },
);

/** Whether stored rows were worked out or chosen otherwise, of which a first run shows nothing. */
export function changesIncrementalRunAlone(node: Node): boolean {
  const twin = builderOfStoredTable(node);
  if (!hasQuery(node) || !hasQuery(twin)) return false;
  const inFirstRun = new Set(changeOfFirstRun(node, twin).columns.map(({ key }) => key));
  const { rows, columns } = changeOfIncrementalRun(node, twin);
  return rows !== undefined || columns.some(({ key }) => !inFirstRun.has(key));
}

/** Whether its template renders to other text than the baseline's, if only in layout. */
export const rendersAnew = query(
  (node: Node): boolean => {
    const twin = twinOf(node);
    return hasQuery(node) && hasQuery(twin) && !rendersAlike(node, twin);
  },
  { retain: true },
);
