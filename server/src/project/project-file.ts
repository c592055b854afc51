import type { Package } from './handles';
import { pending } from './pending';
import type { YamlMap } from './yaml/tree';

/** A package's dbt_project.yml with its Jinja rendered, but for vars and hooks, which dbt renders where they are used. */
export const projectFileOf: (pkg: Package) => YamlMap | undefined = pending;
