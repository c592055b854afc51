// Follows rows through renames and exchanges, to tell the tables that readers use from those that a load works in.
import { once } from '../../base/query';
import type { AlterAction } from '../../sql/statement-tree';
import { creates, fills } from '../effect';
import type { Sql } from '../sql';
import type { TableRef } from '../statement';
import { isTemporaryByName, tableId, type Table } from '../table';
import type { Step } from './step';
import { stepsOf } from './steps';

/** One stored table, from its creation to its drop, under whatever names it has meanwhile. */
export interface Lifetime {
  readonly firstName: Table;
  readonly lastName: Table;
  readonly isTemporary: boolean;
  /** False for a table that was there before the script. */
  readonly isCreated: boolean;
  readonly isFilled: boolean;
  /** The offset of the statement that drops it, and of the last rename or exchange that it takes part in. */
  readonly droppedAt: number | undefined;
  readonly movedAt: number | undefined;
  /** The one table whose partitions it is swapped into, where the script starts it afresh for that. */
  readonly partitionsOf: Lifetime | undefined;
}

type OpenLifetime = { -readonly [Key in keyof Lifetime]: Lifetime[Key] } & {
  isEmptied: boolean;
  /** The id of the first table that takes rows from it, and whether any other does. */
  feeds: string | undefined;
  feedsSeveral: boolean;
};

const SWAPS = new Set<AlterAction['action']>(['replace partition', 'exchange partition', 'move partition']);

const swapsPartitions = ({ statement }: Step): boolean =>
  statement.kind === 'alter' && statement.actions.some(({ action }) => SWAPS.has(action));

class LifetimeTracker {
  /** By the offset of each name. */
  readonly byOffset = new Map<number, Lifetime>();
  private readonly current = new Map<string, OpenLifetime>();

  follow(step: Step): void {
    const { effect, target, other, statement } = step;
    const read = step.reads.map((each) => this.at(each));
    if (!target) return;
    const id = tableId(target.table);
    for (const source of read) {
      source.feeds ??= id;
      source.feedsSeveral ||= source.feeds !== id;
    }
    if (creates(effect)) this.begin(target.table, step);
    const lifetime = this.at(target);
    lifetime.isFilled ||= fills(step);
    lifetime.isEmptied ||= effect === 'empty';
    for (const work of swapsPartitions(step) ? read : []) {
      const isStartedAfresh = work.isCreated || work.isEmptied;
      work.partitionsOf = !work.feedsSeveral && work !== lifetime && isStartedAfresh ? lifetime : undefined;
    }
    // Cleaning up after an error does not end the table's life on the usual path.
    if (step.inHandler) return;
    if (effect === 'drop') lifetime.droppedAt = statement.start;
    if (effect === 'drop' || effect === 'rename') this.current.delete(id);
    if (other && effect === 'exchange') this.move(this.at(other), target.table, statement.start);
    if (other && (effect === 'rename' || effect === 'exchange')) this.move(lifetime, other.table, statement.start);
  }

  private begin(table: Table, creation?: Step): OpenLifetime {
    const lifetime = {
      firstName: table,
      lastName: table,
      isTemporary: isTemporaryByName(table) || (creation?.statement.kind === 'create' && creation.statement.temporary),
      isCreated: creation !== undefined,
      isFilled: false,
      isEmptied: false,
      droppedAt: undefined,
      movedAt: undefined,
      partitionsOf: undefined,
      feeds: undefined,
      feedsSeveral: false,
    };
    this.current.set(tableId(table), lifetime);
    return lifetime;
  }

  private at({ table, start }: TableRef): OpenLifetime {
    const lifetime = this.current.get(tableId(table)) ?? this.begin(table);
    this.byOffset.set(start, lifetime);
    return lifetime;
  }

  private move(lifetime: OpenLifetime, to: Table, offset: number): void {
    this.current.set(tableId(to), lifetime);
    lifetime.lastName = to;
    lifetime.movedAt = offset;
  }
}

export const lifetimesIn = once((sql: Sql): ReadonlyMap<number, Lifetime> => {
  const tracker = new LifetimeTracker();
  for (const step of stepsOf(sql)) tracker.follow(step);
  return tracker.byOffset;
});

/** Of a statement's target, or of a table that it reads. */
export const lifetimeOf = (sql: Sql, { start }: TableRef): Lifetime | undefined => lifetimesIn(sql).get(start);

/** The table that these rows end up in: the live one, for a table that is built aside and swapped in. */
export function liveTableOf(table: Table, own: Lifetime | undefined): Table {
  const lifetime = own?.partitionsOf ?? own;
  if (!lifetime || (lifetime === own && lifetime.movedAt === undefined)) return table;
  const isSwappedIn = lifetime.droppedAt === undefined && (lifetime.isCreated || lifetime.isFilled);
  return isSwappedIn ? lifetime.lastName : lifetime.firstName;
}

/** Whether a statement's target is temporary, or is later swapped in or dropped, so that no reader relies on it. */
export function changesWorkTable({ lifetime, start }: { lifetime: Lifetime | undefined; start: number }): boolean {
  return lifetime !== undefined && (lifetime.isTemporary || (lifetime.droppedAt ?? lifetime.movedAt ?? start) > start);
}
