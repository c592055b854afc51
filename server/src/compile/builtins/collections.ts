import { builtin, line, paragraph, shared, when, type Builtin, type Form } from './form';

const ITEMS = "{{ inputs | join(' , ') }}";
const arrayOr = (keyword: string, empty: Form): Form =>
  `\n    ${when('inputs | length > 0', `${keyword}[ ${ITEMS} ]`, empty)}\n    `;
const joined = (name: string): Form => `${name}($array_1, $array_2)`;

/** Arrays, and the operators on sets of rows. */
export const COLLECTION_MACROS: readonly Builtin[] = [
  builtin("array_construct(inputs=[], data_type=api.Column.translate_type('integer'))", {
    default: arrayOr('array', 'array[]::$data_type[]'),
    clickhouse: arrayOr('', 'emptyArray$data_type()'),
    bigquery: arrayOr('', 'ARRAY<$data_type>[]'),
    athena: arrayOr('array', 'try_cast(array[] as array($data_type))'),
    vertica: arrayOr('ARRAY', 'ARRAY[]::ARRAY[$data_type]'),
    ...shared(['redshift', 'spark'], `array( ${ITEMS} )`),
    snowflake: `array_construct( ${ITEMS} )`,
    trino: when('inputs', `array[ ${ITEMS} ]`, 'null'),
    sqlserver: `JSON_ARRAY(${ITEMS})`,
    ...shared(['netezza', 'impala', 'hive'], null),
  }),
  builtin('array_append(array, new_element)', {
    default: 'array_append($array, $new_element)',
    clickhouse: 'arrayPushBack($array, $new_element)\n',
    netezza: 'add_element($array, $new_element)',
    athena: '$array || $new_element',
    sqlserver: "JSON_MODIFY($array, 'append $', $new_element)",
    ...shared(
      ['redshift', 'bigquery', 'spark', 'trino', 'vertica'],
      '{{ array_concat(array, array_construct([new_element])) }}',
    ),
    ...shared(['impala', 'hive'], null),
  }),
  builtin('array_concat(array_1, array_2)', {
    default: joined('array_cat'),
    clickhouse: `${joined('arrayConcat')}\n`,
    ...shared(['netezza', 'redshift', 'bigquery'], joined('array_concat')),
    ...shared(['spark', 'trino'], joined('concat')),
    athena: '$array_1 || $array_2',
    ...shared(['impala', 'hive'], null),
  }),
  builtin('except()', {
    default: paragraph('except'),
    ...shared(['bigquery', 'vertica'], paragraph('except distinct')),
    oracle: line('MINUS'),
  }),
  builtin('intersect()', {
    default: paragraph('intersect'),
    ...shared(['bigquery', 'vertica'], paragraph('intersect distinct')),
  }),
];
