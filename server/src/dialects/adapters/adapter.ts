import type { DialectName } from '../dialect';

/** One flag for each part of a relation's name. */
export interface PartPolicy {
  readonly database: boolean;
  readonly schema: boolean;
  readonly identifier: boolean;
}

/** How a dbt adapter names things. `incrementalFactsOf` says how it loads them. */
export interface Adapter {
  /** The profile's `type`. */
  readonly name: AdapterName;
  /** The release whose source all our facts about the adapter were read from. */
  readonly reference: string;
  readonly dialect: DialectName;
  /** `adapter.dispatch` tries these prefixes after the adapter's own, and before `default`. */
  readonly parents: readonly AdapterName[];
  /** Stands on both sides of a quoted part of a relation. */
  readonly quoteCharacter: string;
  /** What `adapter.quote` puts on both sides of a name, which is not always the same. */
  readonly columnQuote: string;
  /** Which parts are quoted when the project has no `quoting`. */
  readonly quoting: PartPolicy;
  /** Which parts a relation prints. */
  readonly include: PartPolicy;
  /** The profile keys that give `target.database`. Empty when the adapter has no databases. */
  readonly databaseKeys: readonly string[];
  readonly schemaKeys: readonly string[];
  /** For a profile that names no schema. */
  readonly defaultSchema?: string;
  /** A profile that names no database takes it from the name of the file at `path`. */
  readonly databaseIsFile?: boolean;
  /** A catalog of catalogs.yml is the database of the models that name it. */
  readonly catalogIsDatabase?: boolean;
  /** The key in a source's `meta` whose text stands in place of its relation. */
  readonly sourceLocationKey?: string;
}

export type AdapterName =
  | 'athena'
  | 'bigquery'
  | 'clickhouse'
  | 'databricks'
  | 'duckdb'
  | 'hive'
  | 'impala'
  | 'mysql'
  | 'netezza'
  | 'oracle'
  | 'postgres'
  | 'redshift'
  | 'snowflake'
  | 'spark'
  | 'sqlserver'
  | 'trino'
  | 'vertica';

/** The prefixes that `adapter.dispatch` tries before `default`, in order. */
export const familyOf = (adapter: Adapter | undefined): AdapterName[] =>
  adapter ? [adapter.name, ...adapter.parents] : [];
