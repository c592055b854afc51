import type { Location } from '../base/source-file';
import type { Node } from './handles';
import { pending } from './pending';
import type { Yaml, YamlEntry, YamlMap } from './yaml/tree';

/** What properties files say of a node. Typing in the node's SQL does not change it. */
export interface Declaration {
  /** The node's entry, rendered. A version's own keys are laid over its model's. */
  readonly properties: YamlMap | undefined;
  /** For a source table, the entry of the source around it. */
  readonly source?: YamlMap;
  /** With doc blocks filled in. Empty where there is none. */
  readonly description: string;
  readonly columns: readonly DeclaredColumn[];
  /** On the node and on its columns. */
  readonly tests: readonly DataTest[];
}

export interface DeclaredColumn {
  readonly name: string;
  /** Of the name. */
  readonly location: Location;
  readonly description: string;
  readonly dataType: string | undefined;
  readonly properties: YamlMap;
  readonly tests: readonly DataTest[];
}

/** One use of a generic test. */
export interface DataTest {
  /** Such as `unique`. */
  readonly name: string;
  /** Such as `dbt_utils`. */
  readonly namespace: string | undefined;
  readonly column: string | undefined;
  /** Not rendered. Has `column_name`, and not `model`. */
  readonly arguments: ReadonlyMap<string, Yaml>;
  readonly config: ReadonlyMap<string, YamlEntry>;
  /** Of the name. */
  readonly location: Location;
}

export const declarationOf: (node: Node) => Declaration = pending;

/** For a generic test's node. `model` is the Jinja that dbt passes as that argument. */
export const genericTestOf: (node: Node) => { test: DataTest; subject: Node; model: string } | undefined = pending;
