// Runs the parts of one statement with changes in its CTEs. None sees what another has done, but through its RETURNING.
import type { CtePart } from '../../program/cte-changes';
import type { Scan, Source } from '../../semantic/relation';
import type { Create, Insert, Statement } from '../../semantic/statement';
import type { Table } from '../../semantic/table';
import { INTEGER } from '../../semantic/types/type';
import { columnAt, type PrintedRows } from '../duckdb/printer';
import { printOncePerRow } from '../duckdb/statements';
import { unsupported } from '../not-run';
import type { Stage, StageTable } from '../stage';
import { scratchTable, type Executor } from './executor';
import { agreeIn } from './rows';

const ROWID = { name: 'rowid', key: 'rehearsal rowid', type: INTEGER, nullability: { kind: 'never' } } as const;

export class SnapshotRunner {
  /** By each table that the statement changes, its rows as they were, with their `rowid` in one more column. */
  private readonly snapshots = new Map<StageTable, StageTable>();
  /** The rows that the latest insert has written. */
  private written: StageTable | undefined;

  constructor(
    private readonly stage: Stage,
    private readonly executor: Executor,
    changed: readonly Table[],
  ) {
    for (const stored of new Set(changed.flatMap((table) => stage.tableAt(table) ?? []))) {
      const snapshot = this.scratch(
        `before_${stored.sql}`,
        [...stored.schema.columns, ROWID],
        [...stored.types, INTEGER],
      );
      stage.perform([{ sql: `insert into ${snapshot.sql} select *, rowid from ${stored.sql}` }]);
      this.snapshots.set(stored, snapshot);
    }
  }

  run(statement: Statement, { returns }: CtePart): void {
    if (statement.kind === 'create' && returns) this.storeReturned(statement, returns);
    else if (statement.kind === 'insert') this.insert(statement);
    else if (statement.kind === 'update' || statement.kind === 'delete')
      this.seeing(statement.target, this.untouchedRowsOf(statement.target), () => this.executor.run(statement));
    else
      this.seeing(statement.kind === 'merge' ? statement.target : undefined, undefined, () =>
        this.executor.run(statement),
      );
  }

  /** A key conflicts with the rows as they are by then. */
  private insert(insert: Insert): void {
    const stored = insert.returning.length > 0 ? this.stage.tableAt(insert.target.table) : undefined;
    this.written = stored && this.scratch(`written_${stored.sql}`, stored.schema.columns, stored.types);
    this.seeing(insert.target, undefined, () => this.executor.change(insert, this.written));
  }

  private storeReturned(creation: Create, returns: NonNullable<CtePart['returns']>): void {
    const { stage, written } = this;
    const { rows: query } = creation;
    const [target] = query?.kind === 'project' ? query.sources : [];
    if (query?.kind !== 'project' || !target || (returns === 'written rows' && !written))
      throw unsupported('This form of RETURNING');
    if (returns === 'written rows') {
      this.seeing(target, written, () => this.executor.run(creation));
      return;
    }
    this.seeing(target, this.untouchedRowsOf(target), () => {
      const { sql, types } = printOncePerRow(stage.surroundings, query, target);
      const returned = stage.create(creation.target.table, creation.written.list, types);
      stage.perform([{ sql: `insert into ${returned.sql} ${sql}` }]);
    });
  }

  /** The target gives `rows`, or else its table as it is now. Every other scan gives the snapshot. */
  private seeing(target: Source | undefined, rows: PrintedRows | undefined, work: () => void): void {
    this.stage.visibleRowsOf = (scan) => (scan === target ? rows : this.earlierRowsOf(scan));
    try {
      work();
    } finally {
      this.stage.visibleRowsOf = undefined;
    }
  }

  private earlierRowsOf({ table }: Scan): PrintedRows | undefined {
    const stored = this.stage.tableAt(table);
    const snapshot = stored && this.snapshots.get(stored);
    if (!snapshot) return undefined;
    return { sql: `(select * exclude (${columnAt(stored.types.length)}) from ${snapshot.sql})`, types: stored.types };
  }

  /** An update or a delete passes over the rows that another part has added or changed. */
  private untouchedRowsOf(target: Source): PrintedRows | undefined {
    const stored = target.kind === 'scan' ? this.stage.tableAt(target.table) : undefined;
    const snapshot = stored && this.snapshots.get(stored);
    if (!snapshot) return undefined;
    const { sql, types } = stored;
    const columns = types.map((_, position) => columnAt(position));
    const isSame = `a.rowid = b.${columnAt(types.length)} and ${agreeIn(columns, 'a', 'b', 'is not distinct from')}`;
    return {
      sql: `(select a.*, a.rowid from ${sql} as a join ${snapshot.sql} as b on ${isSame})`,
      types,
      wholeTable: sql,
    };
  }

  /** An empty table that is none of the load's own. */
  private scratch(name: string, columns: StageTable['schema']['columns'], types: StageTable['types']): StageTable {
    const table = scratchTable(name);
    const made = this.stage.create(table, columns, types);
    this.stage.drop(table);
    return made;
  }
}
