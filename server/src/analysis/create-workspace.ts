import { isOnCycle } from '../compile/graph';
import { catalogColumnsOf } from '../project/catalog';
import type { Node } from '../project/handles';
import { emptyWorkspace, type RelationColumn, type Workspace, type WorkspaceOptions } from '../project/workspace';
import { query } from '../base/query';
import { schemaOf } from '../semantic/schema';
import { dialectOfProject } from '../semantic/sql';

/** A workspace with no files yet, whose macros can ask for the columns of a relation. */
export const createWorkspace = (options: WorkspaceOptions): Workspace => emptyWorkspace(options, relationColumnsOf);

const relationColumnsOf = query(
  (node: Node): readonly RelationColumn[] | undefined => {
    if (isOnCycle(node)) return undefined;
    const { columns, gap } = schemaOf(node);
    if (gap || columns.some(({ name }) => name === '')) return catalogColumnsOf(node);
    const keepsCase = dialectOfProject(node.project).syntax.nameCase === 'ignored';
    return columns.map(({ name, key, type }) => ({ name: keepsCase ? name : key, dataType: type?.name }));
  },
  {
    same: (a, b) =>
      a?.length === b?.length &&
      (a ?? []).every(({ name, dataType }, index) => name === b?.[index]?.name && dataType === b[index].dataType),
    retain: true,
  },
);
