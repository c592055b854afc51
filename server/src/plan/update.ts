// What a run does to a table that it keeps: an incremental load, or a snapshot's changes.
import { incrementalFactsOf } from '../dialects/adapters/incremental';
import type { Compiled } from '../compile/runs';
import { followLoad, loadMacroOf } from './follow';
import { step, type Job, type PlanStep } from './job';
import type { Recipe, Staging, Work } from './recipes/recipe';
import type { SnapshotQueries } from './snapshot-query';
import { writtenLoadOf } from './strategy';

const SCHEMA_CHANGES = new Map<string | undefined, string>([
  ['fail', "Fail if the query's columns are not the table's"],
  ['append_new_columns', 'Add any column that the query has gained'],
  ['sync_all_columns', 'Add, drop and retype columns until the table matches the query'],
]);

const around = ({ steps, after = [], cleanup = [] }: Staging, load: readonly PlanStep[]): Work => ({
  steps: [...steps, ...load, ...after],
  cleanup,
});

/** `followed` is the run of the user's macro, where one writes the load. */
export function loadIncrement(job: Job, recipe: Recipe): Work & { readonly followed?: Compiled } {
  const staging = recipe.stage(job, job.select);
  const schemaChange =
    staging.relation &&
    !incrementalFactsOf(job.adapter).readsOnlyKey &&
    SCHEMA_CHANGES.get(job.setting('on_schema_change'));
  const checks = schemaChange ? [{ title: schemaChange }] : [];
  const macro = loadMacroOf(job);
  if (macro) {
    const followed = followLoad(job, macro, staging);
    const written = [...followed.statements, followed].map(({ sql }) => sql.trim()).filter(Boolean);
    const title = `Run what the macro ${macro.name} writes`;
    return {
      ...around(staging, [
        ...checks,
        ...(followed.errors.length > 0 ? [{ title }] : written.map((sql) => step(title, sql))),
      ]),
      followed,
    };
  }
  const load = job.refresh.strategy && writtenLoadOf(job.refresh.strategy);
  if (load === undefined) return { steps: [] };
  return around(staging, [...checks, ...(recipe.loads[load]?.(job, staging.source) ?? [])]);
}

export function updateSnapshot(job: Job, recipe: Recipe, queries: SnapshotQueries): Work {
  const staging = recipe.stage(job, queries.changes());
  return around(staging, [
    { title: 'Add any column that the query has gained' },
    ...recipe.snapshot.apply(job, staging.source, queries.columns),
  ]);
}
