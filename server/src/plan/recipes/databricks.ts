// Databricks on a current runtime.
import { flagOf } from '../../project/project-file';
import { varsOf } from '../../project/vars';
import { valueOfYaml } from '../../project/yaml/values';
import { dataOf } from '../../compile/data';
import { computeOf } from '../compute';
import { isSwitchedOn } from '../config-values';
import { step, type Job, type PlanStep } from '../job';
import { plannedChangesOf } from '../row-changes';
import { mergeSnapshot } from '../snapshot-apply';
import {
  allOf,
  assignments,
  bracketed,
  chosenUpdates,
  DEST,
  inserting,
  insertValues,
  lines,
  merge,
  replacePartitions,
  replaceRows,
  selectFrom,
  SOURCE,
  thenIf,
  thenWhere,
} from '../statements';
import type { Loader, Recipe } from './recipe';
import { listClause, matching, SPARK, tablesOf } from './spark';
import { catalogCaveats, dropIfExists, inPeriod, plainTime, stagedIn, temporary, unstaging } from './standard';

const UNIFORM =
  "tblproperties ('delta.enableIcebergCompatV2' = 'true', 'delta.universalFormat.enabledFormats' = 'iceberg')";

const isIceberg = (job: Job): boolean => job.setting('table_format') === 'iceberg';

/** Without the flag, an Iceberg table is a Delta table that Iceberg's clients can read. */
const isManagedIceberg = (job: Job): boolean =>
  isIceberg(job) && flagOf(job.node.project, 'use_managed_iceberg') === true;

const formatOf = (job: Job): string => (isManagedIceberg(job) ? 'iceberg' : (job.setting('file_format') ?? 'delta'));

const nullSafe = (job: Job, columns: readonly string[], left: string, right: string): string[] =>
  columns.map((column) => `${left}.${job.quote(column)} <=> ${right}.${job.quote(column)}`);

const mergeByClauses: Loader = (job, source) => {
  const changes = plannedChangesOf(job.node);
  if (!changes) return [{ title: 'Merge the new batch by the clauses in the config' }];
  const { deletions, updates, insertion } = changes;
  const target = job.setting('target_alias') ?? DEST;
  const alias = job.setting('source_alias') ?? SOURCE;
  const evolution = isSwitchedOn(job.config.get('merge_with_schema_evolution')) ? 'with schema evolution ' : '';
  const namesColumns = (job.setting('on_schema_change') ?? 'ignore') !== 'ignore';
  const listed = job.settings('merge_update_columns').map((name) => job.quote(name));
  const updated = listed.length > 0 ? listed : (chosenUpdates(job) ?? (namesColumns ? job.columns : undefined));
  // The clause is written even with no key, when nothing can match.
  const update = `${thenIf(job, 'matched_condition')} update set ${updated ? assignments(updated, alias) : '*'}`;
  const insert = namesColumns ? insertValues(job.columns, alias) : 'insert *';
  const bySource = [...deletions, ...updates].flatMap((change) =>
    change.rows === 'unmatched'
      ? `by source ${thenWhere(change.conditions)} ${'action' in change ? change.action : 'delete'}`
      : [],
  );
  return [
    merge(job, source, {
      head: `merge ${evolution}into ${job.target} as ${target}\nusing ${source} as ${alias}`,
      on: matching(job, nullSafe(job, job.keys, alias, target)),
      matched: isSwitchedOn(job.config.get('skip_matched_step')) ? [] : [update],
      notMatched: [...(insertion ? [`${thenWhere(insertion.conditions)} ${insert}`] : []), ...bySource],
    }),
  ];
};

const replaceWhere = (job: Job, source: string, conditions: readonly string[]): PlanStep[] => [
  step(
    conditions.length > 0 ? 'Replace the selected rows' : 'Insert the new batch',
    lines(
      `insert into ${job.target} by name`,
      conditions.length > 0 && `replace where ${allOf(conditions)}`,
      `table ${source}`,
    ),
  ),
];

const replaceOn = (job: Job, columns: readonly string[], [target, alias]: [string, string], select: string): string =>
  `insert into table ${job.target} as ${target}\nreplace on (${nullSafe(job, columns, target, alias).join(' and ')})\n(${select}) as ${alias}`;

