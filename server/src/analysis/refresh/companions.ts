// The statements that run with a refresh. A script may have thousands of both, so they are looked up, and never listed.
import { grouped } from '../../base/grouped';
import { once } from '../../base/query';
import type { Step } from '../../semantic/scripts/step';
import { lastPartOf, mayBeSameTable } from '../../semantic/scripts/table-facts';
import type { Companion, TableRefresh } from './description';

/** Make it once, outside any function: the steps that pass it are remembered under it. */
export type StepKind = (step: Step) => boolean;

const stepsOfKind = once((steps: readonly Step[]) =>
  once((kind: StepKind) => {
    const all = steps.filter(kind);
    return { all, byTable: grouped(all, ({ target }) => target && lastPartOf(target.key)) };
  }),
);

/** In order. With a table, only those that may have it as their target. */
export function* companionsOf(refresh: TableRefresh, kind: StepKind, table?: string): Generator<Companion> {
  const { steps, companionAt } = refresh.surroundings();
  const { all, byTable } = stepsOfKind(steps)(kind);
  for (const step of table === undefined ? all : (byTable.get(lastPartOf(table)) ?? [])) {
    const companion = (table === undefined || mayBeSameTable(step.target?.key ?? '', table)) && companionAt(step);
    if (companion) yield companion;
  }
}

export function hasCompanion(
  refresh: TableRefresh,
  kind: StepKind,
  table?: string,
  test: (companion: Companion) => boolean = () => true,
): boolean {
  for (const companion of companionsOf(refresh, kind, table)) if (test(companion)) return true;
  return false;
}
