import { grouped } from '../../base/grouped';
import { creates, fills, addsRows } from '../../semantic/effect';
import { writesReading } from '../../semantic/load';
import { changesWorkTable } from '../../semantic/scripts/lifetimes';
import { tableId, type Table } from '../../semantic/table';
import type { Write } from '../../semantic/write';
import { insertsValues } from '../../semantic/writes/values';
import { rowChangesOf, type RowChange } from './row-changes';

export type WriteTest = (write: Write) => boolean;

export const empties: WriteTest = ({ effect }) => effect === 'empty';

export const inserts: WriteTest = ({ effect }) => addsRows(effect);

export const drops: WriteTest = ({ effect, statement }) =>
  effect === 'drop' || (statement?.kind === 'create' && statement.orReplace && statement.object === 'table');

/** An index and statistics say nothing of a load, nor does the far side of a partition's move. */
function tablesLoadedBy({ effect, statement, target, other }: Write): Table[] {
  if (effect === 'analyze' || (statement?.kind === 'create' && statement.object === 'index')) return [];
  if (statement?.kind === 'alter' && statement.target.table !== target) return [];
  return other && !creates(effect) ? [target, other] : [target];
}

const appendsData: WriteTest = (write) => write.effect === 'append' && write.reads.length === 0 && insertsValues(write);

/** The last of a dump's inserts shows all that the thousands before it do. */
function withoutRepeatedData(writes: readonly Write[]): Write[] {
  const last = writes.findLast(appendsData);
  return writes.filter((write) => write === last || !appendsData(write));
}

/** One table with the writes on it, among those of one script, procedure or model. */
export class Target {
  readonly id: string;
  private changes: readonly RowChange[] | undefined;

  private constructor(
    readonly table: Table,
    /** A rename is among those of both its names. */
    readonly writes: readonly Write[],
    private readonly all: ReadonlyMap<string, Target>,
  ) {
    this.id = tableId(table);
  }

  /** In the order of each table's first write. */
  static among(writes: readonly Write[]): Target[] {
    const all = new Map<string, Target>();
    const pairs = writes.flatMap((write) => tablesLoadedBy(write).map((table) => ({ table, write })));
    for (const [id, own] of grouped(pairs, ({ table }) => tableId(table))) {
      const [first] = own;
      if (first)
        all.set(
          id,
          new Target(
            first.table,
            own.map(({ write }) => write),
            all,
          ),
        );
    }
    return [...all.values()];
  }

  rowChanges(verb?: RowChange['verb']): readonly RowChange[] {
    this.changes ??= withoutRepeatedData(this.writes).flatMap(rowChangesOf);
    return verb ? this.changes.filter((change) => change.verb === verb) : this.changes;
  }

  /** Whether a write of the first kind comes before one of the second. */
  hasInOrder(first: WriteTest, second: WriteTest): boolean {
    const start = this.writes.findIndex(first);
    return start >= 0 && this.writes.findLastIndex(second) > start;
  }

  /** Undefined for a table that is only read. */
  beside(table: Table | undefined): Target | undefined {
    return table && this.all.get(tableId(table));
  }

  /** The writes on other tables that read a table, or trade rows with it. */
  writesNaming(table: Table | undefined): Write[] {
    const [own] = this.writes;
    const readers = own && table ? writesReading(own.load, table) : [];
    return readers.filter(
      (write) => write.routine === own?.routine && !write.inHandler && tableId(write.target) !== this.id,
    );
  }

  /** The tables that its rows come from, by their ids. */
  get sources(): Map<string, Table> {
    const filling = this.writes.filter((write) => write.effect !== 'partition' && fills(write));
    return new Map(filling.flatMap(({ reads }) => reads.map(({ table }) => [tableId(table), table] as const)));
  }

  /** It is gone by the end, or nobody is meant to read it. */
  get isWorkTable(): boolean {
    const last = this.writes.at(-1);
    if (last?.effect === 'drop' || (last?.effect === 'rename' && tableId(last.target) === this.id)) return true;
    const filling = this.writes.filter(fills);
    return filling.length > 0 && filling.every(changesWorkTable);
  }
}
