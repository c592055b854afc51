// Whether a stored table holds rows that no build could make again.
import { query, queryBy } from '../../../base/query';
import { reachable } from '../../../base/reachable';
import { configOf } from '../../../compile/config';
import { isOnCycle } from '../../../compile/graph';
import type { Node } from '../../../project/handles';
import { fileName } from '../../../project/paths';
import type { Column } from '../../../semantic/column';
import { effectOf, fills } from '../../../semantic/effect';
import type { Expr } from '../../../semantic/expr';
import { isColumn } from '../../../semantic/follow';
import { loadOfNode } from '../../../semantic/load';
import { hasSql } from '../../../semantic/sql';
import { mayBeSameTable, type Table } from '../../../semantic/table';
import { findIn } from '../../../semantic/walk';
import type { Write } from '../../../semantic/write';
import type { Evidence } from '../../conventions';
import { inheritedOf } from '../../declarations';
import type { Traced } from '../../hashes/traced';
import { isRebuilt, nextWriteOf } from '../../hashes/writes';
import { keptHistoryOf } from '../../history/kept-history';
import { isTable, tableGraphOf, type ScriptTable } from '../../lineage/table-graph';
import { conditionsAmong } from '../../predicates/conditions';
import { drivingFlowInto, relationsOf, scansAmong, targetReadsOf } from '../../predicates/flow';
import { boundsAmong, boundsOf, movingBoundsOf, type RowBound } from '../../predicates/row-bounds';
import { declaredOfTable } from '../../table-declarations';
import { leavesOf } from '../../terms/term';
import { ValueTerms } from '../../terms/value-terms';
import { isSparedByWrite } from '../spared-columns';
import { isAlwaysRefreshed } from '../stored-table';
import { sourcesReadBy, versionsAppendedBy } from './appended-versions';
import { accumulates } from './own-rows';
import { hasPartOfTheRun, holdsGivenDate, isGivenDate, isOfTheRun, isStampOfFirstLoad } from './run-stamps';
import { clearerOf, isRebuiltByScripts, writesInto } from './script-tables';

export interface HistoryAtRisk {
  /** What a rebuild would lose. Completes "A rebuild would lose". */
  readonly loss: string;
  readonly evidence: Evidence;
}

export const lossSentenceOf = ({ loss, evidence }: HistoryAtRisk): string =>
  `A rebuild would lose ${loss}${evidence === 'guessed' ? ', going by its names' : ''}.`;

const SNAPSHOT: HistoryAtRisk = { loss: 'every earlier version of its rows', evidence: 'declared' };

const GUARDED: HistoryAtRisk = { loss: 'the rows that its `full_refresh: false` guards', evidence: 'declared' };

const inferred = (loss: string): HistoryAtRisk => ({ loss, evidence: 'inferred' });

function versionsKeptBy(write: Write): HistoryAtRisk | undefined {
  const kept = keptHistoryOf(write);
  if (!kept) return undefined;
  const hasVersions = kept.kind !== 'hub' && kept.kind !== 'link';
  // A list of keys that notes no time is only a set, which its source gives again.
  if (!hasVersions && kept.loadTime === undefined) return undefined;
  const loss = hasVersions ? SNAPSHOT.loss : 'when each key was first seen, and the keys that its source no longer has';
  return { loss, evidence: kept.evidence };
}

/** The columns by which a load asks whether it has already run, as in `current_date > (select max(day) from …)`. */
function columnsThatTellRuns(write: Write): Column[] {
  const { lowered, written, target } = write;
  const terms = new ValueTerms({ dialect: lowered.sql.dialect });
  const comparisons = conditionsAmong(relationsOf(write)).flatMap(({ expr }) => findIn(expr, 'call'));
  const storedSides = comparisons.flatMap(({ name, args, type }) => {
    const looksUp = name === '=' || args.some(({ kind }) => kind === 'subquery');
    const isOfClock = (value: Expr): boolean => value.kind !== 'subquery' && isOfTheRun({ lowered, value });
    return type?.family === 'boolean' && looksUp && args.some(isOfClock) ? args : [];
  });
  const read = terms.all(storedSides).flatMap(leavesOf);
  return read.flatMap(({ table, name }) =>
    table && mayBeSameTable(table, target) ? (written.listed(name) ?? []) : [],
  );
}

