import type { Node } from './handles';
import { pending } from './pending';
import type { YamlEntry } from './yaml/tree';

/** One place that sets config: a level of dbt_project.yml, or an entry of a properties file. */
export interface ConfigLayer {
  readonly origin: 'project' | 'properties';
  /** Keys have no `+`, and hooks are `pre-hook` and `post-hook`. Values are rendered, but for hooks. */
  readonly values: ReadonlyMap<string, YamlEntry>;
}

/** Each list runs from the weakest layer to the strongest. The node's own `config()` calls lie between the two. */
export interface ConfigLayers {
  readonly below: readonly ConfigLayer[];
  /** What the project sets for a node of an installed package. */
  readonly above: readonly ConfigLayer[];
}

export const configLayersOf: (node: Node) => ConfigLayers = pending;
