import { queryBy } from '../base/query';
import type { Unknown } from '../base/unknown';
import { dialects } from '../dialects/engines';
import type { Node } from '../project/handles';
import { compiled, compiledHooks, compiledWith } from '../compile/compiled';
import { configOf } from '../compile/config';
import type { TemplateFault } from '../compile/outcome';
import { customMaterialization } from '../compile/overrides';
import { relationOf } from '../compile/relation';
import type { MappedSql, Run } from '../compile/run-pass';
import type { Compiled, CompiledHook } from '../compile/runs';
import { firstBatch, latestBatch, UNKNOWN_PERIOD, type Batch } from './batch';
import { isKnown, textOf } from './config-values';
import { faultOf } from './fault';
import { evaluate } from './follow';
import { Job, step, UNKNOWN_COLUMNS, UNKNOWN_PARTITION, UNKNOWN_TYPE, type PlanStep } from './job';
import { notesOn } from './notes';
import { pointerJobOf } from './pointer';
import { create, rebuild } from './rebuild';
import type { Recipe, Work } from './recipes/recipe';
import { recipeOf } from './recipes/recipes';
import { refreshOf, type Refresh } from './refresh';
import { sentenceOf } from './sentence';
import { SnapshotQueries } from './snapshot-query';
import type { Fault } from './strategy';
import { loadIncrement, updateSnapshot } from './update';

/** What one run does to a node's relation. */
interface Plan {
  /** With names in backticks, as in the notes. */
  readonly sentence: string;
  /** In order. Empty where nothing runs or nothing is known, and then the sentence or a note says which. */
  readonly steps: readonly PlanStep[];
  readonly notes: readonly string[];
  readonly unknowns: readonly Unknown[];
  readonly errors: readonly TemplateFault[];
  /** The SQL in the steps that the project's own templates wrote. */
  readonly parts: readonly MappedSql[];
  /** Why this run fails. There are no steps then. */
  readonly fault?: Fault;
}

const FOLLOWED = ['table', 'view', 'incremental', 'snapshot'];

/** The run that takes place: `full_refresh` overrules dbt's flag either way, and a snapshot ignores both. */
function runInForce(node: Node, { materialization }: Refresh, run: Run): Run {
  if (run === 'first') return run;
  if (materialization === 'snapshot') return 'incremental';
  const forced = configOf(node).get('full_refresh');
  return typeof forced === 'boolean' ? (forced ? 'full-refresh' : 'incremental') : run;
}

/** Why a node whose sentence is known has no steps. */
function whyNoSteps(node: Node, { materialization }: Refresh): string | undefined {
  if (node.language === 'python') return 'A Python model runs in the warehouse, in a way that we cannot follow.';
  const strategy = textOf(configOf(node).get('strategy'));
  if (materialization === 'snapshot' && strategy !== 'timestamp' && strategy !== 'check')
    return "We can follow a snapshot's `timestamp` and `check` strategies only.";
  return undefined;
}

function compiledBatch(node: Node, run: Run, batch: Batch, recipe: Recipe): Compiled {
  const filter = (parent: Node, printed: string) => {
    const column = textOf(configOf(parent).get('event_time'));
    return column ? recipe.filterParent(printed, column, batch, textOf(relationOf(parent).identifier) ?? '') : printed;
  };
  return compiledWith(node, run, { batch: { ...batch, filter } });
}

function workOf(job: Job, recipe: Recipe, run: Run): Work & { readonly followed?: Compiled } {
  const { materialization } = job.refresh;
  if (materialization === 'table' || materialization === 'view')
    return rebuild(job, recipe, materialization, run !== 'first');
  if (materialization === 'incremental') {
    if (run === 'incremental') return loadIncrement(job, recipe);
    return run === 'first' ? create(job, recipe, job.select) : rebuild(job, recipe, 'table', true);
  }
  const { nameCase } = dialects[job.adapter.dialect].syntax;
  const queries = new SnapshotQueries(job, {
    now: evaluate(job.node, run, 'snapshot_get_time()').sql.trim(),
    hash: recipe.snapshot.hash,
    stored: (name) => (nameCase === 'upper' ? name.toUpperCase() : nameCase === 'lower' ? name.toLowerCase() : name),
  });
  return run === 'first' ? create(job, recipe, queries.first()) : updateSnapshot(job, recipe, queries);
}

