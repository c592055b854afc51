import type { Package } from './handles';
import { textOf, type Yaml } from './yaml/tree';

export const describe = (_pkg: Package, description: Yaml | undefined): string => textOf(description) ?? '';
