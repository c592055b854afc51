// A node's children are known only once every model has been parsed, and a hover must not wait for that.
import { childrenOf } from '../compile/graph';
import type { Node, Project } from '../project/handles';
import { nodesOf } from '../project/nodes';

const lastChildren = new WeakMap<Project, ReadonlyMap<Node, readonly Node[]>>();

/** The server does this in the background after each change. */
export function rememberChildren(project: Project): void {
  lastChildren.set(project, new Map(nodesOf(project).map((node) => [node, childrenOf(node)])));
}

/** As they were last remembered, and undefined before that. Never call this from a query. */
export function knownChildrenOf(node: Node): readonly Node[] | undefined {
  const children = lastChildren.get(node.project);
  return children && (children.get(node) ?? []);
}
