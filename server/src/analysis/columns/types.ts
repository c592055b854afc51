import { byWord } from '../../base/word-set';

export type CoarseType =
  | 'text'
  | 'integer'
  | 'decimal'
  | 'float'
  | 'boolean'
  | 'date'
  | 'timestamp'
  | 'time'
  | 'binary'
  | 'uuid'
  | 'json'
  | 'array'
  | 'struct';

const TYPES = byWord<CoarseType>({
  text: 'text string varchar varchar2 nvarchar nvarchar2 char nchar character bpchar ntext clob citext fixedstring',
  integer: 'integer bigint smallint tinyint mediumint byteint hugeint ubigint uinteger serial bigserial long',
  decimal: 'decimal numeric number dec bignumeric bigdecimal decimal32 decimal64 decimal128 decimal256 money',
  float: 'float float4 float8 float32 float64 double real binary_double binary_float',
  boolean: 'boolean bool',
  date: 'date date32',
  timestamp: `timestamp timestamptz timestamp_ntz timestamp_ltz timestamp_tz timestampntz datetime datetime2 datetime64
    datetimeoffset smalldatetime`,
  time: 'time timetz',
  binary: 'binary varbinary bytea bytes blob raw',
  uuid: 'uuid uniqueidentifier',
  json: 'json jsonb variant super object',
  array: 'array',
  struct: 'struct row record tuple map',
});

/** In lower case, without quotes or ClickHouse's wrappers, and with no space around brackets and commas. */
function bareType(written: string): string {
  const text = written
    .toLowerCase()
    .replace(/^["[](\w+)["\]]/, '$1')
    .replace(/\s*([(),<>[\]])\s*/g, '$1')
    .replace(/\s+/g, ' ')
    .trim();
  const inner = /^(?:nullable|lowcardinality)\((.*)\)$/.exec(text)?.[1];
  return inner === undefined ? text : bareType(inner);
}

/** Of a type as written in a cast, in DDL, in `data_type` or in the catalog. A decimal of scale 0 is an integer. */
export function coarseType(written: string): CoarseType | undefined {
  const text = bareType(written);
  if (text.endsWith(']')) return 'array';
  const word = /^\w*/.exec(text)?.[0] ?? '';
  if (/^u?int\d*$/.test(word)) return 'integer';
  return /^(decimal|numeric|number|dec)\(\d+(,0)?\)$/.test(text) ? 'integer' : TYPES.get(word);
}
