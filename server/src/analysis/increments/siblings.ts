// The other statements of an operation's load. A script may have thousands, so they are looked up and never listed.
import { grouped } from '../../base/grouped';
import { once } from '../../base/query';
import type { Effect } from '../../semantic/effect';
import { operationsThat, type Load } from '../../semantic/load';
import { mayBothRun } from '../../semantic/scripts/step';
import { lastPartOf, mayBeSameTable, type Table } from '../../semantic/table';
import type { Operation } from '../../semantic/write';

const writesByEffectAndName = once((load: Load) =>
  grouped(load.writes, ({ effect, target }) => `${effect} ${lastPartOf(target.name)}`),
);

export interface SiblingSearch {
  readonly effects: readonly Effect[];
  /** Only those that may have it as their target. */
  readonly on?: Table | undefined;
}

/** Those that can run with the operation. */
export function* siblingsOf(operation: Operation, { effects, on }: SiblingSearch): Generator<Operation> {
  const { load } = operation;
  for (const effect of effects) {
    const found = on
      ? writesByEffectAndName(load).get(`${effect} ${lastPartOf(on.name)}`)
      : operationsThat(load, effect);
    for (const other of found ?? []) {
      const isOnTable = !on || (other.target !== undefined && mayBeSameTable(other.target, on));
      if (other !== operation && isOnTable && mayBothRun(other, operation)) yield other;
    }
  }
}

export function hasSibling(
  operation: Operation,
  search: SiblingSearch,
  test: (sibling: Operation) => boolean = () => true,
): boolean {
  for (const sibling of siblingsOf(operation, search)) if (test(sibling)) return true;
  return false;
}

/** Those after which a table may lack rows that it had. `mayClear` tells which of them really can. */
export const CLEARING: readonly Effect[] = [
  'create',
  'build',
  'replace-partitions',
  'replace-where',
  'replace-table',
  'delete',
  'empty',
  'drop',
  'rename',
  'exchange',
  'partition',
];

export const mayClear = ({ effect, statement }: Operation): boolean =>
  statement?.kind === 'create' ? statement.object === 'table' && !statement.ifNotExists : CLEARING.includes(effect);

const optimizationsByName = once((load: Load) => {
  const commands = operationsThat(load, 'read').flatMap((operation) => {
    const { statement } = operation;
    const tables = statement?.kind === 'command' && statement.verb === 'optimize' ? statement.tables : [];
    return tables.map(({ table }) => ({ table, operation }));
  });
  return grouped(commands, ({ table }) => lastPartOf(table.name));
});

/** The `OPTIMIZE` statements that can run with the operation, and fold the table's rows. */
export const optimizationsOf = (operation: Operation, table: Table): Operation[] =>
  (optimizationsByName(operation.load).get(lastPartOf(table.name)) ?? [])
    .filter((each) => mayBeSameTable(each.table, table) && mayBothRun(each.operation, operation))
    .map((each) => each.operation);