/** Each run stores the state of the day, under the clock's date or one that it is given. */
function statesKeptBy(write: Write): HistoryAtRisk | undefined {
  const { lowered, keys, partitioning, effect, written } = write;
  const readsAll = movingBoundsOf(write).length === 0 && targetReadsOf(write).length === 0;
  const identifying =
    effect === 'replace-partitions' ? (partitioning?.exprs ?? []) : keys.flatMap(({ value }) => value ?? []);
  const dating = effect === 'append' ? (readsAll ? written.list : columnsThatTellRuns(write)) : identifying;
  const isByClock = effect === 'append' ? isOfTheRun : hasPartOfTheRun;
  const isByGivenDate = effect === 'append' ? isGivenDate : holdsGivenDate;
  // The steps have a script that picks its rows by the given date run again for each period.
  const canReplay = !write.model && movingBoundsOf(write).some(({ from }) => from === 'parameter');
  const isStamp = (traced: Traced): boolean => isByClock(traced) || (!canReplay && isByGivenDate(traced));
  const stamp = dating.find((value) => isStamp({ lowered, value }));
  if (!stamp) return undefined;
  const by = isColumn(stamp) ? ` under its own ${stamp.name}` : '';
  return inferred(`the rows that each earlier run stored${by}`);
}

/** A load that spares a column of the clock, or takes it from the stored row, keeps when each row was first loaded. */
function firstLoadsKeptBy(write: Write): HistoryAtRisk | undefined {
  const { lowered, written } = write;
  const readsOwnRows = targetReadsOf(write).length > 0;
  const stamp = written.list.find(
    (value) =>
      (isSparedByWrite(write, value) && isOfTheRun({ lowered, value })) ||
      (readsOwnRows && isStampOfFirstLoad({ lowered, value }, write.target)),
  );
  return stamp && inferred(`the ${stamp.name} that each row got when it was first loaded`);
}

/** It starts before the present moment, as `current_date` does and `now()` does not. */
function startsByClock({ from, side, limit }: RowBound): boolean {
  const { days = -1, floor = 'instant' } = limit;
  return from === 'clock' && side === 'lower' && (days < 0 || (days === 0 && floor !== 'instant'));
}

/** Even a full build reads only a recent window. */
function windowOf(first: Write | undefined): HistoryAtRisk | undefined {
  if (!first) return undefined;
  const { lowered, model } = first;
  if (boundsOf(first).some(startsByClock))
    return inferred('its older rows, since even a full build reads only a window before the clock');
  const isOneDay =
    model && boundsOf(first).some(({ isEquality, value }) => isEquality && isGivenDate({ lowered, value }));
  return isOneDay
    ? inferred('its other days, since even a full build reads only the date that it is given')
    : undefined;
}

/** A window in the view or table from which a model takes its rows, or in one before that. */
function windowBefore(first: Write | undefined): HistoryAtRisk | undefined {
  const [driver] = first ? scansAmong(drivingFlowInto(first.rows)) : [];
  const parent = driver?.table.node;
  return parent && isRebuilt(parent) && !isOnCycle(parent) && !accumulates(parent)
    ? windowOfRebuilt(parent)
    : undefined;
}

const windowOfRebuilt = query(
  (model: Node): HistoryAtRisk | undefined => {
    const first = hasSql(model) ? loadOfNode(model, 'first').own : undefined;
    const isWindow = first && boundsAmong(first, drivingFlowInto(first.rows)).some(startsByClock);
    return isWindow
      ? inferred(`its older rows, since ${model.name} has only a window before the clock`)
      : windowBefore(first);
  },
  { retain: true },
);

