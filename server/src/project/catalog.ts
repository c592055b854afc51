import type { Node } from './handles';
import { pending } from './pending';
import type { RelationColumn } from './workspace';

/** The node's columns in target/catalog.json, as of the last `dbt docs generate`. */
export const catalogColumnsOf: (node: Node) => readonly RelationColumn[] | undefined = pending;
