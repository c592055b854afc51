import type { Column } from '../../semantic/column';
import type { Pivot } from '../../semantic/relation';
import { TEXT } from '../../semantic/types/type';
import { unsupported } from '../not-run';
import { printColumn, printExpr } from './expression';
import { printSource } from './from';
import { columnAt, type PrintedRows, type Printer } from './printer';
import { converted, inSharedType, quoted, sharedType, type Printed } from './values';

const selectOf = (items: readonly Printed[]): string =>
  `select ${items.map(({ sql }, index) => `${sql} as ${columnAt(index)}`).join(', ')}`;

/** A PIVOT is an aggregate with a filter for each item, and an UNPIVOT a union with an arm for each. */
export function printPivot(printer: Printer, pivot: Pivot): PrintedRows {
  const from = printSource(printer, pivot.input);
  return pivot.isUnpivot ? printUnpivot(printer, pivot, from) : printSpread(printer, pivot, from);
}

function printSpread(printer: Printer, { values, keys, items, columns }: Pivot, from: string): PrintedRows {
  const [value] = values;
  const [key] = keys;
  const kept = columns.list.filter((column) => column.kind === 'passed').map((column) => printColumn(printer, column));
  const isPlain = values.length === 1 && keys.length === 1 && kept.length + items.length === columns.list.length;
  if (!isPlain || !key || value?.kind !== 'call' || value.filter) throw unsupported('This form of PIVOT');
  const summary = printExpr(printer, value);
  if (!summary.sql.endsWith(')') || !/^\w+\(/.test(summary.sql) || summary.sql.startsWith('cast'))
    throw unsupported('This form of PIVOT');
  const spread = items.map((item) => {
    const { sqls } = inSharedType([printExpr(printer, key), printExpr(printer, item)]);
    return { ...summary, sql: `${summary.sql} filter (where ${sqls.join(' = ')})` };
  });
  const all = [...kept, ...spread];
  return { sql: `(${selectOf(all)} from ${from} group by all)`, types: all.map(({ type }) => type) };
}

function printUnpivot(printer: Printer, { items, columns }: Pivot, from: string): PrintedRows {
  if (items.some(({ kind }) => kind !== 'column')) throw unsupported('This form of UNPIVOT');
  const cells = items.map((item) => ({
    label: item.kind === 'column' ? item.column.key : '',
    value: printExpr(printer, item),
  }));
  const type = sharedType(cells.map(({ value }) => value.type));
  const arms = cells.map(({ label, value }) => {
    const itemFor = (column: Column): Printed => {
      if (column.kind === 'passed') return printColumn(printer, column);
      return column.kind === 'merged' ? { sql: converted(value, type), type } : { sql: quoted(label), type: TEXT };
    };
    return { items: columns.list.map(itemFor), filter: `${value.sql} is not null` };
  });
  const sql = arms.map((arm) => `${selectOf(arm.items)} from ${from} where ${arm.filter}`).join(' union all ');
  return { sql: `(${sql})`, types: arms[0]?.items.map((item) => item.type) ?? [] };
}
