import type { Location } from '../../base/source-file';
import { Unknown } from '../../base/unknown';

/** Each value is its own location. A value reached through an alias or a merge key lies at its anchor. */
export type Yaml = YamlScalar | YamlList | YamlMap;

/** The span leaves out quotes. */
export interface YamlScalar extends Location {
  readonly kind: 'scalar';
  /** Unknown only after rendering. A date or timestamp is the text that Python prints for it. */
  readonly value: string | number | bigint | boolean | null | Unknown;
  /** The Python type, where `value` does not show it. */
  readonly type?: 'float' | 'date' | 'datetime';
}

interface YamlList extends Location {
  readonly kind: 'list';
  readonly items: readonly Yaml[];
}

export interface YamlMap extends Location {
  readonly kind: 'map';
  /** By the key's text, with merge keys applied. */
  readonly entries: ReadonlyMap<string, YamlEntry>;
}

export interface YamlEntry {
  readonly key: YamlScalar;
  readonly value: Yaml;
}

// The accessors take a value of any shape, since a file may be half typed.

const NO_ENTRIES: ReadonlyMap<string, YamlEntry> = new Map();

export const entriesOf = (yaml: Yaml | undefined): ReadonlyMap<string, YamlEntry> =>
  yaml?.kind === 'map' ? yaml.entries : NO_ENTRIES;

export const field = (yaml: Yaml | undefined, key: string): Yaml | undefined => entriesOf(yaml).get(key)?.value;

export const itemsOf = (yaml: Yaml | undefined): readonly Yaml[] => (yaml?.kind === 'list' ? yaml.items : []);

export const scalarOf = (yaml: Yaml | undefined): YamlScalar['value'] | undefined =>
  yaml?.kind === 'scalar' ? yaml.value : undefined;

/** A known scalar other than null, as Python prints it. */
export function textOf(yaml: Yaml | undefined): string | undefined {
  if (yaml?.kind !== 'scalar' || typeof yaml.value === 'object') return undefined;
  if (typeof yaml.value === 'boolean') return yaml.value ? 'True' : 'False';
  return yaml.type === 'float' && Number.isInteger(yaml.value) ? `${String(yaml.value)}.0` : String(yaml.value);
}

/** A list of texts, or one text in place of a list. */
export const textsOf = (yaml: Yaml | undefined): string[] =>
  (yaml?.kind === 'list' ? yaml.items : [yaml]).flatMap((item) => textOf(item) ?? []);

/** Lies where `top` does. */
export const overlay = (base: YamlMap | undefined, top: YamlMap): YamlMap =>
  base ? { ...top, entries: new Map([...base.entries, ...top.entries]) } : top;

/** Such as a schema's. An empty name counts as none. */
export function nameIn(yaml: Yaml | undefined): string | Unknown | undefined {
  const value = scalarOf(yaml);
  return value instanceof Unknown ? value : value === '' ? undefined : textOf(yaml);
}
