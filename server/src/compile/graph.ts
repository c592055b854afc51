import type { Node, Project } from '../project/handles';
import { pending } from './pending';

/** The nodes of dbt's manifest. */
export const enabledNodesOf: (project: Project) => readonly Node[] = pending;

/** Each once, in the order of the references. Stays the same array while the edges do. */
export const parentsOf: (node: Node) => readonly Node[] = pending;

/** Enabled nodes, tests and exposures among them. The first call parses the whole project. */
export const childrenOf: (node: Node) => readonly Node[] = pending;

/** A shortest path from the node through its parents back to itself, starting with it. Looks only at ancestors. */
export const cycleThrough: (node: Node) => readonly Node[] | undefined = pending;

/** Parents before children, and otherwise as given. A cycle is cut where it is entered. */
export const inRunOrder: (nodes: readonly Node[]) => Node[] = pending;
