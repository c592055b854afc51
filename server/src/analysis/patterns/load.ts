import { grouped } from '../../base/grouped';
import type { Write } from './writes';

/** The writes on one table, among those of the same script, procedure or model. */
export class Load {
  private constructor(
    readonly id: string,
    readonly writes: readonly Write[],
    private readonly all: ReadonlyMap<string, Load>,
    private readonly mentions: ReadonlyMap<string | undefined, readonly { write: Write }[]>,
  ) {}

  /** In the order of each table's first write. */
  static of(writes: readonly Write[]): Load[] {
    const all = new Map<string, Load>();
    const named = writes.flatMap((write) => [...write.rows.tables, write.other].map((table) => ({ write, table })));
    const mentions = grouped(named, ({ table }) => table);
    for (const [id, own] of grouped(writes, (write) => write.id)) all.set(id, new Load(id, own, all, mentions));
    return [...all.values()];
  }

  that(...actions: Write['action'][]): Write[] {
    return this.writes.filter(({ action }) => actions.includes(action));
  }

  /** Whether a write of the first kinds comes before one of the second. */
  hasInOrder(first: readonly Write['action'][], second: readonly Write['action'][]): boolean {
    const start = this.writes.findIndex(({ action }) => first.includes(action));
    return start >= 0 && this.writes.slice(start + 1).some(({ action }) => second.includes(action));
  }

  /** Undefined for a table that is only read. */
  loadOf(id: string | undefined): Load | undefined {
    return id === undefined ? undefined : this.all.get(id);
  }

  /** The writes on other tables that read a table, or trade rows with it. */
  writesNaming(table: string | undefined): Write[] {
    const mentions = table === undefined ? undefined : this.mentions.get(table);
    return (mentions ?? []).map(({ write }) => write).filter(({ id }) => id !== this.id);
  }

  /** The tables that its rows come from. */
  get sources(): Set<string> {
    return new Set(this.that('create', 'insert', 'overwrite').flatMap(({ rows }) => [...rows.tables]));
  }

  /** It is gone by the end, or nobody is meant to read it. */
  get isWorkTable(): boolean {
    const last = this.writes.at(-1)?.action;
    if (last === 'drop' || last === 'renamed to') return true;
    const fills = this.that('insert', 'overwrite', 'create').filter(
      (write) => write.action !== 'create' || write.fillsWorkTable,
    );
    return fills.length > 0 && fills.every(({ fillsWorkTable }) => fillsWorkTable);
  }
}
