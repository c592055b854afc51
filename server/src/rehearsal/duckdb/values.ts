// The few DuckDB types that stand for every engine's, and the conversions between them.
import { TEXT, type SqlType, type TypeFamily } from '../../semantic/types/type';

/** DuckDB's text for a value, and the type that DuckDB gives it. */
export interface Printed {
  readonly sql: string;
  readonly type: SqlType;
}

/** A struct or a map is held as JSON, so that a path into it needs no schema. Times with a zone are held in UTC. */
const HELD_AS: Partial<Record<TypeFamily, TypeFamily>> = {
  struct: 'json',
  map: 'json',
  binary: 'text',
  uuid: 'text',
  other: 'text',
};

export function heldAs(type: SqlType | undefined): SqlType {
  if (type?.family === 'array') return { family: 'array', element: heldAs(type.element) };
  const family = type && HELD_AS[type.family];
  return family ? { family } : (type ?? TEXT);
}

const NAMES: Partial<Record<TypeFamily, string>> = {
  integer: 'bigint',
  decimal: 'double',
  float: 'double',
  boolean: 'boolean',
  date: 'date',
  timestamp: 'timestamp',
  time: 'time',
  interval: 'interval',
  json: 'json',
};

export function typeName(type: SqlType): string {
  return type.family === 'array' ? `${typeName(heldAs(type.element))}[]` : (NAMES[type.family] ?? 'varchar');
}

/** DuckDB's strings have no escapes but this one. A NUL would end the statement early. */
export const quoted = (text: string): string => `'${text.replaceAll("'", "''").replaceAll('\0', '')}'`;

export const typedLiteral = (text: string | null, type: SqlType): string =>
  `cast(${text === null ? 'null' : quoted(text)} as ${typeName(type)})`;

/** What printed SQL relies on. Made-up text must give some value wherever real text would. */
export const MACROS = [
  'text_number(t) as coalesce(try_cast(t as double), case when t is not null then 1 + hash(t) % 997 end)',
  'text_integer(t) as try_cast(text_number(t) as bigint)',
  'text_truth(t) as coalesce(try_cast(t as boolean), case when t is not null then true end)',
  "text_time(t) as coalesce(cast(try_cast(t as timestamptz) as timestamp), try_strptime(t, '%Y%m%d'), cast(try_strptime(t, '%Y-%m-%d %H:%M:%S %z') as timestamp))",
  "json_elements(j) as case when json_type(j) = 'ARRAY' then cast(j as json[]) when j is not null then [j] end",
  'nonzero(b, stand_in) as case when b = 0 then stand_in else b end',
  // The stand-in is added, since zero divided by any number would be the same.
  'quotient(a, b, stand_in) as (a + case when b = 0 then stand_in else 0 end) / nonzero(b, 1)',
].map((macro) => `create or replace macro ${macro}`);

const isNumber = (name: string): boolean => name === 'bigint' || name === 'double';
const isTime = (name: string): boolean => name === 'date' || name === 'timestamp';

/** Never fails on a value, and keeps apart the values that differ wherever it can. */
export function converted({ sql, type }: Printed, wanted: SqlType): string {
  const from = typeName(type);
  const to = typeName(wanted);
  if (wanted.family === 'null' || (from === to && type.family !== 'null')) return sql;
  if (type.family === 'null' || to === 'varchar') return from === 'json' ? `(${sql} ->> '$')` : `cast(${sql} as ${to})`;
  if (to === 'json')
    return from === 'varchar' ? `coalesce(try_cast(${sql} as json), to_json(${sql}))` : `to_json(${sql})`;
  if (wanted.family === 'array') return convertedToArray({ sql, type }, heldAs(wanted.element));
  if (type.family === 'array') return converted({ sql: `${sql}[1]`, type: heldAs(type.element) }, wanted);
  if (from === 'json') return converted({ sql: `(${sql} ->> '$')`, type: TEXT }, wanted);
  if (from === 'varchar' && isNumber(to)) return `${to === 'bigint' ? 'text_integer' : 'text_number'}(${sql})`;
  if (from === 'varchar' && isTime(to)) return `cast(text_time(${sql}) as ${to})`;
  if (from === 'varchar' && to === 'boolean') return `text_truth(${sql})`;
  if (isNumber(to) && (isTime(from) || from === 'interval')) return `cast(epoch(${sql}) as ${to})`;
  if (isNumber(from) && isTime(to)) return `cast(epoch_ms(try_cast(${sql} * 1e3 as bigint)) as ${to})`;
  if (isNumber(from) && to === 'interval') return `to_seconds(${sql} * 86400e0)`;
  if (isTime(from) && to === 'boolean') return `(${sql} is not null)`;
  return `try_cast(${sql} as ${to})`;
}

function convertedToArray(value: Printed, element: SqlType): string {
  const { sql, type } = value;
  if (type.family !== 'array' && type.family !== 'json') return `[${converted(value, element)}]`;
  const list = type.family === 'json' ? `json_elements(${sql})` : sql;
  const item = converted({ sql: 'item', type: type.family === 'array' ? heldAs(type.element) : type }, element);
  return item === 'item' ? list : `list_transform(${list}, lambda item: ${item})`;
}

export const as = (value: Printed, type: SqlType): Printed => ({ sql: converted(value, type), type });

/** From the type that gives way most readily. Engines read a string as whatever stands beside it. */
const PRECEDENCE: readonly TypeFamily[] = [
  'null',
  'json',
  'text',
  'boolean',
  'integer',
  'decimal',
  'float',
  'interval',
  'time',
  'date',
  'timestamp',
  'array',
];

/** The type in which values are compared, or merged into one. */
export function sharedType(types: readonly SqlType[]): SqlType {
  const rank = ({ family }: SqlType): number => PRECEDENCE.indexOf(family);
  return types.reduce((a, b) => (rank(b) > rank(a) ? b : a), { family: 'null' });
}

export function inSharedType(values: readonly Printed[]): { sqls: string[]; type: SqlType } {
  const type = sharedType(values.map((value) => value.type));
  return { sqls: values.map((value) => converted(value, type)), type };
}
