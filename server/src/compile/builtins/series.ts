import { builtin, paragraph, returning, shared, type Builtin } from './form';

const forEachBit = (form: string, separator: string): string =>
  `{% for bit in range(dbt.get_powers_of_two(upper_bound)) %}\n    ${form}\n    ` +
  `{{ '' if loop.last else ' ${separator} ' }}\n    {% endfor %}`;

/** The sums of all choices of powers of two. */
const SERIES = [
  '',
  'with p as (\n        select 0 as generated_number union all select 1\n    ), unioned as (',
  'select',
  `${forEachBit('p$bit.generated_number * power(2, $bit)', '+')}\n    + 1\n    as generated_number`,
  'from',
  forEachBit('p as p$bit', 'cross join'),
  ')',
  'select *\n    from unioned\n    where generated_number <= $upper_bound\n    order by generated_number',
].join('\n\n    ');

const step = (name: string, form: string): string => `${name} as (\n\n        ${form}\n\n    )`;

const NTH_DATE = "{{ dbt.dateadd(datepart, 'row_number() over (order by 1) - 1', start_date) }}";

const SPINE = [
  step('rawdata', '{{ dbt.generate_series(dbt.get_intervals_between(start_date, end_date, datepart)) }}'),
  step('all_periods', `select (\n            ${NTH_DATE}\n        ) as date_$datepart\n        from rawdata`),
  step('filtered', 'select *\n        from all_periods\n        where date_$datepart <= $end_date'),
].join(',\n\n    ');

export const SERIES_MACROS: readonly Builtin[] = [
  builtin('get_powers_of_two(upper_bound)', {
    default:
      "{% if upper_bound <= 0 %}{{ exceptions.raise_compiler_error('A series needs a positive bound.') }}{% endif %}" +
      returning("('{:b}'.format(upper_bound | round(0, 'ceil') | int - 1)) | length"),
  }),
  builtin('generate_series(upper_bound)', {
    default: paragraph(SERIES),
    duckdb: '\n    select\n        generate_series as generated_number\n    from generate_series(1, $upper_bound)\n',
    ...shared(['oracle', 'sqlserver'], null),
  }),
  // The warehouse counts them, so a date spine has its columns and an unknown length.
  builtin('get_intervals_between(start_date, end_date, datepart)', {
    default: returning(
      "run_query('select ' ~ dbt.datediff(start_date, end_date, datepart)).rows[0][0] if execute else 1",
    ),
  }),
  builtin('date_spine(datepart, start_date, end_date)', {
    default: `\n${paragraph(`\n\n\n    with ${SPINE}\n\n    select * from filtered`)}`,
    ...shared(['oracle', 'trino', 'vertica', 'sqlserver'], null),
  }),
];
