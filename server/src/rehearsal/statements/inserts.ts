// Runs every form of INSERT. The new rows first go into a table like the target, and meet the stored ones from there.
import { valueTraitsOf } from '../../dialects/value-traits';
import { isCall, type Expr } from '../../semantic/expr';
import type { Conflict, Insert } from '../../semantic/statement';
import type { Table } from '../../semantic/table';
import { printAs, printCondition } from '../duckdb/expression';
import { printSource } from '../duckdb/from';
import { columnAt, Printer } from '../duckdb/printer';
import { reshaped } from '../duckdb/query';
import { updateByRowid, type PrintedStatement } from '../duckdb/statements';
import { converted } from '../duckdb/values';
import { NotRun, unsupported } from '../not-run';
import type { Stage, StageTable } from '../stage';
import { agreeIn, columnIn, positionOf, printOverRow } from './rows';
import type { TableDesign } from './table-design';

export interface StaticPartition {
  readonly name: string;
  readonly value: Expr;
}

const isReplaceWhere = ({ mode, partition }: Insert): boolean =>
  mode === 'overwrite' && partition.some((part) => part.kind === 'call' && part.name !== '=');

export function staticPartitionsOf(insert: Insert): StaticPartition[] {
  return insert.partition.flatMap((part) => {
    const [column, value] = isCall(part, '=') && !isReplaceWhere(insert) ? part.args : [];
    return column?.kind === 'column' && value ? { name: column.column.name, value } : [];
  });
}

const dynamicPartitionsOf = ({ partition }: Insert): string[] =>
  partition.flatMap((part) => (part.kind === 'column' ? part.column.name : []));

export class InsertPrinter {
  private readonly table: Table;

  constructor(
    private readonly stage: Stage,
    private readonly insert: Insert,
    private readonly design: TableDesign,
    private readonly stored: StageTable,
  ) {
    this.table = insert.target.table;
  }

  /** The step that puts the new rows into a table like the target, and the positions of the columns that it fills. */
  gather(incoming: StageTable): { step: PrintedStatement; given: ReadonlySet<number> } {
    const { stage, insert, stored } = this;
    if (!insert.rows) throw unsupported('An INSERT with no query');
    const rows = stage.print(insert.rows);
    // `REPLACE WHERE day = …` reads like a static partition, but its query has that column too.
    const statics = rows.types.length < stored.types.length ? staticPartitionsOf(insert) : [];
    const fixed = new Map(statics.map(({ name, value }) => [positionOf(stored, name), value]));
    const free = [...stored.types.keys()].filter((position) => !fixed.has(position));
    const named = [...insert.columns.map(({ name }) => name), ...dynamicPartitionsOf(insert)];
    for (const name of named) columnIn(stored, name);
    const order = insert.columns.length > 0 ? named.map((name) => positionOf(stored, name)) : free;
    if (insert.columns.length === 0 && rows.types.length !== free.length) {
      const reason = `The insert gives ${rows.types.length} known columns to the ${free.length} of ${this.table.name}.`;
      throw new NotRun('unknown-value', reason, 'Name the columns on both sides.');
    }
    const arranged = reshaped(
      rows,
      stored.types,
      stored.types.map((_, position) => order.indexOf(position)),
    );
    const items = stored.types.map((type, position) => {
      const value = fixed.get(position);
      return value ? converted(printOverRow(stage, stored, value), type) : columnAt(position);
    });
    const query = fixed.size === 0 ? arranged : `select ${items.join(', ')} from (${arranged})`;
    return { step: { sql: `insert into ${incoming.sql} ${query}` }, given: new Set([...order, ...fixed.keys()]) };
  }

  /** The steps that take the new rows into the target. Each row that they add or update is also put into `written`. */
  store(incoming: StageTable, written?: StageTable): PrintedStatement[] {
    const { insert, stored } = this;
    const { mode, conflict } = insert;
    const receivers = written ? [stored, written] : [stored];
    const append = receivers.map(({ sql }) => ({ sql: `insert into ${sql} select * from ${incoming.sql}` }));
    if (mode === 'overwrite')
      return [{ sql: `delete from ${stored.sql} as kept where ${this.overwritten(incoming)}` }, ...append];
    if (mode === 'append' && !conflict) return append;

    const key = this.conflictKey();
    const removing = (from: StageTable, by: StageTable, more = 'true'): PrintedStatement => ({
      sql: `delete from ${from.sql} as a where exists (select 1 from ${by.sql} as b where ${agreeIn(key, 'a', 'b')} and ${more})`,
    });
    if (mode === 'replace') return [removing(stored, incoming), ...append];
    if (!conflict?.assignments.length)
      return [removing(incoming, incoming, 'b.rowid < a.rowid'), removing(incoming, stored), ...append];
    return [
      ...this.secondMatch(incoming, key),
      ...this.update(incoming, conflict, key, written),
      removing(incoming, stored),
      ...append,
    ];
  }

