// A node's children are known only once every model has been parsed, and a hover must not wait for that.
import type { Side } from '../analysis/lineage/vertex';
import { tableGraphOf, type ScriptTable, type TableGraph } from '../analysis/lineage/table-graph';
import { childrenByNodeOf } from '../compile/graph';
import type { Node, Project } from '../project/handles';

export const STILL_READING = 'the project is still being read';

const lastChildren = new WeakMap<Project, ReadonlyMap<Node, readonly Node[]>>();
const lastTables = new WeakMap<Project, TableGraph>();

/** The server does this in the background after each change. */
export function rememberChildren(project: Project): void {
  lastTables.set(project, tableGraphOf(project.workspace));
  lastChildren.set(project, childrenByNodeOf(project));
}

export function forgetChildren(project: Project): void {
  lastTables.delete(project);
  lastChildren.delete(project);
}

/** As they were last remembered, and undefined before that. Never call this from a query. */
export function knownChildrenOf(node: Node): readonly Node[] | undefined {
  const children = lastChildren.get(node.project);
  return children && (children.get(node) ?? []);
}

/** The tables of scripts that a source names, or that are loaded from a model. As last remembered, too. */
export function knownTablesOf(node: Node, side: Side): readonly ScriptTable[] {
  return lastTables.get(node.project)?.[side === 'parents' ? 'tablesBefore' : 'tablesAfter'].get(node) ?? [];
}
