import { bracketed, deleteByKey, insert, keyIn } from '../statements';
import type { Recipe } from './recipe';
import { asTexts, dropIfExists, stagedIn, STANDARD, temporary } from './standard';

export const MYSQL: Recipe = {
  ...STANDARD,
  swap: (job) => (job.refresh.materialization === 'incremental' ? 'rename-first' : 'rename'),
  rename: (_job, from, to) => `rename table ${from} to ${to.text}`,
  drop: dropIfExists,
  stage(job, select) {
    const relation = temporary(job);
    return stagedIn(relation, `create temporary table ${relation.text} as ${bracketed(select)}`);
  },
  loads: {
    ...STANDARD.loads,
    'delete+insert': (job, source) => [
      deleteByKey(`delete from ${job.target}`, [keyIn(job, source)]),
      insert(job, source),
    ],
  },
  snapshot: {
    hash: (values) => `md5(concat_ws('|', ${asTexts(values, 'char').join(', ')}))`,
    apply: () => [{ title: 'Close the versions that have changed' }, { title: 'Insert the new versions' }],
  },
};