  private overwritten(incoming: StageTable): string {
    const { design, stage, insert, stored } = this;
    const conditions = insert.partition
      .filter((part) => part.kind !== 'column')
      .map((part) => printOverRow(stage, stored, part).sql);
    const named = staticPartitionsOf(insert).map(({ name }) => name.toLowerCase());
    const declared = design.partitionedBy.filter((name) => !named.includes(name));
    const dynamic = isReplaceWhere(insert) ? [] : [...dynamicPartitionsOf(insert), ...declared];
    // Spark's mode is often set outside the script, so only a script that asks for the static one gets it.
    const isStatic = /partitionOverwriteMode\W+static/i.test(stage.outline.write.lowered.sql.sql);
    if (dynamic.length > 0 && !isStatic) {
      const columns = dynamic.map((name) => columnIn(stored, name).sql);
      conditions.push(
        `exists (select 1 from ${incoming.sql} as b where ${agreeIn(columns, 'kept', 'b', 'is not distinct from')})`,
      );
    }
    return conditions.map((condition) => `(${condition})`).join(' and ') || 'true';
  }

  private conflictKey(): string[] {
    const { design, insert, stored, table } = this;
    const written = (insert.conflict?.keys ?? []).map((key) => {
      if (key.kind !== 'column') throw unsupported('A conflict on an expression');
      return key.column.name;
    });
    const isGiven = (name: string): boolean =>
      insert.columns.length === 0 || insert.columns.some((column) => column.name.toLowerCase() === name);
    const names = written.length > 0 ? written : design.uniqueKeys.find((key) => key.every(isGiven));
    if (!names)
      throw new NotRun(
        'unknown-value',
        `The unique key of ${table.name} is not known.`,
        'Add its DDL to the workspace, or its `key` to refresh-lens.yml.',
      );
    return names.map((name) => columnIn(stored, name).sql);
  }

  private secondMatch(incoming: StageTable, key: readonly string[]): PrintedStatement[] {
    if (!valueTraitsOf(this.stage.surroundings.dialect).upsertRefusesSecondMatch) return [];
    return [{ sql: repeatedKeys(incoming, key), error: 'ON CONFLICT DO UPDATE meets one key in two new rows' }];
  }

  private update(
    incoming: StageTable,
    { excluded, assignments, condition }: Conflict,
    key: readonly string[],
    written: StageTable | undefined,
  ): PrintedStatement[] {
    const { stage, insert, stored } = this;
    const aliasOf = (printer: Printer, source: typeof excluded): string => printer.sources.get(source)?.alias ?? '';
    const printer = new Printer({
      ...stage.surroundings,
      tableOf: (scan, own) => (scan === excluded ? incoming : stage.surroundings.tableOf(scan, own)),
      replacementOf(expr, own) {
        // MySQL's name for the value that could not be inserted.
        const [column] = isCall(expr, 'values') ? expr.args : [];
        if (column?.kind !== 'column') return stage.surroundings.replacementOf?.(expr, own);
        const { sql, type } = columnIn(incoming, column.column.name);
        return { sql: `${aliasOf(own, excluded)}.${sql}`, type };
      },
    });
    const from = `${printSource(printer, insert.target)} join ${printSource(printer, excluded)}`;
    const old = aliasOf(printer, insert.target);
    const cells = assignments.map(({ name, value }) => {
      const { sql: column, type } = columnIn(stored, name);
      return { column, item: `${printAs(printer, value, type)} as ${column}` };
    });
    const found = `${from} on ${agreeIn(key, old, aliasOf(printer, excluded))} where ${condition ? printCondition(printer, condition) : 'true'}`;
    const changed = printer.finish(
      `select ${old}.rowid as id, ${cells.map(({ item }) => item).join(', ')} from ${found}`,
    );
    const columns = cells.map(({ column }) => column);
    const update = updateByRowid(stored.sql, columns, changed);
    if (!written) return [update];
    const newValues = columns.map((column) => `changed.${column} as ${column}`).join(', ');
    const rows = `from ${stored.sql} as kept join (${changed}) as changed on kept.rowid = changed.id`;
    return [{ sql: `insert into ${written.sql} select kept.* replace (${newValues}) ${rows}` }, update];
  }
}

/** A query for the values of a key that several rows have. */
export const repeatedKeys = (table: StageTable, key: readonly string[]): string =>
  `select 1 from ${table.sql} where ${key.map((column) => `${column} is not null`).join(' and ')} group by ${key.join(', ')} having count(*) > 1`;
