import type { AlterAction, ColumnDefinition, MergeClause, Statement, TableOption } from './statement-tree';
import type {
  Cte,
  Expression,
  JoinGroup,
  Ordering,
  Pivot,
  QueryBody,
  SelectItem,
  Source,
  TableName,
  Window,
} from './tree';

export type SqlNode =
  | Statement
  | Expression
  | QueryBody
  | Cte
  | SelectItem
  | Source
  | TableName
  | JoinGroup
  | Pivot
  | Ordering
  | Window
  | MergeClause
  | ColumnDefinition
  | TableOption
  | AlterAction;

export type NodeOfKind<Kind extends SqlNode['kind']> = Extract<SqlNode, { kind: Kind }>;

type Visit = (child: SqlNode) => void;

function each(visit: Visit, ...children: (SqlNode | readonly SqlNode[] | undefined)[]): void {
  for (const child of children) {
    if (child === undefined) continue;
    if ('kind' in child) visit(child);
    else for (const item of child) visit(item);
  }
}

export function forEachChild(node: SqlNode, visit: Visit): void {
  switch (node.kind) {
    case 'column':
    case 'literal':
    case 'parameter':
    case 'keyword':
    case 'table':
    case 'placeholder':
    case 'opaque':
    case 'transaction':
      return;
    case 'operation':
      for (const operand of node.operands) visit(operand);
      return;
    case 'item':
    case 'ordering':
      return visit(node.expression);
    case 'cast':
    case 'field':
      return visit(node.operand);
    case 'interval':
    case 'named':
      return visit(node.value);
    case 'lambda':
    case 'cte':
      return visit(node.body);
    case 'call':
      return each(visit, node.args, node.orderBy, node.filter, node.over);
    case 'star':
      return each(visit, node.replace, node.rename);
    case 'case':
      each(visit, node.operand);
      for (const { when, result } of node.branches) each(visit, when, result);
      return each(visit, node.otherwise);
    case 'window':
      return each(visit, node.partitionBy, node.orderBy);
    case 'query':
      return each(
        visit,
        node.ctes,
        node.body,
        node.orderBy,
        node.limitBy?.count,
        node.limitBy?.keys,
        node.limit,
        node.settings,
        node.unread,
      );
    case 'select':
      each(visit, node.distinctOn, node.top, node.items, node.into, node.from, node.where, node.groupBy);
      return each(visit, node.having, node.qualify, node.windows, node.otherClauses, node.unread);
    case 'set-operation':
      return each(visit, node.arms);
    case 'values':
      for (const row of node.rows) each(visit, row.items);
      return;
    case 'source':
      return each(visit, node.relation, node.pivots, node.on);
    case 'join-group':
      return each(visit, node.sources);
    case 'pivot':
      return each(visit, node.values, node.keys, node.items);
    case 'insert':
      each(visit, node.ctes, node.table, node.partition, node.settings, node.query);
      return each(
        visit,
        node.conflict?.keys,
        node.conflict?.assignments,
        node.conflict?.where,
        node.returning,
        node.unread,
      );
    case 'update':
      return each(visit, node.ctes, node.target, node.assignments, node.from, node.where, node.returning, node.unread);
    case 'delete':
      return each(visit, node.ctes, node.target, node.from, node.where, node.returning, node.unread);
    case 'merge':
      return each(visit, node.ctes, node.target, node.from, node.on, node.clauses, node.returning, node.unread);
    case 'merge-clause':
      return each(visit, node.condition, node.assignments, node.values);
    case 'assignment':
      return each(visit, node.target, node.value);
    case 'copy':
      return each(visit, node.into, node.from);
    case 'create':
      return each(visit, node.table, node.to, node.columns, node.options, node.like, node.clone, node.query);
    case 'column-definition':
      return each(visit, node.value);
    case 'option':
      return each(visit, node.values);
    case 'alter':
      return each(visit, node.table, node.actions);
    case 'alter-action':
      return each(visit, node.columns, node.options, node.other);
    case 'drop':
    case 'truncate':
      return each(visit, node.tables);
    case 'rename':
      for (const { from, to } of node.pairs) each(visit, from, to);
      return;
    case 'block':
      return each(visit, node.body, node.handlers);
    case 'loop':
      return each(visit, node.over, node.body);
    case 'branch':
      for (const { condition, body } of node.arms) each(visit, condition, body);
      return;
    case 'routine':
      return each(visit, node.on, node.body);
    case 'command':
      return each(visit, node.tables, node.operands);
  }
}

/** Visits a node and then all below it. Return `false` to skip what is below a node. */
export function walk(root: SqlNode, visit: (node: SqlNode) => unknown): void {
  const enter = (node: SqlNode): void => {
    if (visit(node) !== false) forEachChild(node, enter);
  };
  enter(root);
}

/** Every node of a kind at or below the root, outer ones first. */
export function findAll<Kind extends SqlNode['kind']>(root: SqlNode, kind: Kind): NodeOfKind<Kind>[] {
  const found: NodeOfKind<Kind>[] = [];
  walk(root, (node) => {
    if (node.kind === kind) found.push(node as NodeOfKind<Kind>);
  });
  return found;
}

/** The nodes that touch an offset, from the statement inwards. Where two neighbours touch it, the later one wins. */
export function pathTo(statements: readonly Statement[], offset: number): SqlNode[] {
  const path: SqlNode[] = [];
  let candidates: readonly SqlNode[] = statements;
  for (;;) {
    const node = candidates.findLast(({ start, end }) => start <= offset && offset <= end);
    if (!node) return path;
    path.push(node);
    const children: SqlNode[] = [];
    forEachChild(node, (child) => children.push(child));
    candidates = children;
  }
}
