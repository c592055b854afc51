import { conventionsOf } from '../../analysis/conventions';
import { appendsVersionsTo } from '../../analysis/history/kept-values';
import { finished, type Steps } from '../../base/steps';
import { bareColumnName } from '../../semantic/column';
import { columnNamed } from '../../semantic/declared-columns';
import type { Value } from '../../semantic/follow';
import { mayBeSameTable } from '../../semantic/table';
import { NotRun } from '../not-run';
import type { Outline } from '../subject';
import { hasBuildWindow } from './build-window';
import { applyDataTests } from './data-tests';
import { callsBehind, callsOnStoredRows } from './decisive-calls';
import { divisorsOf } from './divisors';
import { assembledTimeDoubt, clockDoubt, scheduleDoubt, WAIVED_DOUBT } from './doubts';
import { markEpochSlots } from './epoch-slots';
import { readsNeighbours, slotsFinerThanKey } from './groupings';
import { assignDeclaredKeys, presumeKeys, presumeSingleRows } from './input-keys';
import { linkJoinedSlots, markLeadingInputs } from './joins';
import { markPeriodSlots } from './period-slots';
import { assignRecurrence } from './recurrence';
import { assignPartitionRoles, assignUsedRoles, settleRoles } from './roles';
import { RouteFinder } from './routes';
import { stampsOf } from './stamps';
import { summariesOf } from './summaries';
import { columnOf, slotIn, Survey } from './survey';
import {
  filtersOf,
  findMovingBounds,
  moverOf,
  movingComparisons,
  slotsTestedByClock,
  timingOf,
  varsLimiting,
} from './timing';
import { Tracer } from './trace';
import type { Input, Slot, World } from './world';

/** How far to go in standing in for what the rows cannot get through. */
export interface Approach {
  readonly seesThroughViews: boolean;
  readonly waivesFilters: boolean;
}

export const worldOf = (outline: Outline, approach: Approach): World => finished(worldInSteps(outline, approach));

export function* worldInSteps(outline: Outline, { seesThroughViews, waivesFilters }: Approach): Steps<World> {
  const survey = new Survey(outline, seesThroughViews);
  const tracer = new Tracer(survey);
  const conventions = conventionsOf(outline.write.lowered.sql);
  const inputs = [...survey.inputs.values()];

  yield* assignUsedRoles(tracer);
  for (const value of survey.values) if (value.kind === 'stored') addPlainSlot(survey, value);
  addChangingSlots(survey);
  for (const input of inputs) assignDeclaredKeys(input, tracer);
  applyDataTests(survey);
  const links = linkJoinedSlots(tracer);
  yield;
  const bounds = findMovingBounds(tracer);
  markPeriodSlots(tracer, bounds);
  markEpochSlots(tracer, bounds);
  yield;
  const keyValues = keyValuesOf(survey);
  const keySlots = [...new Set(keyValues.flatMap((value) => tracer.slotsOf(value)))];
  const partitions = outline.write.effect === 'replace-partitions' ? (outline.write.partitioning?.exprs ?? []) : [];
  for (const slot of [...keySlots, ...partitions.flatMap((value) => tracer.slotsOf(value))]) slot.isInTargetKey = true;
  assignPartitionRoles(tracer);
  for (const input of inputs) arrangeColumns(input);
  settleRoles(tracer, conventions);
  yield;
  markLeadingInputs(tracer);
  for (const input of inputs) presumeKeys(input);
  const keyRecurs = assignRecurrence(tracer, links, keySlots, conventions);
  yield;

  const finder = new RouteFinder(tracer, waivesFilters);
  yield;
  const routes = finder.routes();
  presumeSingleRows(tracer, routes);
  if (outline.write.model)
    compareRuns(finder.leadingInputsOf(outline.firstOperations), finder.leadingInputsOf(outline.operations));
  const endsAtDateVar = bounds.some(
    (bound) => bound.isUpper && varsLimiting(bound).some((label) => outline.dateVars?.has(label)),
  );
  const decisive = [
    ...partitions,
    ...bounds.flatMap(({ subject, limit }) => [subject, limit]),
    ...movingComparisons(tracer),
  ];
  yield;
  const world: World = {
    inputs,
    views: new Set(survey.views.keys()),
    twins: survey.twins,
    routes,
    escapes: finder.escapes,
    timing: timingOf(tracer, bounds),
    bounds,
    filters: filtersOf(bounds),
    waived: finder.waived,
    stamps: new Set([...stampsOf(tracer), ...(outline.stamps ?? [])]),
    callsInIncrement: [...decisive.flatMap((value) => callsBehind(tracer, value)), ...callsOnStoredRows(tracer)],
    callsInKey: keyValues.flatMap((value) => callsBehind(tracer, value)),
    doubt:
      clockDoubt(bounds) ??
      assembledTimeDoubt(tracer, bounds) ??
      (waivesFilters || finder.waivesEquality ? WAIVED_DOUBT : undefined),
    divisors: divisorsOf(tracer),
    summaries: summariesOf(tracer, routes),
    keyRecurs,
    finerThanKey: slotsFinerThanKey(tracer, keySlots),
    ordersVersions: readsNeighbours(tracer),
    testedByClock: slotsTestedByClock(tracer),
    keepsVersions: keepsVersions(outline, keySlots),
    hasBuildWindow: hasBuildWindow(survey),
    runsOncePerPeriod: outline.runsOncePerPeriod ?? endsAtDateVar,
    endsAtDateVar,
    scheduleDoubt: endsAtDateVar ? scheduleDoubt(bounds) : undefined,
    keyReadsClock: [...keyValues, ...partitions].some(
      (value) => moverOf(tracer, outline.write.lowered, value) === 'clock',
    ),
    reads: (table) =>
      survey.parts.some(({ relations }) =>
        relations.some((each) => each.kind === 'scan' && mayBeSameTable(each.table, table)),
      ),
    slotsBehind: (key) => survey.writtenAs(key).flatMap((column) => tracer.trace(column).map(({ slot }) => slot)),
  };
  survey.seal();
  return world;
}

