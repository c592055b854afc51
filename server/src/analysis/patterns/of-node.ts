import type { Node } from '../../project/handles';
import type { Pattern } from './pattern';

/** The most specific pattern that a node's config and SQL show. Undefined where they show none. */
export const patternOfNode: (node: Node) => Pattern | undefined = () => undefined;
