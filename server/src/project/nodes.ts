import type { Location } from '../base/source-file';
import type { Node, Project } from './handles';
import { pending } from './pending';
import type { Workspace } from './workspace';

/** With those of installed packages, and with disabled nodes, since only compile/ knows the final config. */
export const nodesOf: (project: Project) => readonly Node[] = pending;

export const nodeById: (project: Project, id: string) => Node | undefined = pending;

/** A model's file has one node. A properties file has its sources, tests, exposures and YAML snapshots. */
export const nodesInFile: (workspace: Workspace, path: string) => readonly Node[] = pending;

/** What `ref` could mean: the models (each version), seeds and snapshots of that name, the project's own first. */
export const nodesNamed: (project: Project, name: string) => readonly Node[] = pending;

/** What `source` could mean, the project's own first. */
export const sourcesNamed: (project: Project, sourceName: string, tableName: string) => readonly Node[] = pending;

/** The node's text: a whole file, the inside of a snapshot block, or a YAML entry. Changes with each keystroke there. */
export const definitionOf: (node: Node) => Location = pending;
