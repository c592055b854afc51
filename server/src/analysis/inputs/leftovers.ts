// Stored rows that the query no longer gives, and that stay since the write only adds and replaces.
import { isDeepStrictEqual } from 'node:util';
import { query } from '../../base/query';
import { isOnCycle } from '../../compile/graph';
import type { Node } from '../../project/handles';
import { ancestorsFirst } from '../../semantic/ancestors-first';
import { looseName } from '../../semantic/declared-columns';
import { addsRows } from '../../semantic/effect';
import { isCall } from '../../semantic/expr';
import { upstreamOf } from '../../semantic/follow';
import { loadOfNode } from '../../semantic/load';
import { isHeldByRun } from '../../semantic/runs';
import { tableId, type TableIdentity } from '../../semantic/table';
import { isTemporal } from '../../semantic/types/type';
import { findIn } from '../../semantic/walk';
import type { Operation, Write } from '../../semantic/write';
import { mayChange, statedOf } from '../declarations';
import { rowPicksOf, type RowPick } from '../keys/ranks';
import { boundsIn, namesColumn } from '../predicates/bounds';
import { conditionsAmong, type Condition } from '../predicates/conditions';
import { flowOf } from '../predicates/flow';
import { movingBoundsOf, type RowBound } from '../predicates/row-bounds';
import { InputBehaviour, nameOfTable, type UpdatedColumn } from './behaviour';
import { recurrenceOf } from './repeats';
import { comesAfter, isColumnOf, routesOf, storedBehind, type Route } from './routes';
import { mirrorsItsInputs, removesNoRows } from './upkeep';

/** The conditions by which a row of the route belongs in the table or not, whenever it is read. */
function membershipTestsOf({ lowered }: Operation, route: Route): Condition[] {
  const gates = new Set(route.gates.map(({ condition }) => condition));
  return conditionsAmong(route.steps).filter((condition) => {
    const { expr, relation, sources } = condition;
    const dropsRows = relation.kind === 'filter' || sources.some((source) => route.steps.includes(source));
    if (!dropsRows || gates.has(condition) || !isHeldByRun(lowered.sql, expr, 'first')) return false;
    // A value that has come seldom goes back to NULL, a changed key mostly finds another partner, and a time only grows.
    if (isCall(expr, 'is not null') || (isCall(expr, '=') && expr.args.every(namesColumn))) return false;
    const isOnTime = boundsIn(lowered, expr).some(({ limit }) => limit.base !== 'constant' || limit.origin === 'date');
    const isOnRank = [...upstreamOf([expr])].some((value) => value.kind === 'call' && value.over);
    return !isOnTime && !isOnRank && findIn(expr, 'subquery').length === 0;
  });
}

/** Those without which the target has no row, and whose rows have no other way in. */
function soleRoutesOf(operation: Operation): Route[] {
  const routes = routesOf(operation);
  const ids = routes.map(({ scan }) => tableId(scan.table));
  return routes.filter(
    ({ scan, isRequired }) => isRequired && ids.filter((id) => id === tableId(scan.table)).length === 1,
  );
}

export interface FilteredUpdate {
  readonly route: Route;
  readonly condition: Condition;
  readonly update: UpdatedColumn;
}

function filteredUpdatesOf(operation: Operation, inputs: InputBehaviour): FilteredUpdate[] {
  const key = storedBehind(operation.keys.flatMap(({ value }) => value ?? []));
  const routes = soleRoutesOf(operation).filter(({ scan }) => inputs.mayChange(scan.table));
  return routes.flatMap((route) =>
    membershipTestsOf(operation, route).flatMap((condition) => {
      const columns = storedBehind([condition.expr]).filter((column) => isColumnOf(route, column));
      const updates = columns.flatMap((column) => inputs.updateOf(column) ?? []);
      const update =
        updates.find(({ isNamed }) => isNamed) ??
        updates.find(
          ({ column }) => !key.includes(column) && (!isTemporal(column.type) || isCall(condition.expr, 'is null')),
        );
      return update ? { route, condition, update } : [];
    }),
  );
}

/** The filters that an update can take a stored row out of. */
export function filtersLeftOf(write: Write, inputs: InputBehaviour): FilteredUpdate[] {
  if (write.effect !== 'upsert' || !inputs.mayAnyChange()) return [];
  const found = filteredUpdatesOf(write, inputs);
  return found.length > 0 && removesNoRows(write) ? found : [];
}

/** A filter on what is named like a soft-delete flag, where nothing says whether that changes. */
export function softDeleteFilterOf(write: Write, inputs: InputBehaviour): FilteredUpdate | undefined {
  const { conventions } = inputs;
  if (write.effect !== 'upsert' || !conventions.mayOccurIn('delete-flag', write.lowered.sql.sql)) return undefined;
  const filtered = storedBehind(conditionsAmong(flowOf(write)).map(({ expr }) => expr));
  for (const { table, name } of filtered.filter((column) => conventions.suggests('delete-flag', column.name))) {
    if (inputs.saysWhetherUpdated(table)) continue;
    const supposing = new InputBehaviour(write, conventions, { table, stated: { updates: [looseName(name)] } });
    const found = filtersLeftOf(write, supposing).find(({ route }) => route.isLeading);
    if (found) return found;
  }
  return undefined;
}

/** A filter on the latest version of each key, in a table that has a row for each version. */
export interface FilteredVersion {
  readonly route: Route;
  readonly condition: Condition;
  readonly pick: RowPick;
}

