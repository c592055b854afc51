import type { Macro, Package } from './handles';
import { pending } from './pending';

/** By name. Stays the same while a macro's body is edited. `macroDefinitionOf(macro)` gives its file and syntax. */
export const macrosOf: (pkg: Package) => ReadonlyMap<string, Macro> = pending;
