import { wordSet } from '../base/word-set';
import type { Call } from '../sql/tree';

const AGGREGATES = wordSet(`
  any any_value anylast approx_count_distinct approx_distinct approx_percentile approx_quantiles approx_set
  approx_top_count arbitrary arg_max arg_min argmax argmin array_agg array_concat_agg array_union_agg array_unique_agg
  arrayagg avg avgweighted bit_and bit_or bit_xor bool_and bool_or booland_agg boolor_agg checksum collect_list
  collect_set corr count count_big count_if countdistinct covar_pop covar_samp every first geometric_mean group_concat
  grouparray grouparrayarray groupbitmap groupuniqarray hash_agg histogram hll json_agg json_arrayagg json_object_agg
  jsonb_agg jsonb_object_agg kurtosis last list listagg logical_and logical_or map_agg map_union max max_by median min
  min_by mode multimap_agg object_agg percentile percentile_approx percentile_cont percentile_disc product quantile
  quantile_cont quantile_disc quantileexact quantileexactweighted quantiles quantilesexact quantilestdigest
  quantiletdigest quantiletdigestweighted regr_intercept regr_slope skewness stddev stddev_pop stddev_samp stddevpop
  stddevsamp stdev string_agg sum summap topk uniq uniqcombined uniqexact uniqhll12 var_pop var_samp variance varpop
  varsamp
`);

/** ClickHouse builds more aggregates with these: `sumIf`, `uniqExactState`. */
const COMBINATORS = /(?:if|state|merge|ornull|ordefault|distinct)+$/;

/** Whether it makes one value of many rows. With `over`, it does so within a window and keeps the rows. */
export function isAggregate({ name, args }: Call): boolean {
  // `= ANY (…)` is a comparison, though ClickHouse's `any(x)` aggregates.
  if (name === 'any' && (args[0]?.kind === 'query' || (args[0]?.kind === 'call' && args[0].name === 'array')))
    return false;
  return AGGREGATES.has(name) || AGGREGATES.has(name.replace(COMBINATORS, ''));
}

/** They give the present date and time. */
export const TIMESTAMP_CLOCKS = `current_timestamp current_datetime localtimestamp now now64 getdate getutcdate sysdate
  sysdatetime sysutcdatetime systimestamp clock_timestamp statement_timestamp transaction_timestamp utc_timestamp`;

/** They give a date that moves with the present one. */
export const DATE_CLOCKS = 'current_date today yesterday curdate utc_date';

/** Each run gives these a new value, and never NULL. */
export const VOLATILE = wordSet(`
  ${TIMESTAMP_CLOCKS} ${DATE_CLOCKS} current_time localtime sysdatetimeoffset random rand uuid newid gen_random_uuid
  uuid_generate_v4 uuid_string generate_uuid generateuuidv4 sys_guid nextval
`);
