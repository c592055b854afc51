import { idiomsOf } from '../../dialects/idioms/of-dialect';
import {
  beginStatement,
  commitStatement,
  createLikeStatement,
  renameStatement,
  statisticsStatement,
  swapSteps,
} from '../../dialects/idioms/statements';
import type { Snippet } from './catalog';
import type { Place } from './place';
import { columnsFor, OWN_COLUMNS } from './roles';
import type { KnownSource } from './sources';
import { field } from './tab-stops';
import { render } from './templates';

function tablesFor({ dbt }: Place, known: KnownSource | undefined) {
  const sourceSchema = field(known?.schema ?? 'staging');
  const parent = field(known?.table ?? 'source_table');
  const table = field('target_table');
  if (dbt) {
    const reference = known?.schema === undefined ? `ref('${parent}')` : `source('${sourceSchema}', '${parent}')`;
    const relation = (name: string) => `{{ ref('${name}') }}`;
    return { sourceSchema, parent, table, reference, relation, source: `{{ ${reference} }}`, target: '{{ this }}' };
  }
  const qualifier = known && known.schema === undefined ? '' : `${sourceSchema}.`;
  const relation = (name: string) => qualifier + name;
  return { sourceSchema, parent, table, relation, source: relation(parent), target: `${field('analytics')}.${table}` };
}

/** What the templates of snippets/ can name. */
function contextFor(snippet: Snippet, place: Place, known: KnownSource | undefined): object {
  const { file, dialect, dbt } = place;
  const sql = idiomsOf(dialect);
  const tables = tablesFor(place, known);
  const columns = columnsFor(snippet, known);
  const name = { qualifier: `${field('analytics')}.`, suffixed: (suffix: string) => tables.table + suffix };
  return {
    ...tables,
    ...columns,
    file,
    dbt,
    sql,
    field,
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
    begin: beginStatement(dialect),
    commit: commitStatement(dialect),
    swap: swapSteps(dialect, name),
    statistics: (table: string) => statisticsStatement(dialect, table),
    createLike: (table: string, like: string) => createLikeStatement(dialect, table, like),
    rename: (from: string, to: string) => renameStatement(dialect, name, from, to),
  };
}

/** A column of the source gives way to one of the same name that the snippet makes. */
function withoutClashes(snippet: Snippet, place: Place, known: KnownSource): KnownSource {
  const clashes = (name: string) =>
    OWN_COLUMNS.has(name) && name !== snippet.time && expand(snippet, place)?.includes(name);
  return { ...known, columns: known.columns.filter((name) => !clashes(name.toLowerCase())) };
}

/** The snippet's text for a place, with its fields marked. Undefined where it has no form there. */
export function expand(snippet: Snippet, place: Place, known?: KnownSource): string | undefined {
  if (snippet.package && !idiomsOf(place.dialect).vaultPackages?.includes(snippet.package)) return undefined;
  // The vault packages' `source_model` is the name of a model.
  const usable = snippet.package && known?.schema !== undefined ? undefined : known;
  const context = contextFor(snippet, place, usable && withoutClashes(snippet, place, usable));
  for (const { files, template } of snippet.forms) {
    const text = files.includes(place.file) ? render(template, context) : '';
    if (text !== '') return `${text}\n`;
  }
  return undefined;
}
