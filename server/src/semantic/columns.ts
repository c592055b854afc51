import { DeepMemo } from '../base/deep-memo';
import { withoutReads } from '../base/query';
import { oneOf, unresolved, type Column, type ColumnName } from './column';

export interface Gap {
  /** A sentence for the user. */
  readonly reason: string;
  /** How many columns of the list are certain of their position. */
  readonly after: number;
  /** Every column is listed, and only their names are not known. */
  readonly namesOnly?: boolean;
  /** What a name that is not in the list is, supposing that it is a column here. */
  readonly suppose: (name: ColumnName) => Column | undefined;
}

const NONE: readonly Column[] = [];

/** A name may be supposed through thousands of stars. */
const supposing = new DeepMemo();

/** The columns of a query or of a table. Asking for a name twice gives the same column. */
export class Columns {
  private byKey: Map<string, Column> | undefined;
  private supposed: Map<string, Column | undefined> | undefined;
  private later: (() => Columns) | undefined;

  constructor(
    private known: readonly Column[],
    private unknown?: Gap,
  ) {}

  /** Worked out when they are first asked for. A dump has thousands of inserts, and few are ever followed. */
  static deferred(compute: () => Columns): Columns {
    const columns = new Columns(NONE);
    columns.later = compute;
    return columns;
  }

  /** Those that are known, in order. */
  get list(): readonly Column[] {
    if (this.later) this.settle(withoutReads(this.later));
    return this.known;
  }

  /** Present when there may be more. */
  get gap(): Gap | undefined {
    if (this.later) this.settle(withoutReads(this.later));
    return this.unknown;
  }

  private settle({ list, gap }: Columns): void {
    this.later = undefined;
    this.known = list;
    this.unknown = gap;
  }

  /** The first known column of that name. */
  listed(key: string): Column | undefined {
    if (!this.byKey) {
      this.byKey = new Map();
      for (const column of this.list) if (!this.byKey.has(column.key)) this.byKey.set(column.key, column);
    }
    return this.byKey.get(key);
  }

  /** Undefined where there is certainly no such column. */
  find({ name, key }: ColumnName): Column | undefined {
    const { gap } = this;
    const listed = this.listed(key);
    if (listed || !gap) return listed;
    this.supposed ??= new Map();
    return supposing.get(this.supposed, key, undefined, () => withoutReads(() => gap.suppose({ name, key })));
  }

  /** The column at a position, where that is certain. */
  at(index: number): Column | undefined {
    return this.gap && index >= this.gap.after ? undefined : this.list[index];
  }

  /** Each column changed alike, the supposed ones too. */
  map(change: (column: Column) => Column): Columns {
    const suppose = (name: ColumnName): Column | undefined => {
      const column = this.find(name);
      return column && change(column);
    };
    return new Columns(this.list.map(change), this.gap && { ...this.gap, suppose });
  }

  /** For columns that engines put in different orders. */
  inUnknownOrder(reason: string): Columns {
    return new Columns(this.list, { ...(this.gap ?? { reason, suppose: () => undefined }), after: 0 });
  }
}

export const NO_COLUMNS = new Columns([]);

export const unknownColumns = (reason: string): Columns =>
  new Columns([], { reason, after: 0, suppose: (name) => unresolved(name, 'unread', reason) });

/** Far more than an engine allows. Without a limit, 40 CTEs that each join the last to itself would never finish. */
const MOST_COLUMNS = 50_000;

/** The columns of each part in turn. */
export function sideBySide(parts: readonly (Columns | Column)[]): Columns {
  const [only] = parts;
  if (parts.length === 1 && only instanceof Columns) return only;
  const list: Column[] = [];
  const open: Columns[] = [];
  let after = 0;
  for (const part of parts) {
    if (!(part instanceof Columns)) {
      list.push(part);
      continue;
    }
    if (part.gap && open.length === 0) after = list.length + part.gap.after;
    if (part.gap) open.push(part);
    if (list.length + part.list.length > MOST_COLUMNS)
      return unknownColumns(`A star gives over ${MOST_COLUMNS} columns.`);
    for (const column of part.list) list.push(column);
  }
  const reason = open[0]?.gap?.reason;
  if (reason === undefined) return new Columns(list);
  const candidatesFor = (name: ColumnName): Column[] => open.flatMap((part) => part.find(name) ?? []);
  return new Columns(list, { reason, after, suppose: (name) => oneOf(name, candidatesFor(name)) });
}
