// Spark, and Databricks on a current runtime with its default flags.
import { step, type Job } from '../job';
import { mergeSnapshot } from '../snapshot-apply';
import {
  allOf,
  assignments,
  chosenUpdates,
  DEST,
  inserting,
  keysEqual,
  lines,
  merge,
  replacePartitions,
  replaceRows,
  selectFrom,
  SOURCE,
  thenIf,
} from '../statements';
import type { Loader, Recipe } from './recipe';
import {
  creating,
  dropIfExists,
  filterWith,
  inPeriod,
  onlyInSnapshots,
  piped,
  plainTime,
  replaceView,
  stagedIn,
  STANDARD,
  temporary,
  unstaging,
} from './standard';

const isReplaceable = (format: string | undefined): boolean => format === 'delta' || format === 'iceberg';

function tablesOf(defaultFormat?: string): Pick<Recipe, 'swap' | 'createTable'> {
  const formatOf = (job: Job) => job.setting('file_format') ?? defaultFormat;
  const clause = (job: Job, words: string, key: string) =>
    job.isSet(key) && `${words} (${job.settings(key).join(', ')})`;
  return {
    swap: (job, type) => (type === 'view' || isReplaceable(formatOf(job)) ? 'replace' : 'drop-first'),
    createTable(job, relation, select) {
      const format = formatOf(job);
      return creating(
        lines(
          `create ${isReplaceable(format) ? 'or replace ' : ''}table ${relation.text}`,
          format && `using ${format}`,
          clause(job, 'partitioned by', 'partition_by'),
          clause(job, 'cluster by', 'liquid_clustered_by'),
          `as\n${select}`,
        ),
      );
    },
  };
}

function updates(job: Job, alias: string): string {
  const chosen = chosenUpdates(job);
  return `update set ${chosen ? assignments(chosen, alias) : '*'}`;
}

const matching = (job: Job, matches: readonly string[]): string =>
  allOf([...job.refresh.predicates, ...(matches.length > 0 ? matches : ['FALSE'])]);

export const SPARK: Recipe = {
  ...STANDARD,
  ...tablesOf(),
  runsOutsideHooks: onlyInSnapshots,
  createView: replaceView,
  drop: dropIfExists,
  stage(job, select) {
    const isSnapshot = job.refresh.effect === 'snapshot';
    const relation = temporary(job, !isSnapshot);
    const staged = stagedIn(
      relation,
      `create or replace ${isSnapshot ? '' : 'temporary '}view ${relation.text} as\n${select}`,
    );
    return isSnapshot ? { ...staged, cleanup: [unstaging(dropIfExists(relation.text, 'view'))] } : staged;
  },
  loads: {
    append: (job, source) => [inserting(`insert into table ${job.target}\n${selectFrom(job, source)}`)],
    merge: (job, source) => [
      merge(job, source, {
        on: matching(job, keysEqual(job, SOURCE, DEST)),
        matched: [`then ${updates(job, SOURCE)}`],
        notMatched: ['then insert *'],
      }),
    ],
    'replace-table': (job, source) => [replaceRows(`insert overwrite table ${job.target}\n${selectFrom(job, source)}`)],
    'replace-partitions': (job, source) => [
      step('Overwrite only the partitions that get rows', 'set spark.sql.sources.partitionOverwriteMode = DYNAMIC'),
      replacePartitions(
        lines(
          job.setting('file_format') === 'iceberg'
            ? `insert overwrite ${job.target}`
            : `insert overwrite table ${job.target} partition (${job.settings('partition_by').join(', ')})`,
          selectFrom(job, source),
        ),
      ),
    ],
  },
  filterParent: filterWith(plainTime),
  snapshot: {
    hash: (values) => `md5(${piped(values, 'string')})`,
    apply: (job, source, columns) => mergeSnapshot(job, source, columns, 'insert *'),
  },
};

const nullSafe = (job: Job, columns: readonly string[], left: string, right: string): string[] =>
  columns.map((column) => `${left}.${job.quote(column)} <=> ${right}.${job.quote(column)}`);

const databricksMerge: Loader = (job, source) => {
  const target = job.setting('target_alias') ?? DEST;
  const alias = job.setting('source_alias') ?? SOURCE;
  const isOn = (key: string) => job.config.get(key) === true || job.setting(key)?.toLowerCase() === 'true';
  const bySource = job.setting('not_matched_by_source_action');
  return [
    merge(job, source, {
      head: `merge ${isOn('merge_with_schema_evolution') ? 'with schema evolution ' : ''}into ${job.target} as ${target}\nusing ${source} as ${alias}`,
      on: matching(job, nullSafe(job, job.keys, alias, target)),
      matched: isOn('skip_matched_step') ? [] : [`${thenIf(job, 'matched_condition')} ${updates(job, alias)}`],
      notMatched: [
        ...(isOn('skip_not_matched_step') ? [] : [`${thenIf(job, 'not_matched_condition')} insert *`]),
        ...(bySource ? [`by source ${thenIf(job, 'not_matched_by_source_condition')} ${bySource}`] : []),
      ],
    }),
  ];
};

const replaceWhere = (job: Job, source: string, conditions: readonly string[]) => [
  step(
    'Replace the selected rows',
    lines(
      `insert into ${job.target} by name`,
      conditions.length > 0 && `replace where ${allOf(conditions)}`,
      `table ${source}`,
    ),
  ),
];

const replaceOn = (job: Job, columns: readonly string[], [target, alias]: [string, string], select: string): string =>
  `insert into table ${job.target} as ${target}\nreplace on (${nullSafe(job, columns, target, alias).join(' and ')})\n(${select}) as ${alias}`;

export const DATABRICKS: Recipe = {
  ...SPARK,
  ...tablesOf('delta'),
  stage(job, select) {
    const relation = temporary(job, true);
    return stagedIn(relation, `create or replace temporary view ${relation.text} as\n${select}`);
  },
  loads: {
    append: (job, source) => [inserting(`insert into ${job.target} by name\nselect * from ${source}`)],
    merge: databricksMerge,
    'delete+insert'(job, source) {
      const { predicates } = job.refresh;
      const select = selectFrom(job, source) + (predicates.length > 0 ? ` where ${allOf(predicates)}` : '');
      return [
        step('Replace the rows whose key is in the new batch', replaceOn(job, job.keys, ['target', 'temp'], select)),
      ];
    },
    'replace-table': (job, source) => [
      replaceRows(`insert overwrite table ${job.target} by name\nselect * from ${source}`),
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
  snapshot: { hash: SPARK.snapshot.hash, apply: mergeSnapshot, ownQuery: true },
};
