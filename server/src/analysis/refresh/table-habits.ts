// What the workspace's scripts, taken together, do to a table.
import { isDeepStrictEqual } from 'node:util';
import { grouped } from '../../base/grouped';
import { query, queryBy } from '../../base/query';
import type { Script } from '../../project/handles';
import { scriptsOf } from '../../project/scripts';
import type { Workspace } from '../../project/workspace';
import { insertsValues } from '../scripts/inserted-rows';
import type { Step } from '../../semantic/scripts/step';
import { hasTarget, stepsOf } from '../../semantic/scripts/steps';
import { lastPartOf, mayBeSameTable } from '../../semantic/scripts/table-facts';
import { sqlOfScript } from '../../semantic/sql';

type Habit = 'grows' | 'cleared' | 'updated';

const CLEARING = new Set<Step['effect']>([
  'build',
  'replace-table',
  'replace-partitions',
  'replace-where',
  'delete',
  'empty',
  'drop',
  'rename',
  'exchange',
  'partition',
]);

/** Whether the step may leave its target without rows that it had. */
export const clears = ({ effect, statement }: Step): boolean =>
  statement.kind === 'create' ? statement.object === 'table' && !statement.ifNotExists : CLEARING.has(effect);

function habitsOfStep(step: Step): Habit[] {
  if (step.effect === 'update') return ['updated'];
  if (step.effect === 'upsert' || step.effect === 'insert-new') return ['grows', 'updated'];
  if (step.effect === 'append') return insertsValues(step) ? [] : ['grows'];
  // A plain CREATE TABLE in a script of its own has run once.
  const { statement } = step;
  const isSetUp =
    statement.kind === 'create' && step.effect === 'create' && !statement.orReplace && !statement.temporary;
  return clears(step) && !isSetUp ? ['cleared'] : [];
}

const habitsIn = query(
  (script: Script) =>
    stepsOf(sqlOfScript(script))
      .filter(hasTarget)
      .flatMap((step) => habitsOfStep(step).map((habit) => ({ key: step.target.key, habit, path: script.path }))),
  isDeepStrictEqual,
);

const habitsByName = query((workspace: Workspace) =>
  grouped(scriptsOf(workspace).flatMap(habitsIn), ({ key }) => lastPartOf(key)),
);

/** Each with the script that has it. */
export const habitsOf = queryBy(
  (workspace: Workspace, key: string) =>
    (habitsByName(workspace).get(lastPartOf(key)) ?? []).filter((each) => mayBeSameTable(each.key, key)),
  isDeepStrictEqual,
);
