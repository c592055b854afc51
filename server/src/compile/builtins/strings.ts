import { builtin, line, paragraph, shared, tall, when, type Builtin, type Form } from './form';
import { STRING_TYPE } from './types';

const afterGap = (form: Form): Form => `\n\n    ${form}`;
const call = (name: string, ...args: Form[]): Form => afterGap(tall(name, args, 4));

const MD5 = `md5(cast($field as ${STRING_TYPE}))`;
const CONCAT = "concat({{ fields | join(', ') }})";
const PIPES = "{{ fields | join(' || ') }}";

const unlessNoCharacters = (form: Form): Form =>
  `case when $length_expression = 0\n        then ''\n    else\n        ${form}\n    end`;
const rightBy = (name: string, length: Form): Form =>
  afterGap(unlessNoCharacters(`${name}(\n            $string_text,\n            ${length}\n        )`));

const SPLIT_PART = paragraph(tall('split_part', ['$string_text', '$delimiter_text', '$part_number']));
const partFromEnd = (offset: number): Form =>
  `length($string_text)\n          - length(\n              replace($string_text,  $delimiter_text, '')\n          ) + ${offset} + $part_number`;
const bySign = (fromStart: Form, fromEnd: Form): Form =>
  `\n  \n    ${when('part_number >= 0', fromStart, fromEnd)}\n  \n`;
const SIGNED_SPLIT_PART = bySign(
  SPLIT_PART,
  paragraph(tall('split_part', ['$string_text', '$delimiter_text', `  ${partFromEnd(2)}`])),
);
const splitAt = (offset: Form): Form => `${tall('split', ['$string_text', '$delimiter_text'])}[safe_offset(${offset})]`;

export const STRING_MACROS: readonly Builtin[] = [
  builtin('concat(fields)', {
    default: PIPES,
    netezza: line(PIPES),
    ...shared(['spark', 'impala', 'hive'], CONCAT),
    sqlserver: when('fields | length < 2', '{{ fields[0] }}', CONCAT),
  }),
  builtin('hash(field)', {
    default: MD5,
    bigquery: `to_hex(${MD5})`,
    clickhouse: 'lower(hex(MD5(toString($field ))))',
    ...shared(['athena', 'trino'], 'lower(to_hex(md5(to_utf8(cast($field as varchar)))))'),
    sqlserver: line("lower(convert(varchar(50), hashbytes('md5', coalesce(convert(varchar(8000), $field), '')), 2))"),
    vertica: 'md5(cast($field as varchar))',
    oracle: "STANDARD_HASH($field, 'MD5')\n",
    hive: "case when $field = NULL\n        then md5('')\n    else\n        md5($field)\n    end",
    ...shared(['netezza', 'impala'], null),
  }),
  builtin('string_literal(value)', { default: "'$value'", bigquery: "'''$value'''" }),
  builtin('escape_single_quotes(expression)', {
    default: `{{ expression | replace("'", "''") }}`,
    ...shared(['snowflake', 'bigquery', 'spark', 'impala', 'hive'], `{{ expression | replace("'", "\\\\'") }}`),
  }),
  builtin('length(expression)', {
    default: call('length', '$expression'),
    redshift: call('len', '$expression'),
    sqlserver: afterGap('len( $expression )'),
  }),
  builtin('position(substring_text, string_text)', {
    default: call('position', '$substring_text in $string_text'),
    bigquery: call('strpos', '$string_text', '$substring_text\n'),
    sqlserver: call('CHARINDEX', '$substring_text', '$string_text'),
    oracle: line('INSTR($string_text, $substring_text)'),
    ...shared(['impala', 'hive'], call('locate', '$substring_text, $string_text')),
  }),
  builtin('replace(field, old_chars, new_chars)', {
    default: `${call('replace', '$field', '$old_chars', '$new_chars')}\n\n\n`,
    clickhouse: line("replaceAll($field,'$old_chars','$new_chars')", 3),
  }),
  builtin('right(string_text, length_expression)', {
    default: call('right', '$string_text', '$length_expression'),
    netezza: call('strright', '$string_text', '$length_expression'),
    snowflake: rightBy('right', '$length_expression'),
    ...shared(['bigquery', 'oracle', 'vertica'], rightBy('substr', '-1 * ($length_expression)')),
    ...shared(['athena', 'trino'], `\n    ${unlessNoCharacters('substr($string_text, -1 * ($length_expression))')}`),
    hive: null,
  }),
  builtin('split_part(string_text, delimiter_text, part_number)', {
    default: SPLIT_PART,
    postgres: `\n${SIGNED_SPLIT_PART}\n`,
    trino: SIGNED_SPLIT_PART,
    bigquery: `\n${bySign(splitAt('{{ part_number - 1 }}'), splitAt(`\n          ${partFromEnd(1)}\n        `))}\n`,
    duckdb: line('string_split($string_text, $delimiter_text)[ $part_number ]'),
    clickhouse: line('splitByString($delimiter_text, $string_text)[$part_number]'),
    netezza: line('get_value_varchar(array_split($string_text, $delimiter_text), $part_number)'),
    ...shared(['spark', 'sqlserver', 'impala', 'hive'], null),
  }),
];
