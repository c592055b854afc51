// Steps in one vocabulary: a merge is its clauses, and a row that is written again to replace itself is an update.
import type { AlterAction, Assignment, Create, Insert, Merge, Statement } from '../../sql/statement-tree';
import type { Expression, Identifier, Query, TableName } from '../../sql/tree';
import type { SqlNode } from '../../sql/walk';
import { columnAt, type Column } from '../columns/column';
import type { Names } from '../columns/names';
import { resultOf } from '../columns/results';
import { innermost } from '../columns/scopes';
import { fills, type Step, type TableStep } from '../../semantic/scripts/step';
import { hasTarget } from '../../semantic/scripts/steps';
import { changesWorkTable } from '../../semantic/scripts/work-tables';
import { tableNamed } from '../../semantic/table';
import { Rows } from './rows';
import { idIn } from './table-ids';

/** A value, and the key of the column that it is written to. */
export interface Cell {
  readonly key: string;
  readonly value: Column;
}

export interface Write {
  readonly action:
    | 'insert'
    | 'update'
    | 'delete'
    | 'overwrite'
    | 'overwrite partition'
    | 'empty'
    | 'create'
    | 'drop'
    /** The table takes the rows of `other`, or gives its own to it. */
    | 'renamed from'
    | 'renamed to'
    | AlterAction['action'];
  /** Of the table. */
  readonly id: string;
  readonly statement: Statement;
  readonly rows: Rows;
  readonly cells: readonly Cell[];
  /** It acts only on source rows that the table lacks, or on the table's rows that the source lacks. */
  readonly unmatched: boolean;
  readonly other?: string | undefined;
  /** It puts rows into a table that is temporary, or is later swapped in or dropped. */
  readonly fillsWorkTable?: boolean;
}

type Details = Partial<Omit<Write, 'action' | 'statement'>>;

export function writeTo(
  names: Names,
  id: string,
  statement: Statement,
  action: Write['action'],
  details: Details,
): Write {
  const rows = details.rows ?? new Rows(names, []);
  const unmatched =
    details.unmatched === true ||
    rows.antiJoins.some(({ kept, excluded }) =>
      action === 'insert' ? excluded.has(id) : kept.has(id) && !excluded.has(id),
    );
  return { id, cells: [], ...details, action, statement, rows, unmatched };
}

class WriteReader {
  private readonly id: string;

  constructor(
    private readonly names: Names,
    private readonly step: TableStep,
  ) {
    this.id = this.idOf(step.target.name);
  }

  read(): Write[] {
    const { statement, effect, other } = this.step;
    if (effect === 'empty' || effect === 'drop') return [this.write(effect)];
    switch (statement.kind) {
      case 'insert':
        return this.insert(statement);
      case 'merge':
        return this.merge(statement);
      case 'update':
        return [this.write('update', { rows: this.rows(statement), cells: this.assigned(statement.assignments) })];
      case 'delete':
        return [this.write('delete', { rows: this.rows(statement) })];
      case 'copy':
        return [this.write(statement.overwrite ? 'overwrite' : 'insert')];
      case 'truncate':
        return [this.write('truncate partition')];
      case 'create':
        return statement.object === 'index' ? [] : this.create(statement);
      case 'query':
        return [this.write('create', { rows: this.rows(statement), cells: this.selected(statement) })];
      case 'rename':
        return [
          this.write(statement.exchange ? 'renamed from' : 'renamed to', { other: other?.key }),
          this.write('renamed from', { id: other?.key, other: this.id }),
        ];
      case 'alter':
        // The table that a partition moves to has a step of its own, which says nothing more.
        if (this.idOf(statement.table) !== this.id) return [];
        return statement.actions.map((each) => this.write(each.action, { other: each.other && this.idOf(each.other) }));
      default:
        return [];
    }
  }

  private write(action: Write['action'], details: Details = {}): Write {
    const fillsWorkTable = fills(this.step) && changesWorkTable(this.step);
    return writeTo(this.names, this.id, this.step.statement, action, { fillsWorkTable, ...details });
  }

  private idOf(table: TableName): string {
    return idIn(this.names.sql, tableNamed(this.names.sql, table));
  }

  private rows(...roots: (SqlNode | undefined)[]): Rows {
    return new Rows(this.names, roots);
  }

  private cell(column: Identifier | undefined, expression: Expression | undefined): Cell[] {
    if (!column || !expression) return [];
    const name = this.names.nameOf(column);
    return [{ key: name.key, value: { kind: 'selected', ...name, expression } }];
  }

  private assigned(assignments: readonly Assignment[]): Cell[] {
    return assignments.flatMap(({ target, value }) =>
      this.cell(target.kind === 'column' ? target.parts.at(-1) : undefined, value),
    );
  }

  private selected(query: Query | undefined, columns: readonly Identifier[] = []): Cell[] {
    if (!query) return [];
    const result = resultOf(this.names, query);
    if (columns.length === 0) return result.list.map((value) => ({ key: value.key, value }));
    return columns.flatMap((column, index) => {
      const value = columnAt(result, index);
      return value ? { key: this.names.keyOf(column), value } : [];
    });
  }

  private create({ query, orReplace, object }: Create): Write[] {
    const created = this.write('create', {
      rows: this.rows(query),
      cells: this.selected(query),
      other: this.step.other?.key,
    });
    return orReplace && object === 'table' ? [this.write('drop'), created] : [created];
  }

  private insert({ mode, query, columns, conflict, partition }: Insert): Write[] {
    const rows = this.rows(query);
    const body = query && innermost(query);
    const [only, ...more] = body?.kind === 'select' ? body.items : [];
    const replaced = only?.expression.kind === 'star' && more.length === 0 ? only.expression.replace : [];
    if (mode === 'append' && replaced.length > 0 && rows.tables.has(this.id)) {
      return [
        this.write('update', {
          rows,
          cells: replaced.flatMap(({ alias, expression }) => this.cell(alias, expression)),
        }),
      ];
    }
    const cells = this.selected(query, columns);
    if (mode === 'overwrite')
      return [this.write(partition.length > 0 ? 'overwrite partition' : 'overwrite', { rows, cells })];
    const inserted = this.write('insert', { rows, cells, unmatched: mode !== 'append' || conflict !== undefined });
    const updated = mode === 'replace' ? cells : this.assigned(conflict?.assignments ?? []);
    if (mode !== 'replace' && updated.length === 0) return [inserted];
    return [this.write('update', { rows: this.rows(query, conflict?.where), cells: updated }), inserted];
  }

  private merge({ from, on, clauses }: Merge): Write[] {
    const matchesNothing = on?.kind === 'literal' && on.value === 'false';
    const clearing = clauses.find(({ when, action }) => when === 'not matched by source' && action === 'delete');
    if (matchesNothing && clearing) {
      return [this.write(clearing.condition ? 'overwrite partition' : 'overwrite', { rows: this.rows(...from) })];
    }
    return clauses.flatMap(({ when, action, condition, assignments, columns, values }) => {
      if (action === 'nothing') return [];
      return this.write(action, {
        rows: this.rows(...from, on, condition),
        cells: [...this.assigned(assignments), ...columns.flatMap((column, index) => this.cell(column, values[index]))],
        unmatched: when !== 'matched' && !matchesNothing,
      });
    });
  }
}

export const writesOf = (names: Names, step: Step): Write[] =>
  hasTarget(step) ? new WriteReader(names, step).read() : [];
