import type { Macro, Package } from '../project/handles';
import { pending } from './pending';

/** The user's macro that a name means in a package's nodes: `name`, or `namespace.name`. */
export const findMacro: (from: Package, namespace: string | undefined, name: string) => Macro | undefined = pending;