/** A model shows it by a key that has the time of a row's last change in it. */
function keepsVersions({ write, target }: Outline, keySlots: readonly Slot[]): boolean {
  const { script } = write.lowered.sql;
  if (script) return appendsVersionsTo(script, target);
  return keySlots.length > 1 && keySlots.some(({ isBounded, notes }) => isBounded && notes === 'change');
}

/** A model may read other tables once it exists. */
function compareRuns(ofFirstRun: readonly Input[], ofLaterRuns: readonly Input[]): void {
  const unrefreshed = ofLaterRuns.find((input) => !ofFirstRun.includes(input));
  if (unrefreshed) {
    const reason = `Later runs take rows from ${unrefreshed.name}, which a full refresh does not read.`;
    throw new NotRun('unknown-value', reason, 'Let the full refresh read it too, itself or through a view.');
  }
  for (const input of ofFirstRun) input.isFrozen = ofLaterRuns.length > 0 && !ofLaterRuns.includes(input);
}

function addPlainSlot(survey: Survey, stored: Extract<Value, { kind: 'stored' }>): void {
  const input = survey.inputOf(stored.table);
  if (input && columnOf(input, stored).slots.length === 0) survey.slotOf(stored, []);
}

/** A column that is declared to change exists, even where only a star reads it. In a union, it would widen one arm alone. */
function addChangingSlots({ inputs, parts, outline }: Survey): void {
  if (parts.some(({ relations }) => relations.some(({ kind }) => kind === 'set operation'))) return;
  for (const input of inputs.values()) {
    const { updates } = input.declared;
    if (input.isComplete || typeof updates !== 'object') continue;
    for (const name of updates.filter((each) => !columnNamed(input.columns, each)))
      slotIn(input, columnOf(input, bareColumnName(name, outline.write.lowered.sql.dialect)));
  }
}

function keyValuesOf(survey: Survey): Value[] {
  const { write, history, key } = survey.outline;
  const configured = write.keys.flatMap(({ value }) => value ?? []);
  // A snapshot's key may be an expression, which is no column of its query.
  if (history) return write.effect === 'snapshot' ? configured : history.key.flatMap((each) => survey.writtenAs(each));
  return configured.length > 0 ? configured : key.flatMap((each) => survey.writtenAs(each));
}

/** Stars over tables whose columns we made up must agree in their order, for a union of them to match. */
function arrangeColumns(input: Input): void {
  if (input.columns.length === 0) slotIn(input, columnOf(input, { name: 'id', key: 'id' }));
  if (!input.isComplete) input.columns.sort((a, b) => (a.key < b.key ? -1 : 1));
}
