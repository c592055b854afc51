import { builtin, byValue, line, paragraph, shared, tall, when, type Builtin, type Form } from './form';
import { SPARK_DATEADD } from './spark-dateadd';

const DATEADD = paragraph(tall('dateadd', ['$datepart', '$interval', '$from_date_or_timestamp']));
const PLUS_INTERVAL = "$from_date_or_timestamp + ((interval '1 $datepart') * ($interval))";
const COUNT = 'cast($interval as bigint)';
const duckdbAdd = (count: Form, unit: Form): Form => `($from_date_or_timestamp + ${count} * interval 1 ${unit})`;

const dayBeforeNext = (step: string): Form =>
  `{{ dbt.dateadd('day', '-1', dbt.dateadd(${step}, dbt.date_trunc(datepart, date))) }}`;
const asDate = (form: Form): Form => `cast(\n        ${form}\n        as date)`;
const PERIOD_END = dayBeforeNext("datepart, '1'");
const LAST_DAY = asDate(PERIOD_END);
const lastDayWithoutQuarters = (engine: string): Form =>
  when(
    "datepart == 'quarter'",
    `-- ${engine} dateadd does not support quarter interval.\n    ${asDate(dayBeforeNext("'month', '3'"))}`,
    LAST_DAY,
  );

const toDate = (format: string): Form => `to_date('{{ '%04d-%02d-%02d' % (year, month, day) }}', '${format}')`;

const TIMESTAMP = '{{ type_timestamp() }}';
const NOW = '{{ current_timestamp() }}';
const TYPED_NOW = `current_timestamp::${TIMESTAMP}`;

export const DATE_MACROS: readonly Builtin[] = [
  builtin('dateadd(datepart, interval, from_date_or_timestamp)', {
    redshift: DATEADD,
    default: DATEADD,
    postgres: paragraph(PLUS_INTERVAL),
    netezza: line(PLUS_INTERVAL),
    duckdb: `\n\n    ${byValue(
      'datepart | lower',
      { quarter: duckdbAdd(`(${COUNT} * 3)`, 'month'), week: duckdbAdd(`(${COUNT} * 7)`, 'day') },
      duckdbAdd(COUNT, '{{ datepart | lower }}'),
    )}`,
    bigquery: paragraph(
      `    ${tall('datetime_add', ['    cast( $from_date_or_timestamp as datetime)', 'interval $interval $datepart'])}`,
    ),
    ...shared(['athena', 'trino'], "date_add('$datepart', $interval, $from_date_or_timestamp)"),
    databricks: 'timestampadd($datepart, $interval, $from_date_or_timestamp)',
    sqlserver: paragraph(tall('dateadd', ['$datepart', '$interval', 'cast($from_date_or_timestamp as datetime2(6))'])),
    vertica: paragraph(tall('timestampadd', ['$datepart', '$interval', '$from_date_or_timestamp'])),
    impala: paragraph('date_add($from_date_or_timestamp, interval $interval $datepart)'),
    spark: SPARK_DATEADD,
    ...shared(['oracle', 'hive'], null),
  }),
  builtin('date_trunc(datepart, date)', {
    default: "date_trunc('$datepart', $date)",
    bigquery: tall('timestamp_trunc', ['cast($date as timestamp)', '$datepart'], 4),
    sqlserver: line('CAST(DATEADD($datepart, DATEDIFF($datepart, 0, $date), 0) AS DATE)'),
    ...shared(['oracle', 'hive'], null),
  }),
  builtin('last_day(date, datepart)', {
    default: LAST_DAY,
    postgres: lastDayWithoutQuarters('postgres'),
    duckdb: lastDayWithoutQuarters('duckdb'),
    redshift: line(LAST_DAY),
    clickhouse: PERIOD_END,
    ...shared(['netezza', 'sqlserver', 'oracle', 'impala', 'hive'], null),
  }),
  builtin('date(year, month, day)', {
    default: toDate('YYYY-MM-DD'),
    spark: toDate('yyyy-MM-dd'),
    duckdb: 'make_date($year, $month, $day)',
    bigquery: 'date($year, $month, $day)',
  }),
  builtin('current_timestamp()', {
    ...shared(['postgres', 'duckdb', 'clickhouse'], 'now()'),
    ...shared(['netezza', 'trino', 'vertica'], 'current_timestamp'),
    ...shared(['bigquery', 'spark', 'impala', 'hive', 'mysql'], 'current_timestamp()'),
    redshift: 'getdate()',
    snowflake: "convert_timezone('UTC', current_timestamp())",
    athena: `cast(now() as timestamp${when("config.get('table_type') == 'iceberg' and config.get('materialized') not in ['view', 'ephemeral']", '(6)')})`,
    sqlserver: 'CAST(SYSDATETIME() AS DATETIME2(6))',
    oracle: 'SYS_EXTRACT_UTC(current_timestamp)',
  }),
  builtin('current_timestamp_backcompat()', {
    default: line('current_timestamp::timestamp'),
    postgres: line(TYPED_NOW),
    redshift: 'getdate()',
    snowflake: line(TYPED_NOW, 2),
    bigquery: 'current_timestamp',
  }),
  builtin('current_timestamp_in_utc_backcompat()', {
    default: '{{ dbt.current_timestamp_backcompat() }}',
    postgres: line(`(current_timestamp at time zone 'utc')::${TIMESTAMP}`),
    duckdb: `(${NOW} at time zone 'utc')::${TIMESTAMP}`,
    redshift: 'getdate()',
    snowflake: line(`convert_timezone('UTC', ${line(TYPED_NOW, 2)})::${TIMESTAMP}`, 2),
  }),
  builtin('snapshot_get_time()', {
    default: line(NOW),
    postgres: `${NOW}::timestamp without time zone`,
    ...shared(['duckdb', 'redshift', 'vertica'], `${NOW}::timestamp`),
    snowflake: `to_timestamp_ntz(${NOW})`,
  }),
];
