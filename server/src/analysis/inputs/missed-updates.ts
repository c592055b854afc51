// Updates of an input that never reach the target, since no gate opens for them.
import type { Stored } from '../../semantic/column';
import { isIncremental } from '../../semantic/effect';
import { isCall } from '../../semantic/expr';
import type { Value } from '../../semantic/follow';
import { isSameTable, tableId } from '../../semantic/table';
import { writtenColumn, type Write } from '../../semantic/write';
import { namesColumn } from '../predicates/bounds';
import { conditionsAmong } from '../predicates/conditions';
import { flowOf } from '../predicates/flow';
import { targetWatermarksOf, type RowBound } from '../predicates/row-bounds';
import { isCoarser } from '../time/grain';
import { timeValueOf } from '../time/time-value-of';
import { timelineInTable, timelineOf } from '../time/timeline';
import { InputBehaviour, rootsOf, type UpdatedColumn } from './behaviour';
import { allIncrementBoundsOf, type Gate } from './gates';
import { isColumnOf, knownColumnsOf, routesOf, storedBehind, type Route } from './routes';
import { aloneUpdatesRows, isArchive } from './upkeep';

export interface MissedUpdate {
  readonly route: Route;
  readonly update: UpdatedColumn;
  readonly gate: Gate;
  /** The bound on a column of the changing table that an update leaves as it is. Absent where no bound is on that table. */
  readonly stillBound: RowBound | undefined;
}

/** Stands for all the columns that a star passes on unlisted. */
export const UNLISTED = '*';

function unlistedValuesOf(write: Write, inputs: InputBehaviour): Value[] {
  if (!write.written.gap) return [];
  const names = routesOf(write).flatMap(({ scan }) => {
    const { updates } = inputs.statedOf(scan.table);
    return typeof updates === 'object' ? updates : [];
  });
  return [...names, UNLISTED].flatMap((name) => writtenColumn(write, name) ?? []);
}

/** The updates that bear on the rows of the target, those of the columns that it stores first. */
function updatesThatMatter(write: Write, inputs: InputBehaviour): UpdatedColumn[] {
  const conditions = conditionsAmong(flowOf(write)).map(({ expr }) => expr);
  const joins = conditions.filter((expr) => isCall(expr, '=') && expr.args.every(namesColumn));
  const keys = write.keys.flatMap(({ value }) => value ?? []);
  const subjects = allIncrementBoundsOf(write).map(({ subject }) => subject);
  const mayBeKey = new Set(storedBehind([...joins, ...keys]));
  const bounded = new Set(storedBehind(subjects));
  const columns = new Set([
    ...storedBehind([...write.written.list, ...unlistedValuesOf(write, inputs)]),
    ...storedBehind(conditions),
  ]);
  const isLikely = ({ isNamed, column }: UpdatedColumn): boolean =>
    isNamed || !(mayBeKey.has(column) || inputs.conventions.suggests('creation-time', column.name));
  return [...columns]
    .flatMap((column) => (bounded.has(column) ? [] : (inputs.updateOf(column) ?? [])))
    .filter(isLikely);
}

/** Whether the bounded column comes from the table that changes, or may tell of any change in the input. */
function watches(bounded: Stored, { table, column }: UpdatedColumn): boolean {
  const { roots, isClock, hasUnknownPart } = timelineInTable(bounded);
  if (roots.some((root) => isSameTable(root.table, table))) return true;
  return (isClock || hasUnknownPart) && isSameTable(bounded.table, column.table);
}

/** A column of which nothing speaks either way gets the benefit of the doubt. */
function staysOnUpdate(write: Write, inputs: InputBehaviour, route: Route, column: Stored): boolean {
  const { conventions } = inputs;
  const [key, another] = storedBehind(write.keys.flatMap(({ value }) => value ?? []));
  if (key === column && !another && !inputs.notesArrival(column)) return true;
  if (inputs.mayMoveWithUpdates(column)) return false;
  const { grain } = timelineOf(write, timeValueOf(write.lowered, column), conventions);
  return (
    inputs.isEventTime(column) ||
    (grain !== undefined && isCoarser(grain, 'hour')) ||
    rootsOf(column).some((root) => inputs.isInKey(root) || conventions.suggests('creation-time', root.name)) ||
    knownColumnsOf(write, route)
      .flatMap(rootsOf)
      .some(({ name }) => conventions.suggests('change-time', name))
  );
}

function missedUpdateOf(write: Write, inputs: InputBehaviour, update: UpdatedColumn): MissedUpdate | undefined {
  const routes = routesOf(write).filter(({ scan }) => isSameTable(scan.table, update.column.table));
  const route = routes.find((each) => isColumnOf(each, update.column));
  const gate = route?.gates[0];
  if (!route || !gate || routes.some(({ gates }) => gates.length === 0)) return undefined;
  // Whoever gives a run its range can give it an old one again.
  if (route.gates.every(({ bounds }) => bounds.some(({ from }) => from === 'parameter'))) return undefined;
  const watching = allIncrementBoundsOf(write).flatMap((bound) => {
    const { columns, hasUnknownPart } = timeValueOf(write.lowered, bound.subject);
    const watched = columns.filter((column) => watches(column, update));
    const isStill = !hasUnknownPart && watched.every((column) => staysOnUpdate(write, inputs, route, column));
    return watched.length > 0 || hasUnknownPart ? { bound, isStill } : [];
  });
  if (!watching.every(({ isStill }) => isStill)) return undefined;
  const stillBound = watching[0]?.bound;
  // A table that is never rebuilt may mean to keep what it looked up at the time.
  return !stillBound && isArchive(write) ? undefined : { route, update, gate, stillBound };
}

/** One for each table that changes. */
export function missedUpdatesOf(write: Write, inputs: InputBehaviour): MissedUpdate[] {
  if (!isIncremental(write.effect) || !inputs.mayAnyChange()) return [];
  if (routesOf(write).every(({ gates }) => gates.length === 0)) return [];
  const byTable = new Map<string, MissedUpdate>();
  for (const update of updatesThatMatter(write, inputs)) {
    const missed = byTable.has(tableId(update.table)) ? undefined : missedUpdateOf(write, inputs, update);
    if (missed) byTable.set(tableId(update.table), missed);
  }
  return byTable.size > 0 && aloneUpdatesRows(write) ? [...byTable.values()] : [];
}

/** A merge by what is named like a creation time, of rows that also bring the time of their last change. */
export function creationWatermarkOf(write: Write, inputs: InputBehaviour): MissedUpdate | undefined {
  const { conventions } = inputs;
  const subjects = write.effect === 'upsert' ? targetWatermarksOf(write).map(({ subject }) => subject) : [];
  for (const { table } of storedBehind(subjects).filter(({ name }) => conventions.suggests('creation-time', name))) {
    const bringsChangeTime = storedBehind(write.written.list).some(
      (column) => column.table === table && conventions.suggestsRole('changeTime', column.name),
    );
    if (!bringsChangeTime || inputs.saysWhetherUpdated(table)) continue;
    const [missed] = missedUpdatesOf(
      write,
      new InputBehaviour(write, conventions, { table, stated: { updates: true } }),
    );
    if (missed?.stillBound) return missed;
  }
  return undefined;
}
