// What keeps a refresh from storing a row that it has stored before.
import { once } from '../../base/query';
import { encloses } from '../../base/source-file';
import { compiledAlone } from '../../compile/compiled';
import { materializationOf } from '../../compile/config';
import { parentsOf } from '../../compile/graph';
import { refreshOf } from '../../compile/plan/refresh';
import { walk, type SqlNode } from '../../sql/walk';
import { Names } from '../columns/names';
import { changesWorkTable, lifetimeOf } from '../../semantic/scripts/lifetimes';
import { hasTarget } from '../../semantic/scripts/steps';
import { hasSql, sqlOf } from '../../semantic/sql';
import { tableNamed } from '../../semantic/table';
import { watermarksOf, type Bound } from './bounds';
import { hasCompanion, type StepKind } from './companions';
import type { TableRefresh } from './description';
import {
  aggregatesIn,
  armsBehind,
  flowOf,
  isGrouped,
  isSelect,
  reachOfRefresh,
  tableReadsIn,
  targetReadsOf,
} from './flow';
import { clears, habitsOf } from './table-habits';
import { isCoarser } from './time/grain';
import { clockOf } from './time/operations';
import { momentOf, storedMomentOf, timelineOf } from './time/timeline';
import type { Scope } from '../columns/scopes';

/** Whether a hook or another statement of that kind changes the target. */
export const isTargetChangedBy = (refresh: TableRefresh, kind: StepKind): boolean =>
  hasCompanion(
    refresh,
    kind,
    refresh.step?.target?.key,
    ({ step: { sql, target } }) => target !== undefined && refresh.isTarget(tableNamed(sql, target.name)),
  );

export const hasUnknownEffect: StepKind = ({ effect }) => effect === 'unknown';

const takesRowsAway: StepKind = (step) =>
  clears(step) || (step.statement.kind === 'command' && step.statement.verb === 'optimize');

/** Whether a hook or another statement may take the earlier rows away, so that none can double. */
export function isCleared(refresh: TableRefresh): boolean {
  const { step } = refresh;
  if (
    step &&
    hasTarget(step) &&
    changesWorkTable({ lifetime: lifetimeOf(step.sql, step.target), start: step.statement.start })
  )
    return true;
  return (
    hasCompanion(refresh, hasUnknownEffect, undefined, ({ when }) => when === 'before') ||
    isTargetChangedBy(refresh, takesRowsAway)
  );
}

/** It makes one row of its table, or one for each key, with nothing but the ends of a column. */
const readsOnlyEnds = (scope: Scope): boolean => {
  const aggregates = isSelect(scope) ? aggregatesIn(scope.owner) : [];
  return aggregates.length > 0 && aggregates.every(({ name }) => /^(?:max|min)(?:ornull|if)?$/.test(name));
};

/** Whether it reads the target for more than a watermark: to leave out stored rows, or to build on them. */
export const readsStoredRows = once((refresh: TableRefresh): boolean =>
  targetReadsOf(refresh).some(({ scope }) => {
    if (readsOnlyEnds(scope)) return isSelect(scope) && isGrouped(scope.owner) && watermarksOf(refresh).length === 0;
    const readers = reachOfRefresh(refresh).scopes.filter(({ inputs }) =>
      inputs.some((input) => armsBehind(refresh.names(), input).includes(scope)),
    );
    return readers.length === 0 || scope.inputs.length > 1 || !readers.every(readsOnlyEnds);
  }),
);

/** Whether a watermark lets rows through that are at or before the last one stored. Undefined where we cannot tell. */
export function rereads(refresh: TableRefresh, { limit, inclusive, subject }: Bound): boolean | undefined {
  if (!limit.isExact || limit.days === undefined) return undefined;
  const rows = momentOf(refresh, subject);
  if (!rows.isExact || rows.days === undefined) return undefined;
  const days = limit.days - rows.days;
  if (days !== 0 || inclusive) return days <= 0;
  const isSameColumn = rows.columns.some(({ key }) => key === limit.columns[0]?.key);
  if (isSameColumn && !limit.floor && !storedMomentOf(refresh, limit.columns[0]?.name ?? '')?.floor) return false;
  // A time is past the start of its own day, so `>` against a truncated copy of it reads that day again.
  const [ofRows, ofLimit] = [timelineOf(refresh, rows), timelineOf(refresh, limit)];
  return ofRows.grain !== undefined && ofLimit.grain !== undefined && isCoarser(ofLimit.grain, ofRows.grain);
}

