// How the inputs of one write change, column by column, by what is stated of them and of the tables behind them.
import type { Stored } from '../../semantic/column';
import { columnNamed, looseName } from '../../semantic/declared-columns';
import { isSameTable, lastPartOf, type TableIdentity } from '../../semantic/table';
import type { Operation } from '../../semantic/write';
import { conventionsOf, type Conventions } from '../conventions';
import { declaredOf, eventTimeColumnOf, loadedAtColumnOf, mayChange, statedOf, type Stated } from '../declarations';
import { enforcedKeysOf } from '../keys/declared-keys';
import { declaredKeyOfTable, declaredOfTable } from '../table-declarations';
import { timelineInTable, type Root } from '../time/timeline';
import { knownColumnsOf, storedBehind, type Route } from './routes';

/** Why a column of an input may take another value in a row that is there already. */
export interface UpdatedColumn {
  readonly column: Stored;
  /** The table of which that is stated: the input, or one that it is built of. */
  readonly table: TableIdentity;
  /** The column is listed. Otherwise any column but the key may change. */
  readonly isNamed: boolean;
  readonly isBySnapshot: boolean;
}

/** In place of all that is stated: this happens to one table, and nothing to any other. */
export interface Supposition {
  readonly table: TableIdentity | undefined;
  readonly stated: Stated;
}

export const nameOfTable = ({ node, name }: TableIdentity): string => node?.name ?? lastPartOf(name);

export const rootsOf = (column: Stored): readonly Root[] => timelineInTable(column).roots;

const lists = (updates: Stated['updates'], name: string): boolean =>
  typeof updates === 'object' && updates.includes(looseName(name));

export class InputBehaviour {
  constructor(
    readonly operation: Operation,
    readonly conventions: Conventions = conventionsOf(operation.lowered.sql),
    private readonly supposed?: Supposition,
  ) {}

  statedOf(table: TableIdentity): Stated {
    const { supposed } = this;
    if (supposed) return supposed.table && isSameTable(table, supposed.table) ? supposed.stated : {};
    const { script } = this.operation.lowered.sql;
    if (table.node) return statedOf(table.node);
    return script ? declaredOfTable(script, table.name) : {};
  }

  /** A quick test that spares following its columns. */
  mayChange(table: TableIdentity): boolean {
    if (this.supposed) return this.supposed.table !== undefined;
    if (table.node) return mayChange(table.node);
    const { updates, deletes, lateHours } = this.statedOf(table);
    return Boolean(updates) || Boolean(deletes) || Boolean(lateHours);
  }

  saysWhetherUpdated(table: TableIdentity): boolean {
    return (table.node ? declaredOf(table.node) : this.statedOf(table)).updates !== undefined;
  }

  mayAnyChange(): boolean {
    return this.operation.reads.some(({ table }) => !table.isThis && this.mayChange(table));
  }

  /** The names in each of its declared keys, in lower case. */
  keysOf(table: TableIdentity): string[][] {
    const { script } = this.operation.lowered.sql;
    const declared = script && !table.node ? declaredKeyOfTable(script, table.name) : [];
    const keys = [...enforcedKeysOf(this.operation, table), declared];
    return keys.filter((key) => key.length > 0).map((key) => key.map(looseName));
  }

  isInKey({ table, name }: Pick<Root, 'table' | 'name'>): boolean {
    return this.keysOf(table).some((key) => key.includes(looseName(name)));
  }

  updateOf(column: Stored): UpdatedColumn | undefined {
    const { table, name } = column;
    if (table.isThis || !this.mayChange(table)) return undefined;
    const inherited = table.node && !this.supposed ? declaredOf(table.node).updates : undefined;
    if (inherited === false || (typeof inherited === 'object' && !lists(inherited, name))) return undefined;
    const roots = rootsOf(column);
    // The versions that a snapshot holds keep their values.
    if (roots.some((root) => root.table.node?.kind === 'snapshot')) return undefined;

    const named = roots.find((root) => lists(this.statedOf(root.table).updates, root.name));
    const wholly = roots.find((root) => this.statedOf(root.table).updates === true);
    if (!named && wholly && roots.some((root) => this.isInKey(root))) return undefined;
    const root = named ?? wholly;
    if (root) {
      const { isBySnapshot = false } = this.statedOf(root.table);
      return { column, table: root.table, isNamed: named !== undefined, isBySnapshot };
    }
    // The model looks the column up by one that changes.
    return lists(inherited, name) ? { column, table, isNamed: false, isBySnapshot: false } : undefined;
  }

  /** How long after its own time a row may arrive, and of which table that is stated. */
  latenessOf(column: Stored): { table: TableIdentity; hours: number } | undefined {
    if (!this.mayChange(column.table)) return undefined;
    const root = rootsOf(column).find(({ table }) => this.statedOf(table).lateHours !== undefined);
    const hours = root && this.statedOf(root.table).lateHours;
    return root && hours ? { table: root.table, hours } : undefined;
  }

  /** Whether it surely notes when its row reached the table: it is a `loaded_at_field`, or a reading of the clock. */
  notesArrival(column: Stored): boolean {
    const { isClock, roots } = timelineInTable(column);
    return isClock || roots.some(({ table, name }) => table.node && loadedAtColumnOf(table.node) === looseName(name));
  }

  isEventTime(column: Stored): boolean {
    return rootsOf(column).some(({ table, name }) => table.node && eventTimeColumnOf(table.node) === looseName(name));
  }

  /** By what is declared of it, or else by its name in any table on the way. */
  mayMoveWithUpdates(column: Stored): boolean {
    const { conventions } = this;
    const mayMove = ({ table, name }: Root): boolean =>
      lists(this.statedOf(table).updates, name) ||
      conventions.suggests('change-time', name) ||
      conventions.suggests('load-time', name) ||
      conventions.suggestsRole('sequence', name);
    return this.notesArrival(column) || timelineInTable(column).hasUnknownPart || rootsOf(column).some(mayMove);
  }

  /** A column of the route's table that moves when `changing` does: the time of arrival, or one named for a change. */
  stampOf(route: Route, changing: TableIdentity = route.scan.table): Stored | undefined {
    const { table, columns } = route.scan;
    const declared = table.node && loadedAtColumnOf(table.node);
    const listed = declared
      ? (columnNamed(columns.list, declared) ?? columns.find({ name: declared, key: declared }))
      : undefined;
    const known = [...storedBehind(listed ? [listed] : []), ...knownColumnsOf(this.operation, route)];
    const stamps = known.filter(
      (column) =>
        timelineInTable(column).isExact &&
        rootsOf(column).some((root) => isSameTable(root.table, changing)) &&
        (this.notesArrival(column) ||
          rootsOf(column).some(({ name }) => this.conventions.suggestsRole('changeTime', name))),
    );
    const stored = storedBehind(this.operation.written.list);
    return stamps.find((column) => stored.includes(column)) ?? stamps[0];
  }
}
