// What templates and users may see of one target of a profile.
import { Unknown } from '../base/unknown';
import { adapterNamed } from '../dialects/adapters/adapters';
import { fileName } from './paths';
import type { Profile } from './profile';
import type { Workspace } from './workspace';
import { renderYaml } from './yaml/render';
import { entriesOf, nameIn, textOf, type Yaml } from './yaml/tree';

/** Adapters keep credentials under many names, so only keys that are known to hold none are read. */
const HARMLESS_KEYS = new Set(
  `type threads database dbname project catalog schema dataset host server port user account warehouse role region
   region_name location method priority cluster cluster_id cluster_mode database_engine driver path search_path
   execution_project query_tag ra3_node s3_staging_dir s3_data_dir work_group http_path external_root use_lw_deletes`.split(
    /\s+/,
  ),
);

/** A URL with a login or a query, such as MotherDuck's with its token. */
const URL_WITH_SECRET = /:\/\/[^/]*@|\?.*=|(?:password|pwd)\s*=/i;

export function connectionOf(
  workspace: Workspace,
  target: Yaml,
): Pick<Profile, 'type' | 'database' | 'schema' | 'fields'> {
  const readable = new Map<string, Yaml>();
  const fields = new Map<string, Yaml>();
  for (const [name, { key, value }] of entriesOf(target)) {
    const rendered = HARMLESS_KEYS.has(name) && value.kind === 'scalar' ? renderYaml(value, { workspace }) : undefined;
    if (rendered) readable.set(name, rendered);
    const withheld = new Unknown(
      'secret',
      `target.${name}`,
      `The profile's ${name} may hold a credential, so it is not read.`,
    );
    fields.set(
      name,
      rendered && !URL_WITH_SECRET.test(textOf(rendered) ?? '') ? rendered : { ...key, value: withheld },
    );
  }
  const type = textOf(fields.get('type'));
  const {
    databaseKeys = ['database', 'dbname', 'catalog'],
    schemaKeys = ['schema'],
    defaultSchema,
    databaseIsFile,
  } = adapterNamed(type) ?? {};
  const first = (keys: readonly string[]): string | Unknown | undefined =>
    keys.map((key) => nameIn(fields.get(key))).find(Boolean);
  const unset = (key: string): Unknown =>
    new Unknown('environment', `target.${key}`, `The profile's target sets no ${key}.`);
  const impliedDatabase = databaseIsFile ? databaseNamedAfter(nameIn(readable.get('path'))) : unset('database');
  return {
    type,
    database: databaseKeys.length === 0 ? undefined : (first(databaseKeys) ?? impliedDatabase),
    schema: first(schemaKeys) ?? defaultSchema ?? unset('schema'),
    fields,
  };
}

/** DuckDB names a database after its file. `md:` leads the name of a hosted one. */
function databaseNamedAfter(path: string | Unknown | undefined): string | Unknown {
  if (path instanceof Unknown) return path;
  if (path === undefined || path === ':memory:') return 'memory';
  const name = fileName(path.replace(/^(?:md|motherduck):|\?.*/g, '').replaceAll('\\', '/'));
  return /[^.]+/.exec(name)?.[0] ?? 'my_db';
}
