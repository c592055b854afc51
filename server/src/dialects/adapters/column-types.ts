// Read from each adapter's Column class: TYPE_LABELS, translate_type and numeric_type.
import type { Adapter, AdapterName } from './adapter';

const labels = (byLabel: Record<string, string>): ReadonlyMap<string, string> => new Map(Object.entries(byLabel));

const DEFAULT_LABELS = labels({ STRING: 'TEXT' });

const LABELS: Partial<Record<AdapterName, ReadonlyMap<string, string>>> = {
  athena: labels({ STRING: 'VARCHAR', TEXT: 'VARCHAR' }),
  bigquery: labels({ TEXT: 'STRING', FLOAT: 'FLOAT64', INTEGER: 'INT64' }),
  clickhouse: labels({ STRING: 'String', TIMESTAMP: 'DateTime', FLOAT: 'Float32', INTEGER: 'Int32' }),
  databricks: labels({ LONG: 'BIGINT' }),
  hive: labels({}),
  impala: labels({}),
  mysql: labels({
    STRING: 'TEXT',
    VAR_STRING: 'TEXT',
    LONG: 'INTEGER',
    LONGLONG: 'INTEGER',
    INT: 'INTEGER',
    TIMESTAMP: 'DATETIME',
  }),
  netezza: labels({ STRING: 'varchar(2000)' }),
  oracle: labels({ STRING: 'VARCHAR2(4000)', TIMESTAMP: 'TIMESTAMP', FLOAT: 'NUMBER', INTEGER: 'INTEGER' }),
  spark: labels({}),
  sqlserver: labels({
    ...Object.fromEntries(
      'DATE FLOAT REAL INT BIGINT SMALLINT BIT DECIMAL NUMERIC UNIQUEIDENTIFIER'.split(' ').map((type) => [type, type]),
    ),
    STRING: 'VARCHAR(MAX)',
    VARCHAR: 'VARCHAR(8000)',
    CHAR: 'CHAR(1)',
    NCHAR: 'NCHAR(1)',
    NVARCHAR: 'NVARCHAR(4000)',
    TIMESTAMP: 'DATETIME2(6)',
    DATETIME2: 'DATETIME2(6)',
    'DATETIME2(6)': 'DATETIME2(6)',
    TIME: 'TIME(6)',
    INTEGER: 'INT',
    TINYINT: 'SMALLINT',
    BOOLEAN: 'BIT',
    MONEY: 'DECIMAL',
    SMALLMONEY: 'DECIMAL',
    VARBINARY: 'VARBINARY(MAX)',
    BINARY: 'BINARY(1)',
  }),
  trino: labels({ STRING: 'VARCHAR', FLOAT: 'DOUBLE' }),
  vertica: labels({ STRING: 'VARCHAR', TIMESTAMP: 'TIMESTAMP', FLOAT: 'FLOAT', INTEGER: 'INT', BOOLEAN: 'BOOLEAN' }),
};

/** What `api.Column.translate_type` gives. */
export function translateType({ name }: Adapter, label: string): string {
  const type = (LABELS[name] ?? DEFAULT_LABELS).get(label.toUpperCase()) ?? label;
  return name === 'databricks' ? type.toLowerCase() : type;
}

/** What `api.Column.numeric_type` gives for a precision and a scale. */
export function numericType({ name }: Adapter, type: string, precision: number, scale: number): string {
  if (name === 'bigquery') return type;
  if (name === 'clickhouse') return `Decimal(${precision}, ${scale})`;
  return `${name === 'spark' || name === 'databricks' ? 'decimal' : type}(${precision},${scale})`;
}
