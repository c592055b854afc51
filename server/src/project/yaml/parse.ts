import type { Location, SourceFile } from '../../base/source-file';
import { pending } from '../pending';
import type { Yaml } from './tree';

export interface YamlDocument {
  /** Undefined for an empty file. After an error, what could be read before it. */
  readonly root: Yaml | undefined;
  readonly error?: { readonly message: string; readonly location: Location };
}

/** Reads YAML 1.1 as PyYAML does. Jinja in values is left as it is. */
export const parseYaml: (file: SourceFile) => YamlDocument = pending;
