// The parts of expressions and relations.
import { once } from '../base/query';
import { reachable } from '../base/reachable';
import type { Call, Expr } from './expr';
import { isSource, type Relation, type Source } from './relation';
import type { Statement } from './statement';

const NONE: readonly never[] = [];

const present = <Item>(items: readonly (Item | undefined)[]): Item[] => items.filter((item) => item !== undefined);

/** A subquery has none, since its rows are its own. A column's definition is no operand either. */
export function operandsOf(expr: Expr): readonly Expr[] {
  switch (expr.kind) {
    case 'call':
      return expr.over || expr.filter || expr.orderBy.length > 0 ? operandsOfCall(expr) : expr.args;
    case 'cast':
    case 'field':
      return [expr.operand];
    case 'case':
      return present([expr.operand, ...expr.branches.flatMap(({ when, result }) => [when, result]), expr.otherwise]);
    case 'interval':
      return [expr.amount];
    case 'lambda':
      return [expr.body];
    case 'named':
      return [expr.value];
    default:
      return NONE;
  }
}

function operandsOfCall({ args, orderBy, filter, over }: Call): Expr[] {
  const keys = [...orderBy, ...(over?.orderBy ?? [])].map(({ expr }) => expr);
  const frame = over?.frame?.kind === 'frame' ? [over.frame.from.offset, over.frame.to.offset] : [over?.frame];
  return present([...args, filter, ...(over?.partitionBy ?? []), ...keys, ...frame]);
}

/** Visits an expression and then its operands. Return `false` to skip the operands. */
export function walkExpr(root: Expr, visit: (expr: Expr) => unknown): void {
  if (visit(root) === false) return;
  for (const operand of operandsOf(root)) walkExpr(operand, visit);
}

/** Every expression of a kind at or below the root, outer ones first. It does not look into subqueries. */
export function findIn<Kind extends Expr['kind']>(root: Expr, kind: Kind): Extract<Expr, { kind: Kind }>[] {
  const found: Extract<Expr, { kind: Kind }>[] = [];
  walkExpr(root, (expr) => {
    if (expr.kind === kind) found.push(expr as Extract<Expr, { kind: Kind }>);
  });
  return found;
}

/** The relations that it takes rows from. */
export function inputsOf(relation: Relation): readonly Relation[] {
  switch (relation.kind) {
    case 'scan':
    case 'unnest':
    case 'values':
    case 'one row':
      return NONE;
    case 'derived':
      return [relation.query];
    case 'join':
      return [relation.first, ...relation.steps.map(({ right }) => right)];
    case 'set operation':
      return relation.arms;
    default:
      return relation.input ? [relation.input] : NONE;
  }
}

/** The expressions that it works out itself. Aggregates and window calls are within those of the relations above. */
export function exprsOf(relation: Relation): readonly Expr[] {
  switch (relation.kind) {
    case 'project':
      return relation.columns.list.flatMap((column) => {
        const own = column.kind === 'passed' && !column.source ? column.column : column;
        return own.kind === 'computed' ? own.expr : [];
      });
    case 'filter':
      return [relation.condition];
    case 'join':
      return present(relation.steps.map(({ condition }) => condition));
    case 'aggregate':
      return relation.groups;
    case 'unnest':
      return [relation.expr];
    case 'pivot':
      return [...relation.values, ...relation.keys, ...relation.items];
    case 'values':
      return relation.rows.flatMap(({ cells }) => cells);
    case 'distinct':
      return relation.on;
    case 'sort':
      return relation.keys.map(({ expr }) => expr);
    case 'limit':
      return present([relation.count, relation.offset, ...relation.by]);
    default:
      return NONE;
  }
}

/** The queries inside an expression, and inside the values that ClickHouse's WITH names for it. */
export function subqueriesIn(root: Expr): Relation[] {
  const queries: Relation[] = [];
  let named: Set<Expr> | undefined;
  const visit = (expr: Expr): void => {
    if (expr.kind === 'subquery') queries.push(expr.query);
    if (expr.kind === 'column' && !expr.source && expr.column.kind === 'computed' && expr.column.expr !== root)
      (named ??= new Set()).add(expr.column.expr);
  };
  walkExpr(root, visit);
  for (const value of named ?? NONE) walkExpr(value, visit);
  return queries;
}

/** Many rules walk one query, and this spares them its expressions. */
export const relationsRunBy = once((relation: Relation): readonly Relation[] => {
  const relations = [...inputsOf(relation)];
  for (const expr of exprsOf(relation)) for (const query of subqueriesIn(expr)) relations.push(query);
  return relations;
});

/** The roots and all that runs for them, subqueries too, each once. A CTE that nothing reads is left out. */
export const relationsUnder = (roots: readonly Relation[]): Set<Relation> => reachable(roots, relationsRunBy);

/** The entries of a FROM clause, with bracketed joins laid flat. */
export function sourcesIn(relation: Relation): Source[] {
  if (isSource(relation)) return [relation];
  return relation.kind === 'set operation' ? [] : inputsOf(relation).flatMap(sourcesIn);
}

/** The statements, and all that procedural code among them holds, in written order. */
export function statementsWithin(statements: readonly Statement[]): Statement[] {
  return statements.flatMap((statement) => {
    if (statement.kind === 'branch')
      return [statement, ...statementsWithin(statement.arms.flatMap(({ body }) => body))];
    if (statement.kind === 'block') return [statement, ...statementsWithin([...statement.body, ...statement.handlers])];
    return 'body' in statement ? [statement, ...statementsWithin(statement.body)] : statement;
  });
}
