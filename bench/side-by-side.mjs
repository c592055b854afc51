// Our commands beside the peers', with a check that each did the same job.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { clearTarget, dbtCore, dbtRust, sqlfluff, sqruff, sqruffOnCompiledSql } from './peers.mjs';
import { ours, timeInTurn } from './process.mjs';
import { writeFiles } from './project.mjs';
import { median, ratio, withSpread } from './statistics.mjs';

/** With no warehouse to ask, every tool compiles the first run. */
const FIRST_RUN = { 'macros/first_run.sql': '{% macro is_incremental() %}{{ return(false) }}{% endmacro %}' };
const COMPILED_COPY = 'compiled_copy';

const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, 'target/manifest.json'), 'utf8'));
const modelsIn = (folder) => Object.values(manifestIn(folder).nodes).filter((node) => node.resource_type === 'model');
const reading = (contender, read) => ({ ...contender, read });
const cold = (contender) => ({
  ...contender,
  before(folder) {
    clearTarget(folder);
    contender.before?.(folder);
  },
});

const ourEdges = (text) =>
  JSON.parse(text).edges.flatMap(({ from, to }) => (to.startsWith('model.') ? [`${from} ${to}`] : []));
const dbtEdges = (_, folder) =>
  modelsIn(folder).flatMap((model) => [...new Set(model.depends_on.nodes)].map((from) => `${from} ${model.unique_id}`));

const squeezed = (id, sql) => `${id} ${sql?.replace(/\s+/g, ' ').trim()}`;
const ourSql = (text) => JSON.parse(text).models.map(({ id, sql }) => squeezed(id, sql));
const dbtSql = (_, folder) => modelsIn(folder).map((model) => squeezed(model.unique_id, model.compiled_code));

function rowsOf(job, label, [own, ...peers], describe) {
  return [own, ...peers].map((each) => [
    job,
    label,
    each.name,
    withSpread(each.times),
    each === own ? '' : ratio(median(each.times), median(own.times)),
    `${Math.round(each.megabytes)} MB`,
    describe(each.work, each === own ? undefined : new Set(own.work)),
  ]);
}

const agreement = (noun) => (items, own) =>
  own ? `${items.filter((item) => own.has(item)).length} of ${items.length} equal` : `${items.length} ${noun}`;

export const SIDE_BY_SIDE_HEADER = [
  'Job',
  'Project',
  'Tool',
  'Median (range)',
  'Against ours',
  'Peak memory',
  'Work done',
];

/** `wanted` says which peers run on a project of this size. */
export function lineageRows({ folder, label }, runs, wanted) {
  const peers = [dbtRust('parse'), dbtCore('parse')].filter(wanted).map((peer) => reading(cold(peer), dbtEdges));
  const results = timeInTurn([reading(ours('lineage', '--format', 'json'), ourEdges), ...peers], folder, runs);
  return rowsOf('lineage', label, results, agreement('edges'));
}

function onFirstRun(folder, work) {
  writeFiles(folder, FIRST_RUN);
  const result = work();
  rmSync(join(folder, Object.keys(FIRST_RUN)[0]));
  return result;
}

export function compileRows({ folder, label }, runs, wanted) {
  const peers = [dbtRust, dbtCore]
    .map((dbt) => reading(cold(dbt('compile', '--exclude', 'resource_type:test')), dbtSql))
    .filter(wanted);
  const own = reading(ours('compile', '--format', 'json'), ourSql);
  return rowsOf(
    'compile',
    label,
    onFirstRun(folder, () => timeInTurn([own, ...peers], folder, runs)),
    agreement('models'),
  );
}

export function checkRows({ folder, label }, runs, wanted) {
  // Outside the project, where `check` would take the copies for load scripts.
  const copy = join(folder, '..', COMPILED_COPY);
  const [{ work: models }] = timeInTurn(
    [reading(ours('compile', '--format', 'json'), (text) => JSON.parse(text).models)],
    folder,
    1,
  );
  writeFiles(copy, Object.fromEntries(models.map(({ id, sql }) => [`${id}.sql`, sql])));
  const filesRead = (text) => `${Object.keys(JSON.parse(text.slice(text.search(/^[[{]/m)))).length} files`;
  const peers = [sqruffOnCompiledSql(copy), sqruff, sqlfluff]
    .filter(wanted)
    .map((peer) => reading(cold(peer), filesRead));
  const own = reading(ours('check', '--format', 'json'), () => `${models.length} models, both runs`);
  const results = timeInTurn([own, ...peers], folder, runs);
  rmSync(copy, { recursive: true });
  return rowsOf('check', label, results, (work) => work);
}

/** The median time of the faster dbt to compile one model, with its caches warm. */
export function warmCompileOf(model, folder, runs, wanted) {
  const peers = [dbtRust, dbtCore]
    .map((dbt) => dbt('compile', '--select', model, '--indirect-selection', 'empty'))
    .filter(wanted);
  const medians = onFirstRun(folder, () =>
    peers.map((peer) => {
      clearTarget(folder);
      return median(timeInTurn([peer], folder, runs + 1)[0].times.slice(-runs));
    }),
  );
  return Math.min(...medians);
}
