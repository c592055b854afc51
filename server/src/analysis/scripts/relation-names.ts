// Finds the dbt nodes whose relation a script names.
import { grouped } from '../../base/grouped';
import { query } from '../../base/query';
import { isEnabled, materializationOf } from '../../compile/config';
import { relationOf } from '../../compile/relation';
import type { Node } from '../../project/handles';
import { nodesBesideTestsOf } from '../../project/nodes';
import { projectsOf } from '../../project/projects';
import type { Workspace } from '../../project/workspace';

const STORED = new Set<Node['kind']>(['model', 'seed', 'snapshot', 'source']);

/** Where engines look for a table that is named without a schema. */
const DEFAULT_SCHEMAS = new Set(['public', 'dbo', 'main', 'default']);

/** So that `dbo.orders` and `orders` are one table. */
export function withoutDefaultSchema(key: string): string {
  const dot = key.indexOf('.');
  return dot > 0 && DEFAULT_SCHEMAS.has(key.slice(0, dot)) ? key.slice(dot + 1) : key;
}

const lowerCase = (part: unknown): string | undefined => (typeof part === 'string' ? part.toLowerCase() : undefined);

const nodesByIdentifier = query((workspace: Workspace) =>
  grouped(
    projectsOf(workspace)
      .flatMap(nodesBesideTestsOf)
      .filter((node) => STORED.has(node.kind) && isEnabled(node) && materializationOf(node) !== 'ephemeral'),
    (node) => lowerCase(relationOf(node).identifier),
  ),
);

/** The schema must match, and so must the database where both sides give one. */
export function nodesAtTable(workspace: Workspace, key: string): Node[] {
  const [identifier, schema, database] = key.split('.').reverse();
  return (nodesByIdentifier(workspace).get(identifier) ?? []).filter((node) => {
    const relation = relationOf(node);
    const [itsSchema, itsDatabase] = [lowerCase(relation.schema), lowerCase(relation.database)];
    return (
      (schema ? itsSchema === schema : DEFAULT_SCHEMAS.has(itsSchema ?? '')) &&
      (!database || !itsDatabase || itsDatabase === database)
    );
  });
}
