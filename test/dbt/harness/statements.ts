/** dbt reads the catalog and the shape of queries, and opens transactions as it needs them. A plan lists neither. */
const BOOKKEEPING =
  /^(begin|commit|select version)\b|\bdescribe\b|information_schema|pg_catalog|duckdb_\w+ ?\(|__dbt_sbq/;

/** Without comments, layout, letter case, and the parts of names that come from the clock. */
export const statementsIn = (scripts: string[]) =>
  scripts
    .flatMap((script) => script.replace(/\/\*.*?\*\/|--[^\n]*/gs, '').split(';'))
    .map((sql) =>
      sql
        .toLowerCase()
        .replace(/__dbt_tmp[\d_]*/g, '__dbt_tmp')
        .replace(/"([\da-f]{32}|\w+_index_\d)"/, 'index')
        .match(/\w+|\S/g)
        ?.join(' '),
    )
    .filter((sql) => sql !== undefined && !BOOKKEEPING.test(sql));
