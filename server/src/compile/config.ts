import type { Location } from '../base/source-file';
import type { Node } from '../project/handles';
import type { Yaml } from '../project/yaml/tree';
import type { Data } from './data';
import { pending } from './pending';

/** What the user set, merged as dbt merges it, and `materialized` and `enabled` always. Hooks are `pre-hook` and `post-hook`. */
export type Config = ReadonlyMap<string, Data>;

/** One place that sets a key. */
export interface ConfigSetting {
  readonly origin: 'project' | 'properties' | 'call';
  readonly key: Location;
  /** Located down to each item of a list, where the template wrote it as a literal. */
  readonly value: Yaml;
}

/** Stays the same object while the values do. */
export const configOf: (node: Node) => Config = pending;

/** Each place that sets the key, the strongest last. It changes with each keystroke in the node: ask only to report. */
export const settingsOf: (node: Node, key: string) => readonly ConfigSetting[] = pending;

/** Undefined where it is not known. */
export const materializationOf: (node: Node) => string | undefined = pending;

export const isEnabled: (node: Node) => boolean = pending;
