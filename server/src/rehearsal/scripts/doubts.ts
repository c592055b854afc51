// What a script relies on that no rehearsal can know, and that could make a difference untrue.
import { conventionsAt } from '../../analysis/conventions';
import { tableGraphOf } from '../../analysis/lineage/table-graph';
import { conditionsAmong } from '../../analysis/predicates/conditions';
import { relationsOf } from '../../analysis/predicates/flow';
import { holdsRunDate } from '../../analysis/time/run-dates';
import { encloses, type Span } from '../../base/source-file';
import type { Script } from '../../project/handles';
import type { Effect } from '../../semantic/effect';
import { loadOfScript, writesTo } from '../../semantic/load';
import { sqlOfScript } from '../../semantic/sql';
import { hasFixedName, isSameTable, tableId, type Table } from '../../semantic/table';
import { shortened } from '../not-run';
import type { Stage } from '../stage';
import type { Outline } from '../subject';
import type { World } from '../world/world';
import { factsOf } from '../../program/definitions';
import type { Parameters } from '../../program/parameters';
import type { Plan } from './plan';
import { isVariableTable } from '../../program/variables';

/** With a parameter anywhere in its name, each run may be given another table. */
const PARAMETER_IN_NAME = /[&{«]|\$\(|^:/;

const REMOVING = new Set<Effect>(['empty', 'drop', 'build', 'replace-table', 'delete']);

/** Each completes "the load also depends on". */
export function doubtsOf(script: Script, { world, outline }: Stage, plan: Plan, parameters: Parameters): string[] {
  const { sql: text, assumptions } = sqlOfScript(script);
  return [
    ...(assumptions.length > 0 ? ['a branch or loop of its template on an unknown value'] : []),
    ...plan.unknown.map(({ place }) => shortened(text.slice(place.start, place.end))),
    ...decisiveParametersOf(outline, plan, parameters).map((written) => `the value of ${written}`),
    ...doubtsOfInputs(script, world, outline, plan),
    ...doubtsOfTarget(script, outline, plan),
    ...(outline.schedule?.isInDoubt ? ["its DAG's schedule"] : []),
    ...(world.bounds.some(takesLimitedStep) ? ['how many runs it takes to catch up'] : []),
  ];
}

/** As `placed_at <= watermark + 1 day` does. */
const takesLimitedStep = ({ mover, isUpper, operator, limit }: World['bounds'][number]): boolean =>
  mover === 'target' && isUpper && operator !== '=' && limit.kind !== 'column';

/** Those of unknown value that choose rows or a partition, as written. */
function decisiveParametersOf({ operations }: Outline, { instructions }: Plan, { fixed }: Parameters): string[] {
  const decisive: Span[] = [
    ...conditionsAmong(operations.flatMap(relationsOf)).map(({ expr }) => expr),
    ...instructions.flatMap(({ statement }) => (statement.kind === 'insert' ? statement.partition : [])),
    ...instructions
      .filter(({ steps }) => steps.some(({ target }) => target && isVariableTable(target.table.name)))
      .map(({ place }) => place),
  ];
  return fixed.filter((use) => decisive.some((span) => encloses(span, use))).map(({ written }) => written);
}

/** A load that takes every row of a table may count on finding only new ones there. */
function doubtsOfInputs(script: Script, world: World, { write, looksBack }: Outline, plan: Plan): string[] {
  const takesAll =
    world.bounds.length === 0 && (write.effect === 'upsert' || (write.effect === 'append' && !looksBack));
  const conventions = conventionsAt(script.workspace, script.path);
  const mayBeRefilled = (table: Table): boolean =>
    !losesRowsIn(plan, table) &&
    (conventions.suggests('staging', table.name) ||
      PARAMETER_IN_NAME.test(table.name) ||
      losesRowsElsewhere(script, table, plan));
  const leading = world.inputs.filter(({ isLeading }) => isLeading);
  const isOfOneRun = (table: Table): boolean =>
    holdsRunDate(write.lowered.sql, table.name) || isCopiedAfresh(script, table);
  const batches = plan.rebuilds
    ? []
    : leading.filter(({ table }) => isOfOneRun(table) || (takesAll && mayBeRefilled(table)));
  const changedBeside = plan.consumed.filter((table) => !leading.some(({ id }) => id === tableId(table)));
  return [
    ...batches.map(({ name }) => `whatever refills ${name} between two runs`),
    ...changedBeside.map(({ name }) => `the rows that ${name} starts with`),
  ];
}

/** The script copies files into it, and it holds no rows of the run before. */
function isCopiedAfresh(script: Script, table: Table): boolean {
  const writes = writesTo(loadOfScript(script), table);
  const startsEmpty = writes.some(({ effect, lifetime }) => REMOVING.has(effect) || lifetime?.isTemporary);
  return startsEmpty && writes.some(({ statement }) => statement?.kind === 'copy');
}

/** A bare append may count on its table to replace rows, as Cassandra's do, or on another script to clear it. */
function doubtsOfTarget(script: Script, { write, looksBack, target, schedule }: Outline, plan: Plan): string[] {
  if (plan.rebuilds || write.effect !== 'append' || losesRowsIn(plan, target)) return [];
  const mayFold = !hasFixedName(target.name) || write.load.dialect.syntax.finalModifier === true;
  if (mayFold && !factsOf(script, target)) return [`whether ${target.name} replaces rows by itself`];
  // A task before this one may delete the period's rows, whatever else the load reads of earlier runs.
  return (!looksBack || schedule) && losesRowsElsewhere(script, target, plan)
    ? [`another script's removal of rows from ${target.name}`]
    : [];
}

const losesRowsIn = ({ instructions }: Plan, table: Table): boolean =>
  instructions
    .flatMap(({ steps }) => steps)
    .some(
      ({ effect, target }) => (effect === 'empty' || effect === 'delete') && target && isSameTable(target.table, table),
    );

function losesRowsElsewhere(script: Script, table: Table, { instructions }: Plan): boolean {
  const vertex = tableGraphOf(script.workspace).find(script, table.name);
  const writers = vertex && 'writers' in vertex ? [...vertex.writers] : [];
  const isOwn = (writer: Script, write: Span): boolean =>
    writer.path === script.path && instructions.some(({ place }) => encloses(place, write));
  return writers.some((writer) =>
    writesTo(loadOfScript(writer), table).some((write) => REMOVING.has(write.effect) && !isOwn(writer, write)),
  );
}
