// What the name under the cursor stands for.
import { bindingOf, columnOrRivals, ordinalColumn } from '../../analysis/columns/binding';
import type { Column, ColumnName, Columns } from '../../analysis/columns/column';
import { columnsOfTable } from '../../analysis/columns/inputs';
import { joinedColumns } from '../../analysis/columns/joins';
import type { Names } from '../../analysis/columns/names';
import { selected, starResult } from '../../analysis/columns/results';
import type { Input } from '../../analysis/columns/scopes';
import { touches, type Span } from '../../base/source-file';
import type { Node } from '../../project/handles';
import type { ColumnReference, Cte, Identifier, TableName } from '../../sql/tree';
import { pathTo, type SqlNode } from '../../sql/walk';
import type { CursorFeature } from '../results';
import { namedColumnAt } from './outside-sql';
import { sqlCursorAt, writtenAt } from './sql-in-file';

export type SqlSubject = { readonly names: Names } & (
  | {
      readonly kind: 'column';
      readonly column: Column;
      /** Set where the name is also that of a select item, as in `select o.id`. */
      readonly item?: Column | undefined;
      readonly reference?: ColumnReference;
    }
  | { readonly kind: 'cte'; readonly cte: Cte }
  | { readonly kind: 'table'; readonly table: TableName }
  | { readonly kind: 'star'; readonly columns: Columns }
);

/** A column that is named in a config value or in properties. */
export interface NamedColumn extends ColumnName {
  readonly kind: 'named column';
  readonly node: Node;
}

export type Subject = SqlSubject | NamedColumn;

export const subjectAt: CursorFeature<{ subject: Subject; span: Span } | undefined> = (workspace, path, offset) => {
  const cursor = sqlCursorAt(workspace, path, offset);
  const found = cursor && inSql(cursor.names, cursor.offset);
  const span = found && writtenAt(cursor.names, found[1]);
  return span?.file.path === path && touches(span, offset) && found
    ? { subject: found[0], span }
    : namedColumnAt(workspace, path, offset);
};

type Found = readonly [subject: SqlSubject, span: Span];

function inSql(names: Names, offset: number): Found | undefined {
  const path = pathTo(names.sql.tree.statements, offset);
  const node = path.at(-1);
  const scope = path.flatMap((each) => names.scopes.all.get(each) ?? []).at(-1);
  const at = (identifiers: readonly (Identifier | undefined)[]): Identifier | undefined =>
    identifiers.find((identifier) => identifier && touches(identifier, offset));
  const columnIn = (columns: Columns, name: Identifier | undefined): Found | undefined => {
    const column = name && names.find(columns, names.nameOf(name));
    return column && [{ kind: 'column', names, column }, name];
  };

  switch (node?.kind) {
    case 'column':
      return inReference(names, node, offset, path.at(-2));
    case 'item': {
      const alias = at([node.alias]);
      return alias && scope && [{ kind: 'column', names, column: selected(names, node, scope) }, alias];
    }
    case 'literal': {
      const select = path.at(-2);
      const column =
        select?.kind === 'select' && select.groupBy.includes(node) ? ordinalColumn(names, select, node) : undefined;
      return column && [{ kind: 'column', names, column }, node];
    }
    case 'star':
      return path.at(-2)?.kind === 'item' && scope
        ? [{ kind: 'star', names, columns: starResult(names, node, scope) }, node]
        : undefined;
    case 'cte':
      return at([node.name]) && [{ kind: 'cte', names, cte: node }, node.name];
    case 'table': {
      const input = scope?.inputs.find(({ source }) => source.relation === node);
      return input ? inputAt(names, input, node) : [{ kind: 'table', names, table: node }, node];
    }
    case 'source':
      return scope && columnIn(joinedColumns(names, scope), at(node.using));
    case 'insert':
      return columnIn(columnsOfTable(names, node.table), at(node.columns));
    default:
      return undefined;
  }
}

function inReference(
  names: Names,
  reference: ColumnReference,
  offset: number,
  parent: SqlNode | undefined,
): Found | undefined {
  const binding = bindingOf(names, reference);
  const { input, part } = binding;
  const index = reference.parts.findLastIndex((each) => touches(each, offset));
  const identifier = reference.parts[index];
  if (!identifier || index > part) return undefined;
  if (index < part) return input && inputAt(names, input, identifier);
  const view = names.scopes.views.get(reference);
  const isItem = parent?.kind === 'item' && !parent.alias && view?.kind === 'clause' && view.clause === 'select';
  const item = isItem && part === reference.parts.length - 1 ? selected(names, parent, view.scope) : undefined;
  return [{ kind: 'column', names, column: columnOrRivals(binding), item, reference }, identifier];
}

function inputAt(names: Names, { reads }: Input, span: Span): Found | undefined {
  if (reads.kind === 'cte') return [{ kind: 'cte', names, cte: reads.cte }, span];
  return reads.kind === 'table' ? [{ kind: 'table', names, table: reads.table }, span] : undefined;
}