export function filteredVersionOf(write: Write, inputs: InputBehaviour): FilteredVersion | undefined {
  const picks = write.effect === 'upsert' ? rowPicksOf(write).filter(({ order }) => order[0]?.isDescending) : [];
  for (const pick of picks) {
    const key = storedBehind(pick.by);
    for (const route of soleRoutesOf(write)) {
      const own = key.filter((column) => isColumnOf(route, column));
      const later = membershipTestsOf(write, route).filter(({ relation }) =>
        comesAfter(route, relation, pick.relation),
      );
      const condition = later.find(({ expr }) => {
        const testsVersion = storedBehind([expr]).some((column) => isColumnOf(route, column) && !own.includes(column));
        const namesDeletes = findIn(expr, 'literal').some(({ value }) => inputs.conventions.suggestsDeletion(value));
        return testsVersion && (namesDeletes || recurrenceOf(inputs, route, own)?.kind === 'log');
      });
      if (condition && own.length > 0 && removesNoRows(write)) return { route, condition, pick };
    }
  }
  return undefined;
}

/** Why rows vanish from a table. */
export interface Loss {
  /** The table that rows are deleted from, or the model that filters them out. */
  readonly table: string;
  /** The column that an update changes so that the row is filtered out. Absent where rows are deleted. */
  readonly filteredBy?: string;
}

/** A model that is built anew loses a row along with its inputs. One that is loaded by increments keeps it. */
const lossOfNode: (node: Node) => Loss | undefined = query(
  (node: Node): Loss | undefined => {
    const { deletes } = statedOf(node);
    if (deletes !== undefined) return deletes ? { table: node.name } : undefined;
    if (!mirrorsItsInputs(node) || !mayChange(node) || isOnCycle(node)) return undefined;
    return ancestorsFirst(node, lossOfNode, () => {
      const { own } = loadOfNode(node, 'first');
      if (!own) return undefined;
      const inputs = new InputBehaviour(own);
      const filtered = filteredUpdatesOf(own, inputs).find(({ update }) => update.isNamed && !update.isBySnapshot);
      return filtered ? { table: node.name, filteredBy: filtered.update.column.name } : lostInputOf(own, inputs)?.loss;
    });
  },
  { same: isDeepStrictEqual, retain: true },
);

function lossOf(table: TableIdentity, inputs: InputBehaviour): Loss | undefined {
  if (table.node) return lossOfNode(table.node);
  return inputs.statedOf(table).deletes ? { table: nameOfTable(table) } : undefined;
}

export interface LostInput {
  readonly route: Route;
  readonly loss: Loss;
}

function lostInputOf(operation: Operation, inputs: InputBehaviour): LostInput | undefined {
  for (const route of routesOf(operation).filter(({ isRequired }) => isRequired)) {
    const loss = route.scan.table.isThis ? undefined : lossOf(route.scan.table, inputs);
    if (loss) return { route, loss };
  }
  return undefined;
}

/** An input whose rows vanish, while those that were made of them stay. */
export function missedDeletesOf(write: Write, inputs: InputBehaviour): LostInput | undefined {
  if (!addsRows(write.effect) || !inputs.mayAnyChange()) return undefined;
  const lost = lostInputOf(write, inputs);
  return lost && removesNoRows(write) ? lost : undefined;
}

/** A window on the clock that a full refresh has too, beside another filter that picks the increment. */
export function rollingWindowOf(write: Write): { route: Route; bound: RowBound } | undefined {
  if (!write.model || !addsRows(write.effect)) return undefined;
  const windows = movingBoundsOf(write).filter(
    ({ from, side, isEquality, condition, limit }) =>
      from === 'clock' &&
      side === 'lower' &&
      !isEquality &&
      (limit.days ?? -1) < 0 &&
      isHeldByRun(write.lowered.sql, condition.expr, 'first'),
  );
  for (const bound of windows) {
    const columns = storedBehind([bound.subject]);
    const route = routesOf(write).find(
      (each) =>
        each.isRequired &&
        each.isLeading &&
        each.gates.length > 0 &&
        each.steps.includes(bound.condition.relation) &&
        columns.some((column) => isColumnOf(each, column)),
    );
    if (route && removesNoRows(write)) return { route, bound };
  }
  return undefined;
}

export interface ChangingKey {
  readonly route: Route;
  readonly update: UpdatedColumn;
  /** The part of the target's key that is made of the column. */
  readonly keyName: string;
}

/** A part of the key that an update changes, so that the row is stored anew beside its old self. */
export function changingKeyOf(write: Write, inputs: InputBehaviour): ChangingKey | undefined {
  if (write.effect !== 'upsert' || !inputs.mayAnyChange()) return undefined;
  const parts = write.keys.flatMap(({ name, value }) =>
    storedBehind(value ? [value] : []).map((column) => ({ keyName: name, column })),
  );
  // A key that holds the time of each change is meant to keep every version.
  const bounded = new Set(storedBehind(movingBoundsOf(write).map(({ subject }) => subject)));
  if (parts.some(({ column }) => bounded.has(column) && inputs.mayMoveWithUpdates(column))) return undefined;
  for (const { keyName, column } of parts) {
    const update = inputs.updateOf(column);
    const route = update && routesOf(write).find((each) => isColumnOf(each, column));
    if (!update || !route) continue;
    // With no key of its own, what the target's key is made of is taken for it.
    const isBesideKey = !update.isBySnapshot && inputs.keysOf(update.table).length > 0 && !isTemporal(column.type);
    if ((update.isNamed || isBesideKey) && removesNoRows(write)) return { route, update, keyName };
  }
  return undefined;
}
