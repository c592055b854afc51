import { memberOf, textOf, textsOf } from './config-values';
import { listOf } from '../compile/data';
import { step, type Job, type Sibling, type PlanStep } from './job';
import type { Recipe, RelationType, Work } from './recipes/recipe';
import { temporary } from './recipes/standard';

/** dbt names an index by a hash of the clock, for which we put a number. */
const indexName = (job: Job, position: number): string => `${job.identifier}_index_${position + 1}`;

const indexDrops = (job: Job): PlanStep[] =>
  listOf(job.config.get('indexes')).map((_, position) =>
    step('Drop an index of the old table', `drop index ${job.sibling(indexName(job, position)).text}`),
  );

function indexSteps(job: Job, { indexes }: Recipe, relation: string): PlanStep[] {
  if (!indexes) return [];
  return listOf(job.config.get('indexes')).map((index, position) => {
    const method = textOf(memberOf(index, 'type'));
    const name = job.quote(indexName(job, position));
    const columns = textsOf(memberOf(index, 'columns')).join(', ');
    return step(
      'Create an index, which dbt names anew each time',
      `create ${memberOf(index, 'unique') ? 'unique ' : ''}${indexes.create} ${name} on ${relation}${method ? ` using ${method}` : ''} (${columns})`,
    );
  });
}

/** Builds an incremental model's or a snapshot's table for the first time. */
export function create(job: Job, recipe: Recipe, select: string): Work {
  const target = job.sibling(job.identifier);
  if (!recipe.alwaysBuildsAside)
    return { steps: [...recipe.createTable(job, target, select), ...indexSteps(job, recipe, target.text)] };
  const aside = temporary(job);
  return {
    steps: [
      ...recipe.createTable(job, aside, select),
      step('Move the new table into place', recipe.rename(job, aside.text, target, 'table')),
    ],
  };
}

/** Builds a table or view from the whole select, in the adapter's way of replacing one. */
export function rebuild(job: Job, recipe: Recipe, type: RelationType, exists: boolean): Work {
  const suffixed = (suffix: string) =>
    job.sibling(job.identifier.slice(0, (recipe.nameLimit ?? Infinity) - suffix.length) + suffix);
  const target = job.sibling(job.identifier);
  const aside = suffixed('__dbt_tmp');
  const backup = suffixed('__dbt_backup');
  const build = (relation: Sibling): readonly PlanStep[] =>
    type === 'view'
      ? [step('Create the view', recipe.createView(job, relation.text))]
      : recipe.createTable(job, relation, job.select);
  const indexes = (relation: Sibling) => (type === 'table' ? indexSteps(job, recipe, relation.text) : []);
  const moveAway = exists ? [step(`Move the old ${type} aside`, recipe.rename(job, target.text, backup, type))] : [];
  const cleanup = [step(`Drop the old ${type}`, recipe.drop(backup.text, type))];

  const swap = recipe.swap(job, type);
  if (swap === 'rename') {
    const freed = exists && type === 'table' && recipe.indexes?.blockRename ? indexDrops(job) : [];
    const swapIn = [
      ...freed,
      ...moveAway,
      step(`Move the new ${type} into place`, recipe.rename(job, aside.text, target, type)),
    ];
    return {
      steps: [
        ...build(aside),
        ...(recipe.indexes?.blockRename ? [...swapIn, ...indexes(target)] : [...indexes(aside), ...swapIn]),
      ],
      cleanup,
    };
  }
  if (!exists || swap === 'replace') return { steps: build(target) };
  switch (swap) {
    case 'exchange':
      return {
        steps: [
          ...build(backup),
          step('Exchange it with the old table', `exchange tables ${backup.text} and ${target.text}`),
        ],
        cleanup,
      };
    case 'drop-first':
      return { steps: [step(`Drop the old ${type}`, recipe.drop(target.text, type)), ...build(target)] };
    case 'rename-first':
      return { steps: [...moveAway, ...build(target)], cleanup };
  }
}