/** Whether the SQL is all known, so that the absence of something in it means anything. */
export function isFullyKnown(refresh: TableRefresh): boolean {
  const { sql } = refresh.names();
  const isRendered = !refresh.model || sql.unknowns.length + sql.errors.length === 0;
  return isRendered && sql.assumptions.length === 0 && !reachOfRefresh(refresh).hasUnread;
}

/** By the clock, a variable or a parameter. One that only names a table does not count. */
function variesByRun(names: Names, root: SqlNode): boolean {
  const { map, node } = names.sql;
  const tables: SqlNode[] = [];
  const signs: SqlNode[] = [];
  walk(root, (each) => {
    if (each.kind === 'table') tables.push(each);
    const isVariable =
      each.kind === 'column' && each.parts[0] && names.scopes.variables.has(names.keyOf(each.parts[0]));
    const isParameter =
      each.kind === 'parameter' || (each.kind === 'literal' && /\$\{|\$\(|\{\{|«|^&/.test(each.value));
    if (isVariable || isParameter || (each.kind === 'call' && clockOf(each))) signs.push(each);
  });
  if (signs.length > 0 || !node) return signs.length > 0;
  return map
    .segmentsIn(root)
    .some((segment) => segment.piece.marks.length > 0 && !tables.some((table) => encloses(table, segment)));
}

/** Whether one run may read other rows than the last for a reason that the SQL shows, here or in a view before it. */
export function dependsOnRun(refresh: TableRefresh): boolean {
  const [names, root] = [refresh.names(), refresh.step?.statement ?? refresh.root()];
  if (!root || targetReadsOf(refresh).length > 0 || variesByRun(names, root)) return true;
  const { model, step } = refresh;
  if (!model) return step?.loop !== undefined || step?.guard !== undefined || step?.routine?.object === 'trigger';
  if (compiledAlone(model, 'incremental').statements.length > 0) return true;
  return parentsOf(model).some((parent) => {
    if (!hasSql(parent) || !['view', 'ephemeral'].includes(materializationOf(parent) ?? '')) return false;
    const inParent = new Names(sqlOf(parent, 'first'));
    return [...inParent.scopes.all.values()].some(
      ({ owner }) => owner.kind === 'select' && owner.where && variesByRun(inParent, owner.where),
    );
  });
}

/** Whether the rows that one run read are there for the next. A script's source may be a staging table. */
export function sourceKeepsRows(refresh: TableRefresh): boolean {
  const { sql } = refresh.names();
  const sources = tableReadsIn(reachOfRefresh(refresh).scopes).map(({ table }) => tableNamed(sql, table));
  const isEmptied = sources.some(({ name }) => hasCompanion(refresh, clears, name));
  if (isEmptied || refresh.model) return !isEmptied;
  const [first] = sources;
  if (first?.node) return true;
  const habits = first ? habitsOf(refresh.workspace, first.name).map(({ habit }) => habit) : [];
  return habits.includes('grows') && !habits.includes('cleared');
}

/** The config asks for rows to be matched by key, and they are appended. */
export function lostKeyOf({ model, method }: TableRefresh): 'missing' | 'ignored' | undefined {
  const { strategy, keys } = model ? refreshOf(model) : {};
  if (!strategy || !keys) return undefined;
  if (keys.length > 0)
    return method === 'append' || (method === 'replace-partitions' && strategy.isDefault) ? 'ignored' : undefined;
  const matchesByKey = strategy.intended === 'merge' || strategy.intended === 'delete+insert';
  return method === 'append' && matchesByKey && !strategy.isDefault ? 'missing' : undefined;
}

/** It appends, and neither the SQL nor another statement sees to rows that come again. */
export const appendsBlindly = (refresh: TableRefresh): boolean =>
  refresh.method === 'append' &&
  !lostKeyOf(refresh) &&
  !readsStoredRows(refresh) &&
  !reachOfRefresh(refresh).hasUnread &&
  !isCleared(refresh);

/** It sums up its rows under the date of the run, so that two runs over the same rows give different ones. */
export const stampsEachRun = (refresh: TableRefresh): boolean =>
  flowOf(refresh).some((scope) => isSelect(scope) && aggregatesIn(scope.owner).length > 0) &&
  refresh.output().list.some((column) => momentOf(refresh, column).base === 'clock');
