import { commonType, FLOAT, INTEGER, TEXT } from '../types/type';
import { alike, typeOfFirst, type SqlFunction } from './sql-function';

export const SCALARS: readonly SqlFunction[] = [
  {
    name: 'coalesce',
    synonyms: 'ifnull nvl isnull',
    returns: (args) => commonType(args.map(({ type }) => type)),
    nulls: 'first-known',
  },
  {
    name: 'if',
    synonyms: 'iff iif',
    returns: (args) => commonType(args.slice(1).map(({ type }) => type)),
    nulls: 'chosen',
  },
  { name: 'nullif', returns: typeOfFirst, nulls: 'when-equal' },
  ...alike('greatest least', { returns: (args) => commonType(args.map(({ type }) => type)), nulls: 'lenient' }),

  { name: 'upper', synonyms: 'ucase', returns: TEXT, nulls: 'strict' },
  { name: 'lower', synonyms: 'lcase', returns: TEXT, nulls: 'strict' },
  { name: 'substring', synonyms: 'substr' },
  ...alike('trim ltrim rtrim btrim initcap to_hex', { returns: TEXT, nulls: 'strict' }),
  ...alike('replace split_part lpad rpad to_char to_varchar regexp_replace', { returns: TEXT }),
  ...alike('length char_length', { returns: INTEGER, nulls: 'strict' }),
  ...alike('to_utf8 hex round floor ceil ceiling', { nulls: 'strict' }),
  { name: 'abs', returns: typeOfFirst, nulls: 'strict' },

  {
    name: 'concat',
    returns: (args) => (args.some(({ type }) => type?.family === 'text') ? TEXT : undefined),
    nulls: 'lenient',
    concatenation: { of: 'arguments', skipsNullIn: ['postgres', 'duckdb', 'sqlserver', 'oracle'] },
  },
  {
    name: 'concat_ws',
    returns: TEXT,
    nulls: 'lenient',
    concatenation: {
      of: 'delimited',
      skipsNullIn: [
        'generic',
        'postgres',
        'duckdb',
        'sqlserver',
        'mysql',
        'hive',
        'spark',
        'databricks',
        'trino',
        'athena',
      ],
    },
  },
  ...alike('array_to_string array_join', { returns: TEXT, concatenation: { of: 'array', skipsNullIn: 'all' } }),

  { name: 'array', synonyms: 'array_construct', returns: { family: 'array' }, nulls: 'never' },
  ...alike('row struct', { returns: { family: 'struct' }, nulls: 'never' }),
  ...alike(
    `unnest explode explode_outer posexplode flatten arrayjoin jsonb_array_elements json_array_elements
    jsonb_array_elements_text json_array_elements_text string_split split_to_table regexp_split_to_table openjson`,
    { role: 'generator' },
  ),

  { name: 'random', synonyms: 'rand', returns: FLOAT, nulls: 'never', volatility: 'random' },
  {
    name: 'uuid',
    synonyms: 'newid gen_random_uuid uuid_generate_v4 uuid_string generate_uuid generateuuidv4 sys_guid',
    nulls: 'never',
    volatility: 'random',
  },
  { name: 'nextval', nulls: 'never', volatility: 'random' },
];