const overwritesOnCluster = (job: Job): boolean =>
  job.refresh.strategy?.name === 'insert_overwrite' && computeOf(job.node) === 'cluster';

function optimizeSteps(job: Job): PlanStep[] {
  const isLiquid = job.isSet('liquid_clustered_by') || job.isSet('auto_liquid_cluster');
  const zorder = !isLiquid && listClause(job, 'zorder by', 'zorder');
  const varIsOn = (name: string) => {
    const value = varsOf(job.node.package).get(name)?.value;
    return value !== undefined && isSwitchedOn(dataOf(valueOfYaml(value)));
  };
  const isSkipped =
    job.isSet('skip_optimize') || ['DATABRICKS_SKIP_OPTIMIZE', 'databricks_skip_optimize'].some(varIsOn);
  const isBuiltTable = job.refresh.materialization === 'table' || job.refresh.materialization === 'incremental';
  if (isSkipped || !isBuiltTable || formatOf(job) !== 'delta' || !(isLiquid || zorder)) return [];
  return [step("Rewrite the table's files in its order", lines(`optimize ${job.target}`, zorder))];
}

const overwriteMode = (title: string, mode: string): PlanStep =>
  step(title, `set spark.sql.sources.partitionOverwriteMode = ${mode}`);

export const DATABRICKS: Recipe = {
  ...SPARK,
  ...tablesOf(formatOf, (job) => [
    listClause(job, 'cluster by', 'liquid_clustered_by') || (job.isSet('auto_liquid_cluster') && 'cluster by auto'),
    isIceberg(job) && !isManagedIceberg(job) && UNIFORM,
  ]),
  createView: (job, relation) => `create or replace view ${relation} as ${bracketed(job.select)}`,
  stage(job, select) {
    const relation = temporary(job, true);
    const staged = stagedIn(relation, `create or replace temporary view ${relation.text} as\n${select}`);
    if (job.refresh.method === 'snapshot')
      return { ...staged, cleanup: [unstaging(dropIfExists(relation.text, 'view'))] };
    if (!overwritesOnCluster(job) || !job.isSet('partition_by')) return staged;
    return {
      ...staged,
      steps: [overwriteMode('Overwrite only the partitions that get rows', 'DYNAMIC'), ...staged.steps],
    };
  },
  loads: {
    append: (job, source) => [inserting(`insert into ${job.target} by name\nselect * from ${source}`)],
    merge: mergeByClauses,
    'delete+insert'(job, source) {
      const { predicates } = job.refresh;
      const select = selectFrom(job, source) + (predicates.length > 0 ? ` where ${allOf(predicates)}` : '');
      return [
        step('Replace the rows whose key is in the new batch', replaceOn(job, job.keys, ['target', 'temp'], select)),
      ];
    },
    'replace-table': (job, source) => [
      replaceRows(
        lines(
          `insert overwrite table ${job.target}`,
          listClause(job, 'partition', 'partition_by'),
          `by name select * from ${source}`,
        ),
      ),
    ],
    'replace-partitions': (job, source) => [
      replacePartitions(
        replaceOn(job, job.refresh.partitioning?.expressions ?? [], ['t', 's'], selectFrom(job, source)),
      ),
    ],
    'replace-where': (job, source) => replaceWhere(job, source, job.refresh.predicates),
    'replace-period': (job, source) =>
      replaceWhere(job, source, [
        ...job.refresh.predicates,
        ...inPeriod(job, plainTime, (name) => `cast(${name} as TIMESTAMP)`),
      ]),
  },
  finish: (job, run) => [
    ...optimizeSteps(job),
    ...(overwritesOnCluster(job) && run !== 'full-refresh'
      ? [overwriteMode('Restore the mode of overwrites', 'STATIC')]
      : []),
  ],
  caveats: (job) => [
    ...catalogCaveats(job),
    ...(flagOf(job.node.project, 'use_materialization_v2')
      ? [
          'With `use_materialization_v2`, dbt creates a table empty and then fills it, and runs every hook. The plan shows the default way.',
        ]
      : []),
  ],
  snapshot: {
    hash: SPARK.snapshot.hash,
    apply: (job, source, columns) => mergeSnapshot(job, source, columns, undefined, (name) => job.quote(name)),
    ownQuery: true,
  },
};
