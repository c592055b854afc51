import type { Dialect, DialectName } from './dialect';

/** How an engine finds what a name in a query means. */
export interface Scoping {
  /**
   * Where a select list's aliases can be used, besides ORDER BY. `grouping` is GROUP BY, HAVING and QUALIFY.
   * `lateral` adds WHERE and later items. With `first` an alias is seen everywhere, and hides a column of its name.
   */
  readonly aliases: 'ordering' | 'grouping' | 'lateral' | 'first';
  /** In GROUP BY, an alias hides a column of its name. */
  readonly groupingPrefersAlias?: boolean;
  /** `*` puts the columns of USING before all others. Elsewhere they keep their place in the left table. */
  readonly usingColumnsLead?: boolean;
  /** A CTE can read itself with no RECURSIVE. */
  readonly implicitRecursion?: boolean;
  /** A CTE can read a later one with no RECURSIVE. */
  readonly ctesSeeLaterOnes?: boolean;
  /** The fields of an unnested struct are columns. */
  readonly unnestSpreadsStructs?: boolean;
  /** A table's name can stand for its whole row, as in `to_json(orders)`. */
  readonly wholeRows?: boolean;
  /** A call with no alias is named after its function, and a cast after its operand. */
  readonly namesAfterFunction?: boolean;
  /** A pivot names a column `'a'`, quotes included. */
  readonly pivotKeepsQuotes?: boolean;
  /** UNPIVOT puts the column of values before the column of labels. */
  readonly unpivotValuesLead?: boolean;
  /** A table function's one column answers to the function's name too, and releases differ in which name `*` gives it. */
  readonly functionsNameColumns?: boolean;
}

const spark: Scoping = { aliases: 'lateral', usingColumnsLead: true };
const trino: Scoping = { aliases: 'ordering', usingColumnsLead: true };

const SCOPING: Readonly<Record<DialectName, Scoping>> = {
  generic: { aliases: 'lateral', wholeRows: true, usingColumnsLead: true, implicitRecursion: true },
  postgres: { aliases: 'grouping', wholeRows: true, usingColumnsLead: true, namesAfterFunction: true },
  redshift: { aliases: 'lateral', usingColumnsLead: true, namesAfterFunction: true },
  snowflake: { aliases: 'lateral', usingColumnsLead: true, implicitRecursion: true, pivotKeepsQuotes: true },
  bigquery: {
    aliases: 'grouping',
    groupingPrefersAlias: true,
    wholeRows: true,
    unpivotValuesLead: true,
    usingColumnsLead: true,
    unnestSpreadsStructs: true,
  },
  databricks: spark,
  spark,
  trino,
  athena: trino,
  clickhouse: { aliases: 'first', ctesSeeLaterOnes: true },
  duckdb: { aliases: 'lateral', wholeRows: true, functionsNameColumns: true },
  sqlserver: { aliases: 'ordering', implicitRecursion: true, unpivotValuesLead: true },
  oracle: { aliases: 'grouping', usingColumnsLead: true, implicitRecursion: true, pivotKeepsQuotes: true },
  netezza: { aliases: 'lateral', usingColumnsLead: true },
  impala: { aliases: 'grouping', unnestSpreadsStructs: true },
  hive: { aliases: 'grouping', usingColumnsLead: true },
  vertica: { aliases: 'lateral', usingColumnsLead: true, namesAfterFunction: true },
  mysql: { aliases: 'grouping', usingColumnsLead: true },
};

export const scopingOf = (dialect: Dialect): Scoping => SCOPING[dialect.name];
