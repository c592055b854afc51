import { builtin, line, shared, tall, when, type Builtin, type Form } from './form';

const of = (name: string): Form => `${name}($expression)`;

const ORDER = when('order_by_clause', '$order_by_clause');
const WITHIN_GROUP = when('order_by_clause', 'within group ($order_by_clause)');
const STRING_AGG = `\n    ${tall('string_agg', ['$measure', `$delimiter_text\n        ${ORDER}`])}`;
const FIRST_FEW = `(array_agg(\n            $measure\n            ${ORDER}\n        ))[1:$limit_num]`;
const LISTAGG = `\n    ${tall('listagg', ['$measure', '$delimiter_text'])}\n        ${WITHIN_GROUP}`;
const arrayJoin = (array: Form): Form =>
  ` array_join(${when('limit_num', ` slice( ${array} , 1, $limit_num) `, ` ${array} `)}, $delimiter_text) `;

export const AGGREGATE_MACROS: readonly Builtin[] = [
  builtin('any_value(expression)', {
    default: of('any_value'),
    ...shared(['postgres', 'trino', 'sqlserver'], of('min')),
    ...shared(['duckdb', 'athena'], of('arbitrary')),
    clickhouse: of('any'),
    spark: of('first'),
    ...shared(['impala', 'hive'], of('max')),
  }),
  builtin('bool_or(expression)', {
    default: of('bool_or'),
    clickhouse: `${of('max')} > 0`,
    netezza: line('max(case when $expression then 1 else 0 end)::char(1)::bool'),
    snowflake: of('boolor_agg'),
    bigquery: of('logical_or'),
    ...shared(['spark', 'impala', 'hive'], of('max')),
  }),
  builtin(`listagg(measure, delimiter_text="','", order_by_clause=none, limit_num=none)`, {
    default: when(
      'limit_num',
      tall('array_to_string', [
        `array_slice(\n            array_agg(\n                $measure\n            )${WITHIN_GROUP}\n            ,0\n            ,$limit_num\n        )`,
        '$delimiter_text',
      ]),
      LISTAGG,
    ),
    postgres: when('limit_num', tall('array_to_string', [FIRST_FEW, '$delimiter_text']), STRING_AGG),
    duckdb: when('limit_num', tall('list_aggr', [FIRST_FEW, "'string_agg'", '$delimiter_text']), STRING_AGG),
    bigquery: tall('string_agg', [
      '$measure',
      `$delimiter_text\n        ${ORDER}\n        ${when('limit_num', 'limit $limit_num')}`,
    ]),
    spark: arrayJoin('collect_list($measure)'),
    trino: arrayJoin(`array_agg($measure ${ORDER})`),
    sqlserver: `string_agg($measure, $delimiter_text)${when('order_by_clause is not none', '\n            within group ($order_by_clause)')}`,
    impala: ' group_concat($measure, $delimiter_text) ',
    hive: ' concat_ws($delimiter_text,  collect_list($measure) ) ',
    ...shared(['redshift', 'clickhouse', 'netezza', 'athena'], null),
  }),
];
