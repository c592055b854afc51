// The commands that put the affected tables right, in the order in which to run them.
import { reachable } from '../../../base/reachable';
import { nameList } from '../../../base/word-list';
import { configOf, isEphemeral, materializationOf } from '../../../compile/config';
import { postOrder } from '../../../compile/graph';
import { relationOf } from '../../../compile/relation';
import { exactSelectorOf } from '../../../compile/selection/exact-selector';
import { dropStatement } from '../../../dialects/idioms/alterations';
import { firstBatch, latestBatch, withoutZone } from '../../../plan/batch';
import type { Node, Project } from '../../../project/handles';
import type { Workspace } from '../../../project/workspace';
import { dialectOfProject } from '../../../semantic/sql';
import { isTable } from '../../lineage/table-graph';
import type { Vertex } from '../../lineage/vertex';
import { builtChildrenOf } from '../reach';
import { builderOfStoredTable, hasMoved } from '../stored-table';
import { twinOf } from '../twins';
import { isNeverRebuilt } from './history';
import { impactOf, type Affected } from './impact';
import { isBoundView, migrationOf, type Migration } from './migration';
import { canBackfill } from './node-verdict';
import { accumulates, mayDoubleOnRerun } from './own-rows';
import { safekeepingOf } from './safekeeping';
import {
  Schedule,
  sqlStep,
  waitStep,
  type NoteStep,
  type ScriptStep,
  type ScheduleEntry,
  type SqlStep,
} from './schedule';
import { addStepsOfTable, notesOnDoubling } from './script-steps';
import { formerTableOf } from './script-tables';
import { formerOccupantOf } from './takeover';
import { TypedReads } from './typed-reads';

/** `args` follow `dbt`, in the project's folder. They hold none of the user's own options, such as the target. */
interface DbtStep {
  readonly kind: 'dbt';
  readonly project: Project;
  readonly args: readonly string[];
  readonly notes: readonly string[];
}

export type ImpactStep = DbtStep | SqlStep | NoteStep | ScriptStep;

const isReplacedByAnyRun = (node: Node): boolean => ['table', 'view'].includes(materializationOf(node) ?? '');

function backfillFlagsOf(node: Node): string[] | undefined {
  const config = configOf(node);
  const first = firstBatch(config);
  const last = latestBatch(config, node.workspace.now.get());
  const shown = (date: Date): string => withoutZone(date).replace(' 00:00:00', '').replace(' ', 'T');
  return first && last && ['--event-time-start', shown(first.start), '--event-time-end', shown(last.end)];
}

function flagsOf(node: Node, { action, change }: Affected): readonly string[] | undefined {
  if (action !== 'full-refresh') return isReplacedByAnyRun(node) ? undefined : [];
  return (canBackfill(node, change) ? backfillFlagsOf(node) : undefined) ?? ['--full-refresh'];
}

type Migrations = ReadonlyMap<Node, Migration | undefined>;

const migrationsOf = (affected: readonly Affected[]): Migrations =>
  new Map(
    affected.flatMap(({ vertex, action, change }) =>
      action === 'migrate' && !isTable(vertex) ? [[vertex, migrationOf(vertex, change)] as const] : [],
    ),
  );

/** The views that the engine drops along with the tables that dbt replaces, though nothing about them has changed. */
function droppedViewsOf(affected: readonly Affected[], migrations: Migrations, typedReads: TypedReads): Set<Node> {
  const replaced = affected.flatMap((each) => {
    const { vertex } = each;
    if (isTable(vertex) || !dialectOfProject(vertex.project).dropTakesViews) return [];
    const keepsTable = builderOfStoredTable(vertex) !== undefined || vertex.kind === 'seed';
    const isRefreshed = flagsOf(vertex, each)?.includes('--full-refresh');
    return !keepsTable || isRefreshed || migrations.get(vertex)?.dropsViews ? vertex : [];
  });
  const dependents = (node: Node): Node[] =>
    [...builtChildrenOf(node), ...typedReads.findReadersOf(node)].filter(
      (child) => isEphemeral(child) || isBoundView(child),
    );
  const listed = new Set(affected.map(({ vertex }) => vertex));
  return new Set([...reachable(replaced, dependents)].filter((node) => !listed.has(node) && !isEphemeral(node)));
}

/** dbt ignores `--full-refresh` where the config forbids it, though a table that was rebuilt in each run has nothing to lose. */
function droppingOf(node: Node): SqlStep {
  const stored = formerOccupantOf(node) ?? twinOf(node) ?? node;
  const drop = dropStatement(dialectOfProject(node.project), relationOf(node).text, materializationOf(stored));
  return sqlStep(`Drop ${node.name}, whose \`full_refresh: false\` keeps dbt from replacing it`, drop);
}

