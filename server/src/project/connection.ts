// What templates and users may see of one target of a profile.
import { Unknown } from '../base/unknown';
import { adapterNamed } from '../dialects/adapters/adapters';
import type { Project } from './handles';
import { fileName } from './paths';
import type { Profile } from './profile';
import { renderYaml } from './context/render-yaml';
import { entriesOf, nameIn, textOf, type Yaml } from './yaml/tree';

/** Adapters keep credentials under many names, so only keys that are known to hold none are read. */
const HARMLESS_KEYS = new Set(
  `type threads database dbname project catalog schema dataset host server port user account warehouse role region
   region_name location method priority cluster cluster_id cluster_mode database_engine driver path search_path
   execution_project query_tag ra3_node s3_staging_dir s3_data_dir work_group http_path external_root use_lw_deletes`.split(
    /\s+/,
  ),
);

/** `user:password@host` or Oracle's `user/password@host`, with or without a scheme, or a setting that names a credential. */
const LOGIN = /^(?![a-z]:[\\/])[^:]*:.*@|^\w+\/[^/]*@|(?:password|pwd|token|secret)\s*=/is;
/** A URL's query may hold anything, as MotherDuck's does its token. */
const QUERY = /\?.*=/s;
/** Elsewhere these are at home, as in a user's e-mail address. */
const MORE_THAN_A_HOST = /[@=]/;

const holdsSecret = (key: string, text: string): boolean =>
  LOGIN.test(text) || QUERY.test(text) || ((key === 'host' || key === 'server') && MORE_THAN_A_HOST.test(text));

const withheld = (key: string): Unknown =>
  new Unknown('secret', `target.${key}`, `The profile's ${key} may hold a credential, so it is not read.`);

export function connectionOf(project: Project, target: Yaml): Pick<Profile, 'type' | 'database' | 'schema' | 'fields'> {
  const readable = new Map<string, Yaml>();
  const fields = new Map<string, Yaml>();
  for (const [name, { key, value }] of entriesOf(target)) {
    const rendered = HARMLESS_KEYS.has(name) && value.kind === 'scalar' ? renderYaml(value, { project }) : undefined;
    if (rendered) readable.set(name, rendered);
    const isShown = rendered && !holdsSecret(name, textOf(rendered) ?? '');
    fields.set(name, isShown ? rendered : { ...key, value: withheld(name) });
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
  const location = path.replace(/^(?:md|motherduck):|\?.*/gs, '');
  if (LOGIN.test(location)) return withheld('path');
  const name = fileName(location.replaceAll('\\', '/'));
  return /[^.]+/.exec(name)?.[0] ?? 'my_db';
}
