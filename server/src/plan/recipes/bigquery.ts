import { step, type Job, type PlanStep } from '../job';
import {
  allOf,
  assignments,
  bracketed,
  chosenUpdates,
  DEST,
  hasNullSafeEquals,
  inBrackets,
  insertValues,
  keysEqual,
  lines,
  merge,
  mergeHead,
  replacePartitions,
  SOURCE,
} from '../statements';
import { PARTITION_TIME, Partitions, stagesInTable } from './bigquery-partitions';
import { createFilled, isManagedIceberg, storedColumns, withPartitionTime } from './bigquery-tables';
import type { Loader, Recipe, Staging } from './recipe';
import {
  asTexts,
  catalogCaveats,
  dropIfExists,
  filterWith,
  onlyInSnapshots,
  plainTime,
  replaceView,
  STANDARD,
  temporary,
  unstaging,
} from './standard';

const FOUND_PARTITIONS = 'dbt_partitions_for_replacement';

function loadedColumns(job: Job): string[] {
  const pseudoColumns = new Partitions(job).byIngestionTime ? [PARTITION_TIME] : [];
  return [...storedColumns(job), ...pseudoColumns];
}

const quoted = (job: Job, names: readonly string[]): string[] => names.map((name) => job.quote(name));

/** BigQuery does not prune partitions under `is not distinct from`, so NULL keys are matched in longhand. */
function keyMatches(job: Job): string[] {
  if (job.keys.length === 0) return ['FALSE'];
  const matches = keysEqual(job, SOURCE, DEST);
  if (job.keyIsList) return matches;
  const key = job.keys.join();
  const bothNull = `${SOURCE}.${key} is null and ${DEST}.${key} is null`;
  return hasNullSafeEquals(job.node) ? [`((${bothNull}) or (${matches.join()}))`] : inBrackets(matches);
}

/** Always true. It only satisfies `require_partition_filter`, so every partition is still read. */
function tokenFilter(job: Job): string[] {
  if (!job.refresh.partitioning || !job.isSet('require_partition_filter')) return [];
  const column = `${job.quote(DEST)}.${job.quote(new Partitions(job).column)}`;
  return [`(${column} is null or ${column} is not null)`];
}

const mergeByKey: Loader = (job, source) => {
  const columns = loadedColumns(job);
  const updated = chosenUpdates(job, columns) ?? quoted(job, columns);
  return [
    merge(job, source, {
      on: allOf(inBrackets([...job.refresh.predicates, ...tokenFilter(job), ...keyMatches(job)])),
      matched: job.keys.length > 0 ? [`then update set ${assignments(updated)}`] : [],
      notMatched: [`then ${insertValues(quoted(job, columns))}`],
    }),
  ];
};

function copyPartitions(job: Job, partitions: Partitions): PlanStep[] {
  const listed = job.settings('partitions').join(', ');
  return [
    step(
      'Find the partitions to copy',
      listed
        ? `select cast(partition_literal as timestamp) as partition_ts from unnest([${listed}]) as partition_literal`
        : `select distinct ${partitions.ofRow()} from ${temporary(job).text}`,
    ),
    { title: "Copy each partition over the table's, through BigQuery's API" },
  ];
}

const overwrite: Loader = (job, source) => {
  const partitions = new Partitions(job);
  if (partitions.areCopied) return copyPartitions(job, partitions);
  const replace = (replaced: string) =>
    replacePartitions(
      lines(
        mergeHead(job, source),
        'on FALSE',
        `when not matched by source and ${partitions.ofRow(`${DEST}.`)} in ${replaced} then delete`,
        `when not matched then ${insertValues(quoted(job, loadedColumns(job)))}`,
      ),
    );
  if (job.isSet('partitions')) return [replace(`(${job.settings('partitions').join(', ')})`)];
  const partition = partitions.byIngestionTime ? partitions.column : partitions.ofRow();
  return [
    step(
      'Find the partitions of the new batch',
      `set (${FOUND_PARTITIONS}) = (select as struct array_agg(distinct ${partition} ignore nulls) from ${temporary(job).text})`,
    ),
    replace(`unnest(${FOUND_PARTITIONS})`),
  ];
};

function stage(job: Job, select: string): Staging {
  const { method } = job.refresh;
  const partitions = new Partitions(job);
  const inline = bracketed(partitions.byIngestionTime ? withPartitionTime(partitions, select) : select);
  if (!stagesInTable(job.refresh, job.config)) return { source: inline, steps: [] };

  const relation = temporary(job);
  const table = { name: relation.text, isTemporary: true };
  const drop = [unstaging(dropIfExists(relation.text, 'table'))];
  if (method === 'snapshot')
    return { relation, source: relation.text, steps: createFilled(job, table, select), cleanup: drop };

  const source = `(select ${partitions.byIngestionTime ? `${PARTITION_TIME}, ` : ''}* from ${relation.text})`;
  const overwrites = method === 'replace-partitions';
  const isListed = job.isSet('partitions');
  const declarations =
    overwrites && !isListed && !partitions.areCopied
      ? [step('Declare a variable', `declare ${FOUND_PARTITIONS} array<${partitions.type}>`)]
      : [];
  const after = overwrites ? drop : [];
  // To compare columns, dbt makes the table before the load's own script, and drops it once more at the very end.
  if ((job.setting('on_schema_change') ?? 'ignore') !== 'ignore')
    return { relation, source, steps: [...createFilled(job, table, select), ...declarations], after, cleanup: drop };
  return { relation, source, steps: createFilled(job, { ...table, declarations }, isListed ? inline : select), after };
}

export const BIGQUERY: Recipe = {
  ...STANDARD,
  runsOutsideHooks: onlyInSnapshots,
  swap: () => 'replace',
  createTable: (job, relation, select) => createFilled(job, { name: relation.text, isTemporary: false }, select),
  createView: replaceView,
  caveats: (job) => (isManagedIceberg(job) ? [] : catalogCaveats(job)),
  stage,
  loads: { merge: mergeByKey, 'replace-partitions': overwrite },
  filterParent: filterWith(plainTime, { column: (name) => `cast(${name} as timestamp)` }),
  snapshot: {
    ...STANDARD.snapshot,
    hash: (values) => `to_hex(md5(concat(${asTexts(values, 'string').join(", '|', ")})))`,
  },
};
