import { BOOLEAN, INTEGER, TEXT } from '../types/type';
import { alike, typeOfFirst, type SqlFunction } from './sql-function';

const role = 'aggregate';

export const AGGREGATES: readonly SqlFunction[] = [
  { name: 'count', synonyms: 'count_big', role, returns: INTEGER, nulls: 'never' },
  ...alike('uniq uniqexact countdistinct', { role, returns: INTEGER, nulls: 'never' }),
  { name: 'approx_count_distinct', synonyms: 'approx_distinct uniqcombined uniqhll12', role, returns: INTEGER },
  { name: 'sum', role, returns: ([first]) => first?.type && { family: first.type.family }, nulls: 'when-empty' },
  ...alike('min max', { role, returns: typeOfFirst, nulls: 'when-empty' }),
  { name: 'any_value', synonyms: 'arbitrary', synonymsIn: { clickhouse: 'any' }, role, returns: typeOfFirst },
  { name: 'max_by', synonyms: 'argmax arg_max', role, returns: typeOfFirst },
  { name: 'min_by', synonyms: 'argmin arg_min', role, returns: typeOfFirst },
  { name: 'bool_and', synonyms: 'booland_agg logical_and every', role, returns: BOOLEAN },
  { name: 'bool_or', synonyms: 'boolor_agg logical_or', role, returns: BOOLEAN },
  { name: 'checksum_agg', synonymsIn: { trino: 'checksum', athena: 'checksum' }, role },
  { name: 'array_agg', synonyms: 'arrayagg grouparray collect_list list', role, returns: { family: 'array' } },
  { name: 'string_agg', synonyms: 'listagg group_concat', role, returns: TEXT },
  ...alike(
    `anylast approx_percentile approx_quantiles approx_set approx_top_count array_concat_agg array_union_agg
    array_unique_agg avg avgweighted bit_and bit_or bit_xor collect_set corr covar_pop covar_samp first
    geometric_mean grouparrayarray groupbitmap groupuniqarray hash_agg histogram hll json_agg json_arrayagg
    json_object_agg jsonb_agg jsonb_object_agg kurtosis last map_agg map_union median mode multimap_agg object_agg
    percentile percentile_approx percentile_cont percentile_disc product quantile quantile_cont quantile_disc
    quantileexact quantileexactweighted quantiles quantilesexact quantilestdigest quantiletdigest
    quantiletdigestweighted regr_intercept regr_slope skewness stddev stddev_pop stddev_samp stddevpop stddevsamp stdev
    summap topk var_pop var_samp variance varpop varsamp`,
    { role },
  ),
];

export const WINDOW_FUNCTIONS: readonly SqlFunction[] = [
  ...alike('row_number rank dense_rank ntile', { role: 'window', returns: INTEGER, nulls: 'never' }),
  ...alike('percent_rank cume_dist', { role: 'window' }),
  ...alike('lag lead laginframe leadinframe first_value last_value nth_value', {
    role: 'window',
    returns: typeOfFirst,
  }),
];