/** Whether the next ordinary run finds the rows of earlier ones. */
function keepsStoredRows(node: Node): boolean {
  const twin = twinOf(node);
  return builderOfStoredTable(node) !== undefined || (twin !== undefined && !hasMoved(node, twin) && accumulates(twin));
}

/** Gives the slot after which the table is right. */
function addStepsOfNode(
  schedule: Schedule,
  node: Node,
  affected: Affected,
  migration: Migration | undefined,
  parents: readonly ScheduleEntry[],
): ScheduleEntry {
  const flags = flagsOf(node, affected);
  const fitting = migration && sqlStep(`Fit ${node.name} to its new logic`, migration.before, migration.notes);
  const first = isNeverRebuilt(node) && flags?.includes('--full-refresh') ? droppingOf(node) : fitting;
  const awaited = first ? [schedule.add(first, parents)] : parents;
  const mustWait =
    affected.action !== 'full-refresh' && mayDoubleOnRerun(node) && (migration !== undefined || keepsStoredRows(node));
  const run = mustWait
    ? schedule.add(waitStep(node.name, affected.change), awaited)
    : schedule.build(node, flags, awaited);
  if (!migration?.after) return run;
  return schedule.add(sqlStep(`After that run, fill the new columns of ${node.name}`, migration.after), [run]);
}

function stepsIn(
  { slots }: Schedule,
  droppedViews: ReadonlySet<Node>,
  startsEmpty: (table: Vertex) => boolean,
): ImpactStep[] {
  // A test that also reads a table of a later step must wait for that step.
  const tests = slots.filter(({ kind }) => kind === 'build').length > 1 ? ['--indirect-selection', 'buildable'] : [];
  return slots.flatMap((slot): ImpactStep | [] => {
    if (slot.kind === 'script')
      return { ...slot, notes: [...slot.notes, ...notesOnDoubling(slot.script, startsEmpty)] };
    if (slot.kind === 'sql' && slot.sql === '')
      return slot.notes.length > 0 ? { kind: 'note', title: slot.title, notes: slot.notes } : [];
    if (slot.kind !== 'build') return slot;
    const { project, flags = [], nodes } = slot;
    const dropped = nodes.filter((node) => droppedViews.has(node)).map(({ name }) => name);
    const note = `${dialectOfProject(project).title} drops a view along with what it reads, so this makes ${nameList(dropped)} again.`;
    const args = ['build', ...flags, ...tests, '--select', ...nodes.map(exactSelectorOf)];
    return { kind: 'dbt', project, args, notes: dropped.length > 0 ? [note] : [] };
  });
}

export function stepsOfImpact(workspace: Workspace): ImpactStep[] {
  const affected = impactOf(workspace);
  const byVertex = new Map(affected.map((each) => [each.vertex, each]));
  const migrations = migrationsOf(affected);
  const typedReads = new TypedReads(byVertex.keys());
  const droppedViews = droppedViewsOf(affected, migrations, typedReads);
  const parentsOf = (vertex: Vertex): Vertex[] => typedReads.allParentsOf(vertex);
  const schedule = new Schedule();
  const addSteps = (vertex: Vertex, parents: readonly ScheduleEntry[]): ScheduleEntry | undefined => {
    const own = byVertex.get(vertex);
    if (isTable(vertex)) return own && addStepsOfTable(schedule, vertex, own, parents);
    if (own) return addStepsOfNode(schedule, vertex, own, migrations.get(vertex), parents);
    return droppedViews.has(vertex) ? schedule.build(vertex, undefined, parents) : undefined;
  };
  // An unaffected table passes on what its own parents wait for.
  const readyAfter = new Map<Vertex, readonly ScheduleEntry[]>();
  for (const vertex of postOrder([...byVertex.keys(), ...droppedViews], parentsOf)) {
    const parents = [...new Set(parentsOf(vertex).flatMap((parent) => readyAfter.get(parent) ?? []))];
    schedule.close(typedReads.parentsOf(vertex).flatMap((parent) => readyAfter.get(parent) ?? []));
    const slot = addSteps(vertex, parents);
    readyAfter.set(vertex, slot ? [slot] : parents);
  }
  const startsEmpty = (table: Vertex): boolean =>
    byVertex.get(table)?.action === 'full-refresh' || (isTable(table) && !formerTableOf(table));
  return [...safekeepingOf(affected), ...stepsIn(schedule, droppedViews, startsEmpty)];
}
