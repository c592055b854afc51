// The tables that hold made-up rows. Each has every version of a history's rows, and a run sees those of its time.
import { isDeepStrictEqual } from 'node:util';
import type { Schema } from '../semantic/schema';
import { tableId, type Table } from '../semantic/table';
import { isNumeric, TEXT, type SqlType } from '../semantic/types/type';
import { SECOND, timeOfText } from '../analysis/time/calendar';
import { type PrintedRows } from './duckdb/printer';
import { numberVariable } from './duckdb/variables';
import type { Cell, Filling, Rows } from './engine';
import { textTableDefinition, typedItems } from './text-tables';
import { versionsIn, type History, type Row } from './histories/history';
import { formatTime } from '../analysis/time/time-format';
import { isTime, type Input, type InputColumn, type Slot } from './world/world';

interface InputTable extends PrintedRows {
  readonly name: string;
  readonly schema: Schema;
}

function scalarText(slot: Slot, cell: string, type: SqlType): string {
  if (slot.format) return formatTime(timeOfText(cell), slot.format);
  if (isTime(slot) && isNumeric(type))
    return String(BigInt(timeOfText(cell) / SECOND) * BigInt(slot.ticksPerSecond ?? 1));
  if (isTime(slot))
    return type.family === 'date' || (type.family === 'text' && cell.endsWith(' 00:00:00')) ? cell.slice(0, 10) : cell;
  return isNumeric(type) && slot.domain.role === 'boolean' ? String(Number(cell === 'true')) : cell;
}

type Json = string | number | boolean | null | { [key: string]: Json };

function jsonOf(slots: readonly Slot[], row: Row, depth = 0): Json {
  const nested = slots.filter(({ path }) => path.length > depth);
  const [leaf] = slots;
  if (nested.length === 0 && leaf) {
    const cell = row.cells.get(leaf) ?? null;
    if (cell === null) return null;
    if (leaf.domain.role === 'boolean' && ['true', 'false'].includes(cell)) return cell === 'true';
    return leaf.domain.role === 'number' && /^-?\d{1,15}$/.test(cell) ? Number(cell) : scalarText(leaf, cell, TEXT);
  }
  const keys = new Set(nested.map(({ path }) => path[depth] ?? ''));
  return Object.fromEntries(
    [...keys].map((key) => [
      key,
      jsonOf(
        nested.filter(({ path }) => path[depth] === key),
        row,
        depth + 1,
      ),
    ]),
  );
}

/** A column of a made-up row, as the text that casts to the column's type. */
export function storedText({ slots, type = TEXT }: InputColumn, row: Row): Cell {
  const [slot] = slots;
  if (!slot) return null;
  if (type.family === 'json')
    return slots.every((each) => row.cells.get(each) === null) ? null : JSON.stringify(jsonOf(slots, row));
  const cell = row.cells.get(slot) ?? null;
  if (cell === null) return null;
  return type.family === 'array' ? `[${JSON.stringify(cell)}]` : scalarText(slot, cell, type);
}

export class InputTables {
  private readonly byId = new Map<string, InputTable>();
  private readonly fillings = new Map<Input, Rows>();
  private times: number[] = [];

  constructor(private readonly inputs: readonly Input[]) {
    inputs.forEach(({ id, columns }, index) => {
      const name = `i${index}`;
      const types = columns.map(({ type }) => type ?? TEXT);
      const items = typedItems(
        columns.map(({ slots, type = TEXT }) => ({ type, isEmpty: slots.length === 0 })),
        'try_cast',
      );
      const run = numberVariable('run');
      const sql = `(select ${items} from ${name} where since <= ${run} and ${run} < until)`;
      const schema = {
        columns: columns.map(({ name, key, type, nullability }) => ({ name, key, type, nullability })),
        gap: undefined,
      };
      this.byId.set(id, { name, sql, types, schema });
    });
  }

  of(table: Table): InputTable | undefined {
    return this.byId.get(tableId(table));
  }

  /** Gives a second table the rows of an input. */
  share(input: Table, other: Table): void {
    const table = this.of(input);
    if (table) this.byId.set(tableId(other), table);
  }

  definitions(): string[] {
    return this.inputs.map(({ id, columns }) => {
      const filled = columns.flatMap(({ slots }, position) => (slots.length > 0 ? position : []));
      return textTableDefinition(this.byId.get(id)?.name ?? '', filled, ['since bigint', 'until bigint']);
    });
  }

  /** SQL whose result depends on the order of the rows shows it when they are reversed. */
  fill(history: History, isReversed: boolean): Filling[] {
    const versions = versionsIn(history);
    if (isReversed) versions.reverse();
    this.times = versions.flatMap(({ row }) =>
      [...row.cells].flatMap(([slot, cell]) => (isTime(slot) && cell !== null ? timeOfText(cell) : [])),
    );
    return this.inputs.flatMap((input) => {
      const table = this.byId.get(input.id)?.name;
      const filled = input.columns.filter(({ slots }) => slots.length > 0);
      const rows = versions
        .filter(({ row }) => row.input === input)
        .map(({ row, since, until }) => [String(since), String(until), ...filled.map((each) => storedText(each, row))]);
      if (table === undefined || isDeepStrictEqual(this.fillings.get(input), rows)) return [];
      this.fillings.set(input, rows);
      return { table, rows };
    });
  }

  hasRowsBetween(start: number, end: number): boolean {
    return this.times.some((time) => start <= time && time < end);
  }
}
