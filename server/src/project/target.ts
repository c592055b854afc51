import { Unknown } from '../base/unknown';
import { adapterNamed } from '../dialects/adapters/adapters';
import { Dict } from '../jinja/values/collections';
import type { Value } from '../jinja/values/value';
import { namespace } from './context/namespace';
import type { Project } from './handles';
import { profileOf } from './profile';
import { valueOfYaml } from './yaml/values';

/** The `target` of templates. A new value each time, since a template may change it. */
export function targetValueOf(project: Project): Value {
  const { origin, name, targetName, type, database, schema, fields } = profileOf(project);
  const { databaseKeys = ['database'], schemaKeys = ['schema'] } = adapterNamed(type) ?? {};
  const known = new Map<string, Value>([...fields].map(([key, value]) => [key, valueOfYaml(value)]));
  for (const key of databaseKeys) known.set(key, database ?? null);
  for (const key of schemaKeys) known.set(key, schema);
  known.set('name', targetName).set('target_name', targetName);
  if (name !== undefined) known.set('profile_name', name);
  if (type !== undefined) known.set('type', type);
  if (origin.kind !== 'profile') {
    return namespace((key) => known.get(key) ?? new Unknown('environment', `target.${key}`, origin.reason));
  }
  if (!known.has('threads')) known.set('threads', 1);
  return new Dict(known);
}
