import { isOnCycle } from '../compile/graph';
import { catalogColumnsOf } from '../project/catalog';
import type { Node } from '../project/handles';
import { emptyWorkspace, type RelationColumn, type Workspace, type WorkspaceOptions } from '../project/workspace';
import { query } from '../base/query';
import { factsOfColumn } from './columns/facts';
import { shapeOf } from './columns/shape';
import { dialectOfProject } from '../semantic/sql';

/** A workspace with no files yet, whose macros can ask for the columns of a relation. */
export const createWorkspace = (options: WorkspaceOptions): Workspace => emptyWorkspace(options, relationColumnsOf);

const relationColumnsOf = query(
  (node: Node): readonly RelationColumn[] | undefined => {
    if (isOnCycle(node)) return undefined;
    const { columns, gap } = shapeOf(node);
    if (gap || columns.some(({ name }) => name === '')) return catalogColumnsOf(node);
    const keepsCase = dialectOfProject(node.project).syntax.nameCase === 'ignored';
    return columns.map(({ name, key }) => ({
      name: keepsCase ? name : key,
      dataType: factsOfColumn(node, key).dataType,
    }));
  },
  (a, b) =>
    a?.length === b?.length &&
    (a ?? []).every(({ name, dataType }, index) => name === b?.[index]?.name && dataType === b[index].dataType),
);
