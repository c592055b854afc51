import { BOOLEAN, FLOAT, INTEGER, TEXT } from '../types/type';
import { alike, standard, typeOfFirst, type SqlFunction } from './sql-function';

const role = 'aggregate';

export const AGGREGATES: readonly SqlFunction[] = [
  { name: 'checksum_agg', synonymsIn: { trino: 'checksum', athena: 'checksum' }, role },
  {
    name: 'count',
    synonyms: 'count_big',
    role,
    returns: INTEGER,
    nulls: 'never',
    duckdb: { 0: 'count(*)', 1: 'count({0})' },
  },
  ...alike('uniq uniqexact countdistinct', {
    role,
    returns: INTEGER,
    nulls: 'never',
    duckdb: { 1: 'count(distinct {0})' },
  }),
  {
    name: 'approx_count_distinct',
    synonyms: 'approx_distinct uniqcombined uniqhll12',
    role,
    returns: INTEGER,
    duckdb: 'count(distinct {0})',
  },
  {
    name: 'sum',
    role,
    returns: ([first]) => first?.type && { family: first.type.family },
    nulls: 'when-empty',
    parameters: ['number'],
    duckdb: 'sum({0})',
  },
  ...standard('avg median stddev_pop stddev_samp var_pop var_samp', { role, parameters: ['float'] }),
  ...['min', 'max'].map((name): SqlFunction => ({
    name,
    role,
    returns: typeOfFirst,
    nulls: 'when-empty',
    duckdb: { 1: `${name}({0})` },
  })),
  {
    name: 'any_value',
    synonyms: 'arbitrary',
    synonymsIn: { clickhouse: 'any' },
    role,
    returns: typeOfFirst,
    duckdb: 'any_value({0})',
  },
  { name: 'max_by', synonyms: 'argmax arg_max', role, returns: typeOfFirst, duckdb: { 2: 'arg_max_null({*})' } },
  { name: 'min_by', synonyms: 'argmin arg_min', role, returns: typeOfFirst, duckdb: { 2: 'arg_min_null({*})' } },
  {
    name: 'bool_and',
    synonyms: 'booland_agg logical_and every',
    role,
    parameters: ['boolean'],
    returns: BOOLEAN,
    duckdb: 'bool_and({0})',
  },
  {
    name: 'bool_or',
    synonyms: 'boolor_agg logical_or',
    role,
    parameters: ['boolean'],
    returns: BOOLEAN,
    duckdb: 'bool_or({0})',
  },
  {
    name: 'array_agg',
    synonyms: 'arrayagg grouparray collect_list list',
    role,
    returns: ([first]) => ({ family: 'array', element: first?.type }),
    duckdb: { 1: 'list({0})' },
  },
  {
    name: 'string_agg',
    synonyms: 'listagg group_concat',
    role,
    parameters: ['text'],
    returns: TEXT,
    duckdb: 'string_agg({*})',
  },
  ...alike(
    `anylast approx_percentile approx_quantiles approx_set approx_top_count array_concat_agg array_union_agg
    array_unique_agg avgweighted bit_and bit_or bit_xor collect_set corr covar_pop covar_samp first
    geometric_mean grouparrayarray groupbitmap groupuniqarray hash_agg histogram hll json_agg json_arrayagg
    json_object_agg jsonb_agg jsonb_object_agg kurtosis last map_agg map_union mode multimap_agg object_agg
    percentile percentile_approx percentile_cont percentile_disc product quantile quantile_cont quantile_disc
    quantileexact quantileexactweighted quantiles quantilesexact quantilestdigest quantiletdigest
    quantiletdigestweighted regr_intercept regr_slope skewness stddev stddevpop stddevsamp stdev
    summap topk variance varpop varsamp`,
    { role },
  ),
];

export const WINDOW_FUNCTIONS: readonly SqlFunction[] = [
  ...standard('row_number rank dense_rank ntile', { role: 'window', returns: INTEGER, nulls: 'never' }),
  ...standard('percent_rank cume_dist', { role: 'window', returns: FLOAT }),
  ...standard('lag lead', { role: 'window', parameters: ['same', 'integer', 'same'], returns: typeOfFirst }),
  ...standard('first_value last_value nth_value', {
    role: 'window',
    parameters: ['any', 'integer'],
    returns: typeOfFirst,
  }),
  ...alike('laginframe leadinframe', { role: 'window', returns: typeOfFirst }),
];
