import { stringLiteral } from '../../dialects/string-literal';
import { step, type Job, type Sibling, type PlanStep } from '../job';
import { closeVersions, insertVersions, isOpen } from '../snapshot-apply';
import { allOf, deleteByKey, deletePeriod, DEST, insert, keyIn, keysEqual, lines, SOURCE } from '../statements';
import type { Recipe } from './recipe';
import {
  ALIASED,
  asTexts,
  dropIfExists,
  filterWith,
  inPeriod,
  plainTime,
  STANDARD,
  temporary,
  unstaging,
} from './standard';

const TARGET = 'DBT_INTERNAL_TARGET';

/** A query with CTEs cannot be a subquery, so it goes through a view. */
function throughView(job: Job, relation: Sibling, select: string): PlanStep[] {
  const view = job.sibling(`${relation.identifier}__dbt_tmp_vw`).text;
  return [
    step('Put the query in a view', `create or alter view ${view} as\n${select}`),
    step(
      `Create ${relation.text}, empty`,
      `select top 0 * into ${relation.text} from ${view}\nunion all select top 0 * from ${view}`,
    ),
    step('Fill it from the view', `insert into ${relation.text} with (tablock)\nselect * from ${view}`),
    step('Drop the view', dropIfExists(view, 'view')),
  ];
}

export const SQLSERVER: Recipe = {
  ...STANDARD,
  alwaysBuildsAside: true,
  createTable: (job, relation, select) => [
    ...throughView(job, relation, select),
    ...(job.config.get('as_columnstore') === false ? [] : [{ title: 'Create a clustered columnstore index on it' }]),
  ],
  createView: (job, relation) => `create or alter view ${relation} as\n${job.select}`,
  rename: (_job, from, to) => `exec sp_rename ${stringLiteral(from)}, ${stringLiteral(to.identifier)}`,
  drop: dropIfExists,
  stage(job, select) {
    const relation = temporary(job);
    return {
      relation,
      source: relation.text,
      steps: throughView(job, relation, select),
      cleanup: [unstaging(dropIfExists(relation.text, 'table'))],
    };
  },
  loads: {
    ...STANDARD.loads,
    'delete+insert'(job, source) {
      const match = job.keyIsList
        ? `exists (select null from ${source} where ${keysEqual(job, source, DEST).join(' and ')})`
        : keyIn(job, source);
      return [
        deleteByKey(`delete ${DEST} from ${job.target} as ${DEST}`, [match, ...job.refresh.predicates]),
        insert(job, source),
      ];
    },
    'replace-period'(job, source) {
      const period = inPeriod(
        job,
        (time) => `cast(${plainTime(time)} as datetimeoffset)`,
        (name) => `${TARGET}.${name}`,
      );
      return [
        deletePeriod(`delete ${TARGET} from ${job.target} as ${TARGET}`, [...job.refresh.predicates, ...period]),
        insert(job, source),
      ];
    },
  },
  filterParent: filterWith((time) => `cast(${plainTime(time)} as datetime2)`, ALIASED),
  snapshot: {
    hash: (values) =>
      `convert(varchar(32), hashbytes('MD5', ${asTexts(values, 'varchar(8000)').join(" + '|' + ")}), 2)`,
    ownQuery: true,
    apply: (job, source, columns) => [
      closeVersions(
        lines(
          `update ${DEST} set ${columns.validTo} = ${SOURCE}.${columns.validTo}`,
          `from ${job.target} as ${DEST}`,
          `inner join ${source} as ${SOURCE} on ${SOURCE}.${columns.id} = ${DEST}.${columns.id}`,
          `where ${allOf([`${SOURCE}.dbt_change_type in ('update', 'delete')`, isOpen(job, `${DEST}.${columns.validTo}`)])}`,
        ),
      ),
      insertVersions(job, source, columns),
    ],
  },
};
