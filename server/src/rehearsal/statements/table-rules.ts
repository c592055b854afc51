// What a table does by itself to the rows that it is given: its defaults, its keys, and the folding of its engine.
import { valueTraitsOf } from '../../dialects/value-traits';
import type { Table } from '../../semantic/table';
import { isNumeric } from '../../semantic/types/type';
import { orDefault } from '../duckdb/expression';
import { columnAt } from '../duckdb/printer';
import { updateByRowid, type PrintedStatement } from '../duckdb/statements';
import { converted } from '../duckdb/values';
import { unsupported } from '../not-run';
import type { Stage, StageTable } from '../stage';
import { optionOf, type Definition } from '../../program/definitions';
import { repeatedKeys } from './inserts';
import { columnIn, keepingLatest, positionOf, printOverRow } from './rows';
import type { TableDesign } from './table-design';

export class TableRules {
  private readonly definition: Definition | undefined;

  constructor(
    private readonly stage: Stage,
    private readonly table: Table,
    private readonly design: TableDesign,
    private readonly stored: StageTable,
  ) {
    this.definition = design.definition;
  }

  get hasDefaults(): boolean {
    return (
      this.definition?.columns.some(
        ({ identity, value, notNull }) => identity === true || value !== undefined || notNull === true,
      ) ?? false
    );
  }

  /** Fills in the columns that a statement gave no value, in the rows of `rows` that meet the condition. */
  defaults(rows: StageTable, given: ReadonlySet<number>, condition = 'true'): PrintedStatement[] {
    const { stage, stored } = this;
    return (this.definition?.columns ?? []).flatMap(({ name, identity, value, notNull }) => {
      const position = positionOf(stored, name);
      const type = stored.types[position];
      if (!type || given.has(position)) return [];
      const column = columnAt(position);
      const setTo = (sql: string): PrintedStatement => ({
        sql: `update ${rows.sql} set ${column} = ${sql} where ${column} is null and ${condition}`,
      });
      const counts =
        identity === true ||
        (value !== undefined &&
          /\bnext(?:val| value)\b/i.test(this.definition?.text.slice(value.start, value.end + 10) ?? ''));
      if (counts && isNumeric(type)) {
        const next = `(select coalesce(max(${column}), 0) from ${stored.sql}) + row_number() over (order by rowid)`;
        const numbered = `select rowid as id, ${next} as ${column} from ${rows.sql} where ${column} is null`;
        return updateByRowid(rows.sql, [column], numbered);
      }
      if (value && !counts) return setTo(converted(printOverRow(stage, stored, value), type));
      return notNull && stage.surroundings.dialect.defaultsInPlaceOfNull
        ? setTo(orDefault({ sql: column, type }).sql)
        : [];
    });
  }

  /** What follows each statement that adds or changes rows. */
  afterChange(): PrintedStatement[] {
    return [...this.keyChecks(), ...this.folding()];
  }

  private keyChecks(): PrintedStatement[] {
    const { design, stage, table, stored } = this;
    if (!valueTraitsOf(stage.surroundings.dialect).enforcesKeys) return [];
    // Only the keys of CREATE TABLE itself are sure to hold for every row: an index may be partial.
    const isPartial = /\bunique\b[^;]*\bindex\b[^;]*\bwhere\b|\bdeferrable\b|\bignore_dup_key\s*=\s*on\b/i.test(
      this.definition?.text ?? '',
    );
    const keys = isPartial ? [] : (design.facts?.uniqueKeys ?? []);
    return keys
      .filter((names) => names.length > 0 && names.every((name) => positionOf(stored, name) >= 0))
      .map((names) => ({
        sql: repeatedKeys(
          stored,
          names.map((name) => columnIn(stored, name).sql),
        ),
        error: `${table.name} already has a row with that ${names.join(', ')}`,
      }));
  }

  /** In time, the engine leaves one row for each sorting key. Readers are taken to see it so at once. */
  private folding(): PrintedStatement[] {
    const { stage, stored, definition } = this;
    const [engine] = optionOf(definition, 'engine')?.values ?? [];
    const name = this.design.facts?.engine ?? '';
    const kind = /replacing|summing|collapsing|aggregating|coalescing/.exec(name)?.[0];
    if (kind === undefined) return [];
    const named = (engine?.kind === 'call' ? engine.args : []).filter((argument) => argument.kind !== 'literal');
    const sorting = (optionOf(definition, 'order by') ?? optionOf(definition, 'primary key'))?.values ?? [];
    const isPlain = kind === 'replacing' ? named.length < 2 : kind === 'summing' && named.length === 0;
    if (!isPlain || sorting.length === 0) throw unsupported(`The engine of ${this.table.name}`);

    const key = sorting.map((value) => printOverRow(stage, stored, value).sql);
    const over = `partition by ${key.join(', ')}`;
    const version = named.map((value) => printOverRow(stage, stored, value).sql);
    const removal = { sql: keepingLatest(stored, key, version) };
    const summed = stored.types.flatMap((type, position) =>
      isNumeric(type) && !key.includes(columnAt(position)) ? columnAt(position) : [],
    );
    if (kind === 'replacing' || summed.length === 0) return [removal];
    const totals = `select rowid as id, ${summed.map((column) => `sum(${column}) over (${over}) as ${column}`).join(', ')} from ${stored.sql}`;
    return [updateByRowid(stored.sql, summed, totals), removal];
  }
}
