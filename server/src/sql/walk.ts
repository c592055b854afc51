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

type Children = SqlNode | undefined | readonly Children[];

function childrenOf(node: SqlNode): Children {
  switch (node.kind) {
    case 'column':
    case 'literal':
    case 'parameter':
    case 'keyword':
    case 'table':
    case 'placeholder':
    case 'opaque':
    case 'transaction':
      return undefined;
    case 'operation':
      return node.operands;
    case 'item':
    case 'ordering':
      return node.expression;
    case 'cast':
    case 'field':
      return node.operand;
    case 'interval':
    case 'named':
    case 'column-definition':
      return node.value;
    case 'lambda':
    case 'cte':
      return node.body;
    case 'call':
      return [node.args, node.orderBy, node.filter, node.over];
    case 'star':
      return [node.replace, node.rename];
    case 'case':
      return [node.operand, node.branches.map(({ when, result }) => [when, result]), node.otherwise];
    case 'window':
      return [
        node.partitionBy,
        node.orderBy,
        node.frame?.kind === 'frame' ? [node.frame.from.offset, node.frame.to.offset] : node.frame,
      ];
    case 'query': {
      const { ctes, body, orderBy, limitBy, limit, offset, settings, unread } = node;
      return [ctes, body, orderBy, limitBy?.count, limitBy?.keys, limit, offset, settings, unread];
    }
    case 'select': {
      const { distinctOn, top, items, into, from, where, groupBy, having, qualify, windows, otherClauses } = node;
      return [distinctOn, top, items, into, from, where, groupBy, having, qualify, windows, otherClauses, node.unread];
    }
    case 'set-operation':
      return node.arms;
    case 'values':
      return node.rows.map(({ items }) => items);
    case 'source':
      return [node.relation, node.pivots, node.on];
    case 'join-group':
      return node.sources;
    case 'pivot':
      return [node.values, node.keys, node.items];
    case 'insert': {
      const onConflict = [node.conflict?.keys, node.conflict?.assignments, node.conflict?.where];
      return [
        node.ctes,
        node.table,
        node.partition,
        node.settings,
        node.query,
        onConflict,
        node.returning,
        node.unread,
      ];
    }
    case 'update':
      return [node.ctes, node.target, node.assignments, node.from, node.where, node.returning, node.unread];
    case 'delete':
      return [node.ctes, node.target, node.from, node.where, node.returning, node.unread];
    case 'merge':
      return [node.ctes, node.target, node.from, node.on, node.clauses, node.returning, node.unread];
    case 'merge-clause':
      return [node.condition, node.assignments, node.values];
    case 'assignment':
      return [node.target, node.value];
    case 'copy':
      return [node.into, node.from];
    case 'create':
      return [node.table, node.to, node.columns, node.options, node.like, node.clone, node.query];
    case 'option':
      return node.values;
    case 'alter':
      return [node.table, node.actions];
    case 'alter-action':
      return [node.columns, node.options, node.other];
    case 'drop':
    case 'truncate':
      return node.tables;
    case 'rename':
      return node.pairs.map(({ from, to }) => [from, to]);
    case 'block':
      return [node.body, node.handlers];
    case 'loop':
      return [node.over, node.body];
    case 'branch':
      return node.arms.map(({ condition, body }) => [condition, body]);
    case 'routine':
      return [node.on, node.body];
    case 'command':
      return [node.tables, node.operands];
  }
}

const isList = (children: Children): children is readonly Children[] => Array.isArray(children);

function visitEach(children: Children, visit: (child: SqlNode) => void): void {
  if (isList(children)) for (const child of children) visitEach(child, visit);
  else if (children) visit(children);
}

export function forEachChild(node: SqlNode, visit: (child: SqlNode) => void): void {
  visitEach(childrenOf(node), visit);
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