/** The work between its hooks, in its transaction. */
function inOrder(job: Job, recipe: Recipe, hooks: readonly CompiledHook[], work: Work): PlanStep[] {
  const hookSteps = (when: CompiledHook['when'], inTransaction: boolean) =>
    hooks
      .filter((hook) => hook.when === when && hook.inTransaction === inTransaction)
      .flatMap((hook) => [...hook.statements, hook].map(({ sql }) => sql.trim()))
      .filter(Boolean)
      .map((sql) => step(`Run a ${when}-hook`, sql));
  const header = job.setting('sql_header')?.trim();
  return [
    ...hookSteps('pre', false),
    ...(recipe.transaction ? [step('Begin', 'begin')] : []),
    ...hookSteps('pre', true),
    ...(header ? [step('Run the SQL header', header)] : []),
    ...work.steps,
    ...hookSteps('post', true),
    ...(job.isSet('grants') ? [{ title: 'Grant and revoke until the privileges are those of `grants`' }] : []),
    ...(job.isSet('persist_docs') ? [{ title: 'Store the descriptions as comments' }] : []),
    ...(recipe.transaction ? [step('Commit', 'commit')] : []),
    ...(work.cleanup ?? []),
    ...hookSteps('post', false),
  ];
}

function pointerSteps(job: Job, recipe: Recipe, run: Run): PlanStep[] {
  const pointer = pointerJobOf(job, run);
  if (!pointer) return [];
  const keepsTable = job.refresh.materialization === 'incremental' && run === 'incremental';
  const exists = run !== 'first' && (keepsTable || !recipe.dropsDependentViews);
  const steps = inOrder(pointer, recipe, [], rebuild(pointer, recipe, 'view', exists));
  return [{ title: `Point the view ${pointer.identifier} to this, the latest version` }, ...steps];
}

function sentenceForRun(node: Node, run: Run): string {
  const { materialization } = refreshOf(node);
  if (run === 'first') return materialization === 'view' ? 'Creates the view.' : 'Creates the table from the query.';
  return materialization === 'incremental' && run === 'full-refresh'
    ? 'Builds the whole table anew, and discards every stored row.'
    : sentenceOf(node);
}

export const planOf = queryBy((node: Node, asked: Run): Plan => {
  const refresh = refreshOf(node);
  const { adapter, materialization = '', strategy } = refresh;
  const bare = (...notes: string[]): Plan => ({
    sentence: sentenceOf(node),
    steps: [],
    notes,
    unknowns: [],
    errors: [],
    parts: [],
  });
  if (!FOLLOWED.includes(materialization) || (refresh.custom && !strategy)) return bare();
  const own = strategy && customMaterialization(node, adapter, materialization);
  if (own) return bare(`The macro \`${own.name}\` of ${own.package.name} sends its statements.`);
  if (!adapter) return bare("The statements of this project's adapter are unknown to us.");
  const obstacle = whyNoSteps(node, refresh);
  if (obstacle) return bare(obstacle);
  const recipe = recipeOf(adapter);

  const run = runInForce(node, refresh, asked);
  const keepsTable = run === 'incremental' && (materialization === 'incremental' || materialization === 'snapshot');
  const fault = faultOf(node);
  if (fault && (keepsTable || fault.stopsEveryRun)) return { ...bare(), fault };
  if (keepsTable && !refresh.custom && refresh.method === 'unknown') return bare();

  const config = configOf(node);
  const isBatched = strategy?.name === 'microbatch';
  const batch = !isBatched
    ? undefined
    : keepsTable
      ? latestBatch(config, node.workspace.now.get())
      : firstBatch(config);
  const model = batch ? compiledBatch(node, run, batch, recipe) : compiled(node, run);
  const job = new Job(node, adapter, model.sql.trim(), batch);
  const allHooks = compiledHooks(node, run);
  const skipped = recipe.runsOutsideHooks(materialization) ? [] : allHooks.filter((hook) => !hook.inTransaction);
  const hooks = allHooks.filter((hook) => !skipped.includes(hook));
  const work = workOf(job, recipe, run);
  const steps = [
    ...model.statements.map(({ sql }) => step('Run a query of the template', sql.trim())),
    ...inOrder(job, recipe, hooks, { ...work, steps: [...work.steps, ...(recipe.finish?.(job, run) ?? [])] }),
    ...pointerSteps(job, recipe, run),
  ];

  const parts = [model, ...hooks, ...(work.followed ? [work.followed] : [])];
  const ours = [UNKNOWN_COLUMNS, UNKNOWN_TYPE, UNKNOWN_PARTITION, UNKNOWN_PERIOD].filter(({ placeholder }) =>
    steps.some(({ sql }) => sql?.includes(placeholder)),
  );
  const notes = [
    ...(materialization === 'incremental' && run !== asked
      ? [`The model sets \`full_refresh\`, which overrules the command line.`]
      : []),
    ...(materialization === 'incremental' && !isKnown(config.get('full_refresh'))
      ? ['`full_refresh` is not known, and may overrule the command line.']
      : []),
    ...notesOn(job, recipe, keepsTable, skipped),
    ...parts.flatMap(({ assumptions }) => assumptions.map(({ message }) => message)),
  ];
  return {
    sentence: sentenceForRun(node, run),
    steps,
    notes: [...new Set(notes)],
    unknowns: [...parts.flatMap(({ unknowns }) => unknowns), ...ours],
    errors: parts.flatMap(({ errors }) => errors),
    parts: parts.flatMap((part) => [part, ...part.statements]),
  };
});
