import type { Workspace } from '../../project/workspace';
import { nodesInFile } from '../../project/nodes';
import type { Subject } from '../subject';
import { keepsRows, subjectOfNode } from './model';

/** The loads that a file defines, and that keep rows from one run to the next. */
export const subjectsIn = (workspace: Workspace, path: string): Subject[] =>
  nodesInFile(workspace, path).filter(keepsRows).map(subjectOfNode);
