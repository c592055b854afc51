import { idiomsOf } from '../dialects/idioms/of-dialect';
import {
  beginStatement,
  commitStatement,
  copiesDefinition,
  createLikeStatement,
  errorGuardOf,
  guardedBegin,
  renameStatement,
  statisticsStatement,
  swapSteps,
  withStoppingClient,
} from '../dialects/idioms/statements';
import type { Snippet } from './catalog';
import type { Place } from './place';
import { exampleColumns, knownColumns, OWN_COLUMNS, type Columns } from './roles';
import type { KnownSource } from './sources';
import { blank, field } from './tab-stops';
import { render } from './templates';

/** What a snippet is written for. */
export interface ExpandOptions {
  readonly place: Place;
  readonly known?: KnownSource | undefined;
  /** Other names for the tables, where the text is not for the file that it was asked for in. */
  readonly tables?: Partial<Tables>;
}

export interface Tables {
  readonly source: string;
  readonly sourceSchema: string;
  /** The source's own name. */
  readonly parent: string;
  /** In dbt, the call that gives the source. */
  readonly reference: string;
  /** Another table beside the source. */
  readonly relation: (name: string) => string;
  readonly target: string;
  /** What stands before the target's own name, with the dot. */
  readonly qualifier: string;
  /** The target's own name. */
  readonly table: string;
}

export function tablesFor({ place: { dbt }, known }: ExpandOptions): Tables {
  const sourceSchema = field(known?.schema ?? 'staging', 'source schema');
  const parent = field(known?.table ?? 'source_table', 'source table');
  const qualifier = `${field('analytics')}.`;
  const table = field('target_table');
  const reference = known?.schema === undefined ? `ref('${parent}')` : `source('${sourceSchema}', '${parent}')`;
  const names = { sourceSchema, parent, reference, qualifier, table };
  if (dbt)
    return { ...names, relation: (name) => `{{ ref('${name}') }}`, source: `{{ ${reference} }}`, target: '{{ this }}' };
  const relation = (name: string) => (known && known.schema === undefined ? name : `${sourceSchema}.${name}`);
  return { ...names, relation, source: relation(parent), target: qualifier + table };
}

/** What the templates of snippets/ can name. */
function contextFor(snippet: Snippet, options: ExpandOptions): object {
  const { file, dialect, dbt } = options.place;
  const sql = idiomsOf(dialect);
  const tables = { ...tablesFor(options), ...options.tables };
  const columns = columnsFor(snippet, options);
  const name = { qualifier: tables.qualifier, suffixed: (suffix: string) => tables.table + suffix };
  return {
    ...tables,
    ...columns,
    file,
    dbt,
    sql,
    field,
    blank,
    engine: dialect,
    package: snippet.package,
    aliasesEveryColumn: dbt && sql.keepsQualifiers,
    cutoff: sql.daysAgo(field('90')),
    partition: {
      column: columns.time,
      day: field('2024-01-31'),
      nextDay: field('2024-02-01'),
      suffix: field('20240131'),
    },
    begin: guardedBegin(dialect),
    beginWithinGuard: beginStatement(withStoppingClient(dialect)),
    commit: commitStatement(dialect),
    guard: errorGuardOf(dialect),
    copiesDefinition: copiesDefinition(dialect),
    swap: swapSteps(dialect, name),
    statistics: (table: string) => statisticsStatement(dialect, table),
    createLike: (table: string, like: string) => createLikeStatement(dialect, table, like),
    rename: (from: string, to: string) => renameStatement(dialect, name, from, to),
  };
}

function columnsFor(snippet: Snippet, { place, known }: ExpandOptions): Columns {
  if (!known || known.columns.length === 0)
    return exampleColumns(snippet, known?.isKeyTyped ? known.keys[0] : undefined);
  // A column of the source gives way to one of the same name that the snippet makes.
  const isMade = (name: string): boolean =>
    OWN_COLUMNS.has(name) && name !== snippet.time && (expand(snippet, { place })?.includes(name) ?? false);
  const copied = known.columns.filter((name) => !isMade(name.toLowerCase()));
  return knownColumns(snippet, known, copied);
}

/** The snippet's text, with its fields marked. Undefined where it has no form for the place. */
export function expand(snippet: Snippet, options: ExpandOptions): string | undefined {
  const { file, dialect } = options.place;
  const forms = snippet.forms.filter(({ files }) => files.includes(file));
  if (forms.length === 0) return undefined;
  if (snippet.package && !idiomsOf(dialect).vaultPackages?.includes(snippet.package)) return undefined;
  // The vault packages' `source_model` is the name of a model.
  const isUsable = !snippet.package || options.known?.schema === undefined;
  const context = contextFor(snippet, isUsable ? options : { ...options, known: undefined });
  for (const { template } of forms) {
    const text = render(template, context);
    if (text !== '') return `${text}\n`;
  }
  return undefined;
}
