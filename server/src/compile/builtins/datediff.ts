import { builtin, byValue, shared, tall, when, type Form } from './form';

const inUnits = (unit: string): Form => `{{ datediff(first_date, second_date, '${unit}') }}`;
const difference = (of: (date: Form) => Form): Form => `${of('$second_date')} - ${of('$first_date')}`;
const branch = (form: Form, indent = 8): Form => `\n${' '.repeat(indent)}${form}\n    `;

const UNSUPPORTED =
  "{{ exceptions.raise_compiler_error('datediff has no date part ' ~ datepart ~ ' on this adapter.') }}";

const weeks = (divide: string, weekday: (date: Form) => Form): Form => `(${inUnits('day')} ${divide} 7 + case
            when ${weekday('$first_date')} <= ${weekday('$second_date')} then
                case when $first_date <= $second_date then 0 else -1 end
            else
                case when $first_date <= $second_date then 1 else 0 end
        end)`;

const datePart =
  (unit: string, type = 'timestamp') =>
  (date: Form): Form =>
    `date_part('${unit}', (${date})::${type})`;
const wholePart =
  (unit: string) =>
  (date: Form): Form =>
    `floor(${datePart(unit)(date)})`;
const carried = (larger: string, factor: number, part: (date: Form) => Form): Form =>
  `(${inUnits(larger)} * ${factor} + ${difference(part)})`;

const POSTGRES = branch(
  byValue(
    'datepart',
    {
      year: `(${difference(datePart('year', 'date'))})`,
      quarter: carried('year', 4, datePart('quarter', 'date')),
      month: carried('year', 12, datePart('month', 'date')),
      day: `(${difference((date) => `(${date})::date`)})`,
      week: weeks('/', datePart('dow')),
      hour: carried('day', 24, datePart('hour')),
      minute: carried('hour', 60, datePart('minute')),
      second: carried('minute', 60, wholePart('second')),
      millisecond: carried('minute', 60_000, wholePart('millisecond')),
      microsecond: carried('minute', 60_000_000, wholePart('microsecond')),
    },
    UNSUPPORTED,
  ),
);

const timestamp = (date: Form): Form => `CAST(${date} AS TIMESTAMP)`;
const extract =
  (unit: string) =>
  (date: Form): Form =>
    `${unit}(${timestamp(date)})`;

const TRINO = byValue(
  'datepart',
  {
    year: `(${difference(extract('year'))})`,
    quarter: `(${inUnits('year')} * 4) + ${difference(extract('quarter'))}`,
    month: `(${inUnits('year')} * 12) + ${difference(extract('month'))}`,
    day: `((to_milliseconds((${difference((date) => `CAST(${timestamp(date)} AS DATE)`)}))) / 86400000)`,
    week: weeks('/', extract('dow')),
    hour: carried('day', 24, extract('hour')),
    minute: carried('hour', 60, extract('minute')),
    second: carried('minute', 60, extract('second')),
    millisecond: `(to_milliseconds((${difference(timestamp)})))`,
  },
  when('execute', UNSUPPORTED),
);

const NATIVE = tall('datediff', ['$datepart', '$first_date', '$second_date']);

export const DATEDIFF = builtin('datediff(first_date, second_date, datepart)', {
  default: NATIVE,
  redshift: NATIVE,
  postgres: POSTGRES,
  netezza: `\n    ${POSTGRES}`,
  ...shared(['trino', 'athena'], TRINO),
  duckdb: when(
    "datepart == 'week'",
    branch(weeks('//', datePart('dow')), 12),
    branch("(date_diff('$datepart', $first_date::timestamp, $second_date::timestamp ))"),
  ),
  bigquery: `\n\n    ${tall('datetime_diff', ['cast($second_date as datetime)', 'cast($first_date as datetime)', '$datepart'], 4)}\n\n  `,
  databricks:
    'timestampdiff($datepart, {{ date_trunc(datepart, first_date) }}, {{ date_trunc(datepart, second_date) }})',
  ...shared(['spark', 'oracle', 'vertica', 'impala', 'hive'], null),
});
