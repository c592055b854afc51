// A stand-in writes short SQL that hashes what a package's macro would, from the arguments of the call alone.
// So a model reads the same whether or not the package is installed, and no warehouse is needed.
import type { PackageCall } from '../../../compile/context/context';
import { concat, join, textFrom, type Str } from '../../../jinja/values/text';
import type { Unknown } from '../../../base/unknown';
import { scalarOf, textOf, type Yaml } from '../../../project/yaml/tree';

export interface Parent {
  readonly relation: Str;
  /** Those that are known, in order. */
  readonly columns: () => readonly string[];
}

/** One call of a package's macro. */
export interface Invocation {
  readonly call: PackageCall;
  readonly argument: (name: string) => Yaml | undefined;
  readonly variable: (name: string) => Yaml | undefined;
  /** The models or sources that a value names, read as the parameter of that name is. */
  readonly parents: (parameter: string, value: Yaml | undefined) => Parent[];
}

export type StandIn = (invocation: Invocation) => Str;

/** Keeps where each interpolated part was written. */
export const sql = (texts: TemplateStringsArray, ...parts: readonly Str[]): Str =>
  concat(texts.flatMap((text, index) => [text, parts[index] ?? '']));

export const commaList = (parts: readonly Str[]): Str => join(parts, ', ');

const isUnknown = (value: unknown): value is Unknown => typeof value === 'object' && value !== null;

export function written(yaml: Yaml | undefined, fallback = 'null'): Str {
  const value = scalarOf(yaml);
  const text = isUnknown(value) ? value.placeholder : textOf(yaml);
  return yaml && text !== undefined ? textFrom(text, yaml) : fallback;
}

/** SQL that stands for a setting, and maps to where the setting is made. */
export const because = (setting: Yaml | undefined, text: string): Str => (setting ? textFrom(text, setting) : text);

/** Both packages read `!text` as a constant. */
export function expression(yaml: Yaml): Str {
  const text = textOf(yaml);
  return text?.startsWith('!') ? sql`'${textFrom(text.slice(1), yaml)}'` : written(yaml);
}

/** A list laid flat, or one value in place of a list. */
export function listed(yaml: Yaml | undefined): Yaml[] {
  if (yaml?.kind === 'list') return yaml.items.flatMap(listed);
  return yaml && scalarOf(yaml) !== null ? [yaml] : [];
}

export const isOn = (yaml: Yaml | undefined, fallback = false): boolean =>
  yaml && scalarOf(yaml) !== null ? Boolean(scalarOf(yaml)) : fallback;

/** For `exclude_columns`. */
export function columnsBeside(parent: Parent | undefined, excluded: readonly Yaml[]): string[] {
  const names = new Set(excluded.map((each) => textOf(each)?.toLowerCase()));
  return (parent?.columns() ?? []).filter((name) => !names.has(name.toLowerCase()));
}
