// One server, with an Atomic database. A cluster adds `on cluster` to the statements.
import { withoutZone } from '../batch';
import { step, UNKNOWN_PARTITION, type Job, type PlanStep } from '../job';
import { bracketed, deleteByKey, inserting, keyIn, lines, replacePartitions, selectFrom } from '../statements';
import type { Loader, Recipe } from './recipe';
import { dropIfExists, filterWith, inPeriod, piped, replaceView, STANDARD, unstaging } from './standard';

function createTable(job: Job, relation: string, select: string): PlanStep[] {
  const engine = job.setting('engine') ?? 'MergeTree()';
  const create = lines(
    `create table ${relation}`,
    `engine = ${engine}`,
    engine.includes('MergeTree') && `order by (${job.settings('order_by').join(', ') || 'tuple()'})`,
    job.isSet('partition_by') && `partition by (${job.settings('partition_by').join(', ')})`,
    `empty as ${bracketed(select)}`,
  );
  return [
    step(`Create ${relation}, empty`, create),
    step('Fill it from the query', `insert into ${relation} (${job.columnList})\n${select}`),
  ];
}

/** Builds the table's next state aside with `inserts`, and exchanges the two. */
function rewrite(job: Job, suffix: string, like: string, inserts: Record<string, string>, columns: string): PlanStep[] {
  const next = job.sibling(job.identifier + suffix).text;
  return [
    step('Create an empty table of the same shape', `create table ${next} as ${like}`),
    ...Object.entries(inserts).map(([title, select]) => step(title, `insert into ${next} (${columns})\n${select}`)),
    step('Exchange it with the table', `exchange tables ${next} and ${job.target}`),
    step('Drop the old table', dropIfExists(next, 'table')),
  ];
}

const copyAndSwap: Loader = (job, source) => {
  const keys = job.keys.join(', ');
  const inserts = {
    'Copy the stored rows whose key is not in the new batch': `${selectFrom(job, job.target)}\nwhere (${keys}) not in (select ${keys} from ${source})`,
    'Add the new batch': selectFrom(job, source),
  };
  return rewrite(job, '__dbt_tmp', source, inserts, job.columnList);
};

export const CLICKHOUSE: Recipe = {
  ...STANDARD,
  swap: (_job, type) => (type === 'view' ? 'replace' : 'exchange'),
  createTable: (job, relation, select) => createTable(job, relation.text, select),
  createView: replaceView,
  drop: dropIfExists,
  stage(job, select) {
    if (job.refresh.method === 'append') return { source: select, steps: [] };
    const relation = job.sibling(job.identifier + (job.refresh.method === 'snapshot' ? '__dbt_tmp' : '__dbt_new_data'));
    return {
      relation,
      source: relation.text,
      steps: createTable(job, relation.text, select),
      after: [unstaging(dropIfExists(relation.text, 'table'))],
    };
  },
  loads: {
    append: (job, select) => [inserting(`insert into ${job.target} (${job.columnList})\n${select}`)],
    'copy-and-swap': copyAndSwap,
    'delete+insert'(job, source) {
      const period =
        job.refresh.strategy?.name === 'microbatch'
          ? inPeriod(job, (time) => `toDateTime('${withoutZone(time)}')`)
          : [];
      return [
        deleteByKey(`delete from ${job.target}`, [keyIn(job, source), ...job.refresh.predicates, ...period]),
        inserting(`insert into ${job.target}\n${selectFrom(job, source)}`),
      ];
    },
    'replace-partitions': (job, source) => [
      replacePartitions(
        `alter table ${job.target} replace partition id '${UNKNOWN_PARTITION.placeholder}' from ${source}`,
      ),
    ],
  },
  filterParent: filterWith((time) => `'${withoutZone(time)}'`),
  snapshot: {
    hash: (values) => `halfMD5(${piped(values)})`,
    ownQuery: true,
    apply(job, source, { inserted, id, validTo }) {
      const columns = inserted.join(', ');
      const closed = inserted
        .map((column) => `${column === job.quote(validTo) ? 'changes' : 'target'}.${column}`)
        .join(', ');
      const inserts = {
        'Copy the versions that have not changed': `select ${columns} from ${job.target}\nwhere ${id} not in (select ${id} from ${source})`,
        'Copy the versions that have changed, closed': `select ${closed} from ${job.target} target\njoin ${source} changes on target.${id} = changes.${id}\nwhere changes.dbt_change_type in ('update', 'delete')`,
        'Add the new versions': `select ${columns} from ${source}\nwhere dbt_change_type in ('insert')`,
      };
      return rewrite(job, '__snapshot_upsert', job.target, inserts, columns);
    },
  },
};