/** A hook takes what the model has loaded out of its input. */
function drainedBy({ load, reads, target }: Write): HistoryAtRisk | undefined {
  const isInput = (table: Table): boolean =>
    !mayBeSameTable(table, target) && reads.some((read) => mayBeSameTable(read.table, table));
  const drain = load.writes.find(
    (each) => (each.effect === 'delete' || each.effect === 'empty') && isInput(each.target),
  );
  return drain && inferred(`the rows that its hook has cleared from ${drain.name}`);
}

/** A script's window may lie in a table that it stages its rows in. */
function windowOfTable(table: ScriptTable): HistoryAtRisk | undefined {
  const stagesOf = ({ parents }: ScriptTable): ScriptTable[] => [...parents].filter(isTable).filter(isRebuiltByScripts);
  const writes = [...reachable([table], stagesOf)].flatMap(writesInto).filter(({ write }) => fills(write));
  return writes.map(({ write }) => windowOf(write)).find((history) => history !== undefined);
}

/** A table that scripts empty, and that no other table fills, holds only the latest delivery. */
function clearedInput(tables: readonly ScriptTable[]): HistoryAtRisk | undefined {
  const behind = reachable(tables, (table) => (isRebuiltByScripts(table) ? [...table.parents].filter(isTable) : []));
  for (const table of behind) {
    const clearer = table.parents.size === 0 ? clearerOf(table) : undefined;
    if (clearer) return inferred(`the rows that ${fileName(clearer.path)} has cleared from ${table.name}`);
  }
  return undefined;
}

const deletedIn = (name: string): HistoryAtRisk => ({
  loss: `the rows that ${name} has deleted`,
  evidence: 'declared',
});

function overwrittenIn(write: Write): HistoryAtRisk | undefined {
  const versions = versionsAppendedBy(write);
  return versions && { loss: `the versions that ${versions.source} has overwritten`, evidence: versions.evidence };
}

function lostBySources(node: Node): HistoryAtRisk | undefined {
  const sources = sourcesReadBy(node);
  const deleting = sources.find((source) => inheritedOf(source).deletes);
  if (deleting) return deletedIn(deleting.name);
  return clearedInput(sources.flatMap((source) => tableGraphOf(node.workspace).tablesBefore.get(source) ?? []));
}

export const isNeverRebuilt = (node: Node): boolean => configOf(node).get('full_refresh') === false;

/** Of the table that the baseline's node loaded. `isGuarded` says that `full_refresh: false` forbids its rebuild. */
export const historyOfNode = queryBy(
  (former: Node, isGuarded: boolean): HistoryAtRisk | undefined => {
    if (former.kind === 'snapshot') return SNAPSHOT;
    if (accumulates(former)) return inferred('the rows that it has carried over from earlier runs');
    if (former.kind !== 'model' || isRebuilt(former) || isAlwaysRefreshed(former)) return undefined;
    const write = effectOf(former) === 'replace-table' ? undefined : nextWriteOf(former);
    const versions = write && versionsKeptBy(write);
    if (versions && versions.evidence !== 'guessed') return versions;
    if (isGuarded) return GUARDED;
    return (
      write &&
      (statesKeptBy(write) ??
        firstLoadsKeptBy(write) ??
        windowOf(loadOfNode(former, 'first').own) ??
        windowBefore(loadOfNode(former, 'first').own) ??
        drainedBy(write) ??
        lostBySources(former) ??
        versions ??
        overwrittenIn(write))
    );
  },
  { retain: true },
);

export function historyOfTable(table: ScriptTable): HistoryAtRisk | undefined {
  const writes = writesInto(table);
  for (const { write } of writes) {
    const kept = versionsKeptBy(write) ?? statesKeptBy(write) ?? firstLoadsKeptBy(write);
    if (kept) return kept;
  }
  const window = windowOfTable(table);
  if (window) return window;
  const parents = [...table.parents].filter(isTable);
  const deleting = parents.find(({ name }) => writes.some(({ script }) => declaredOfTable(script, name).deletes));
  if (deleting) return deletedIn(deleting.name);
  return clearedInput(parents) ?? writes.map(({ write }) => overwrittenIn(write)).find((each) => each !== undefined);
}
