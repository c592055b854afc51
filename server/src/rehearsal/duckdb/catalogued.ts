// The parts of a call as the catalogue of functions spells it for DuckDB.
import type { Call } from '../../semantic/expr';
import type { SqlFunction } from '../../semantic/functions/sql-function';
import { isNumeric, type SqlType } from '../../semantic/types/type';
import { convertedExpr } from './exact/conversions';
import { printExpr } from './expression';
import type { Printer } from './printer';
import { heldAs, sharedType, typeName, type Printed } from './values';

export const spellingOf = ({ definition, args, spelling }: Call): string | undefined => {
  // DuckDB would put a comma between the values.
  if (spelling === 'listagg' && args.length === 1) return "string_agg({0}, '')";
  const { duckdb } = definition ?? {};
  return typeof duckdb === 'string' ? duckdb : duckdb?.[args.length];
};

export interface PrintedArguments {
  /** In the types of the function's parameters. */
  readonly sqls: readonly string[];
  /** In their own types. */
  readonly values: readonly Printed[];
  /** Of the function's result. */
  readonly type: SqlType;
}

export function printArguments(
  printer: Printer,
  { args, type: stated }: Call,
  { parameters = ['any'], returns }: SqlFunction,
): PrintedArguments {
  const values = args.map((arg) => printExpr(printer, arg));
  const parameterAt = (index: number) => parameters[Math.min(index, parameters.length - 1)];
  const shared = sharedType(values.filter((_, index) => parameterAt(index) === 'same').map(({ type }) => type));
  const types = values.map(({ type }, index): SqlType => {
    const parameter = parameterAt(index);
    if (parameter === 'any' || parameter === undefined) return type;
    if (parameter === 'same') return shared;
    if (parameter === 'number')
      return isNumeric(type) ? type : { family: type.family === 'boolean' ? 'integer' : 'float' };
    return parameter === 'array'
      ? type.family === 'array'
        ? type
        : { family: 'array', element: type }
      : { family: parameter };
  });
  const typedArgs = args.map((arg, index) => ({ ...arg, type: types[index] ?? arg.type }) as typeof arg);
  const result = typeof returns === 'function' ? returns(typedArgs) : (stated ?? returns);
  const type = heldAs(result ?? (parameters.includes('same') ? shared : types[0]));
  const sqls = args.map((arg, index) => {
    const value = values[index] ?? printExpr(printer, arg);
    return convertedExpr(printer, arg, value, types[index] ?? value.type);
  });
  return { sqls, values, type };
}

export const filledIn = (spelling: string, sqls: readonly string[]): string =>
  spelling.replace(/\{(\d+|\*)\}/g, (_, place: string) =>
    place === '*' ? sqls.join(', ') : (sqls[Number(place)] ?? 'null'),
  );

/** DuckDB's own result may be another type of the family, such as a HUGEINT for a sum. */
export const inOwnType = (sql: string, type: SqlType): Printed => ({
  sql: type.family === 'null' ? sql : `cast(${sql} as ${typeName(type)})`,
  type,
});
