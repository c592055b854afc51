// Tables that a script empties and fills again, in whole or in part.
import { grouped } from '../../base/grouped';
import { once } from '../../base/query';
import type { Sql } from '../../semantic/sql';
import { withoutDefaultSchema } from './relation-names';
import { fills, inOneTransaction, mayBothRun, type TableStep } from '../../semantic/scripts/step';
import { hasTarget, stepsOf } from '../../semantic/scripts/steps';
import { lifetimeOf } from '../../semantic/scripts/work-tables';
import { creates } from '../../semantic/effect';

export interface Reload {
  /** The steps that take rows away, with no load between them. */
  readonly cleared: readonly [TableStep, ...TableStep[]];
  /** The step that makes the table anew after a drop: a `CREATE`, or a rename of another table to its name. */
  readonly recreated: TableStep | undefined;
  /** The steps that put rows in, up to the next clearing. After a rename, those that filled the other table. */
  readonly filledBy: readonly [TableStep, ...TableStep[]];
}

export const clearsWhole = ({ effect, statement }: TableStep): boolean =>
  effect === 'empty' ||
  (statement.kind === 'drop' && statement.object === 'table') ||
  (effect === 'create' && statement.kind === 'create' && statement.orReplace);

function reloadsOfTable(steps: readonly TableStep[], key: string): Reload[] {
  const reloads: Reload[] = [];
  let cleared: TableStep[] = [];
  let filledBy: TableStep[] = [];
  let recreated: TableStep | undefined;
  const finish = (): void => {
    const [[clearing, ...moreClearings], [filling, ...moreFillings]] = [cleared, filledBy];
    if (clearing && filling)
      reloads.push({ cleared: [clearing, ...moreClearings], recreated, filledBy: [filling, ...moreFillings] });
    [cleared, filledBy, recreated] = [[], [], undefined];
  };
  for (const step of steps) {
    const last = cleared.at(-1);
    if (clearsWhole(step) || step.effect === 'delete') {
      if (filledBy.length > 0 || (last && !mayBothRun(last, step))) finish();
      cleared.push(step);
    } else if (!last || !mayBothRun(last, step)) continue;
    else if (step.effect === 'rename' && step.other && withoutDefaultSchema(step.other.key) === key) {
      recreated = step;
      filledBy =
        lifetimeOf(step.sql, step.target)
          ?.filledBy.filter(hasTarget)
          .filter(({ index }) => index < step.index) ?? [];
      finish();
    } else if (step.effect === 'exchange' || step.effect === 'view') finish();
    else {
      if (last.effect === 'drop' && creates(step.effect)) recreated ??= step;
      if (fills(step)) filledBy.push(step);
    }
  }
  finish();
  return reloads;
}

export const reloadsIn = once((sql: Sql): readonly Reload[] => {
  const steps = stepsOf(sql).filter(hasTarget);
  const byTable = grouped(steps, ({ effect, target, other }) =>
    withoutDefaultSchema((effect === 'rename' && other ? other : target).key),
  );
  return [...byTable].flatMap(([key, ofTable]) => reloadsOfTable(ofTable, key));
});

/** The first step that reads the table after it was dropped, and so fails or finds it empty. */
export function readOfDropped({ cleared, recreated, filledBy }: Reload): TableStep | undefined {
  const drop = cleared.findLast(({ effect }) => effect === 'drop');
  if (!drop || !recreated) return undefined;
  const between = stepsOf(drop.sql).slice(drop.index + 1, recreated.index);
  if (between.some(({ effect }) => effect === 'unknown')) return undefined;
  return filledBy.find((step, position) => {
    const ownReads = step.reads.filter(({ key }) => key === drop.target.key).length;
    const hasNoOtherSource = position === 0 && ownReads === step.reads.length;
    return step.index > drop.index && ownReads > 0 && (step.index <= recreated.index || hasNoOtherSource);
  });
}

/**
 * Whether the clearing commits before the new rows are there. False where a transaction was written around both and
 * broken by a statement, which is a fault of its own, and where a placeholder before them may have opened one.
 */
export function isUnprotected(clearing: TableStep, { filledBy, recreated }: Reload): boolean {
  const filling = filledBy.find(({ index }) => index > clearing.index);
  if (!filling || clearing.afterInterruption || clearing.index > firstPlaceholderIn(clearing.sql)) return false;
  return !inOneTransaction(clearing, recreated?.effect === 'rename' ? recreated : filling);
}

const firstPlaceholderIn = once(
  (sql: Sql) => stepsOf(sql).find(({ statement }) => statement.kind === 'placeholder')?.index ?? Infinity,
);
