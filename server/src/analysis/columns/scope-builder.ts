// Finds the scopes of a tree in one walk. It knows no table's columns.
import { once } from '../../base/query';
import type { Dialect } from '../../dialects/dialect';
import { scopingOf } from '../../dialects/scoping';
import { nameKey } from '../../sql/names';
import type { Delete, Insert, Merge, Update } from '../../sql/statement-tree';
import type {
  ColumnReference,
  Cte,
  Expression,
  Identifier,
  Pivot,
  Query,
  Select,
  Source,
  Star,
  TableName,
} from '../../sql/tree';
import { forEachChild, type SqlNode } from '../../sql/walk';
import type { Sql } from '../../semantic/sql';

import { cteIn, namesRows, type Clause, type Input, type Scope, type Scopes, type View } from './scopes';

export const scopesOf = once((sql: Sql): Scopes => {
  const builder = new ScopeBuilder(sql.dialect);
  for (const statement of sql.tree.statements) builder.visit(statement, undefined);
  return { all: builder.all, views: builder.views, variables: builder.variables };
});

interface OpenScope extends Scope {
  readonly inputs: (Omit<Input, 'optional'> & { optional: boolean })[];
}

const inClause = (scope: Scope, clause: Clause, outer: View | undefined): View => ({
  kind: 'clause',
  scope,
  clause,
  outer,
});

const sourceFor = (table: TableName, alias?: Identifier): Source => ({
  kind: 'source',
  start: table.start,
  end: table.end,
  relation: table,
  alias,
  columns: [],
  join: undefined,
  lateral: false,
  natural: false,
  on: undefined,
  using: [],
  modifiers: [],
  offset: undefined,
  pivots: [],
});

const NO_NAMES = [] as const;
const TRIGGER_ROWS = ['new', 'old'].map((name) => ({ name, quoted: false }));

function variablesOf(node: SqlNode): readonly Pick<Identifier, 'name' | 'quoted'>[] {
  if (node.kind === 'routine') return node.object === 'trigger' ? TRIGGER_ROWS : node.parameters;
  if (node.kind === 'loop' && node.variable) return [node.variable];
  return node.kind === 'assignment' && node.target.kind === 'column' && node.target.parts.length === 1
    ? node.target.parts
    : NO_NAMES;
}

class ScopeBuilder {
  readonly all = new Map<SqlNode, Scope>();
  readonly views = new Map<ColumnReference | Star | TableName, View | undefined>();
  readonly variables = new Set<string>();

  constructor(private readonly dialect: Dialect) {}

  visit(node: SqlNode | undefined, view: View | undefined): void {
    if (!node) return;
    switch (node.kind) {
      case 'literal':
        return;
      case 'column':
      case 'table':
        this.views.set(node, view);
        return;
      case 'lambda':
        this.visit(node.body, { kind: 'lambda', lambda: node, outer: view });
        return;
      case 'query':
        this.query(node, view);
        return;
      case 'select':
        this.select(node, view);
        return;
      case 'insert':
        this.insert(node, this.with(node.ctes, node.recursive, view));
        return;
      case 'update':
      case 'delete':
      case 'merge':
        this.change(node, this.with(node.ctes, node.recursive, view));
        return;
      case 'star':
        this.views.set(node, view);
        break;
      default:
        for (const name of variablesOf(node)) this.variables.add(nameKey(name, this.dialect));
    }
    forEachChild(node, (child) => this.visit(child, view));
  }

  private visitAll(nodes: readonly SqlNode[], view: View | undefined): void {
    for (const node of nodes) this.visit(node, view);
  }

  private open(owner: Scope['owner'], query?: Query): OpenScope {
    const scope = { owner, inputs: [], query };
    this.all.set(owner, scope);
    return scope;
  }

  private with(list: readonly Cte[], saysRecursive: boolean, outer: View | undefined): View | undefined {
    if (list.length === 0) return outer;
    const positions = new Map(list.map((cte, index) => [nameKey(cte.name, this.dialect), index]));
    const { implicitRecursion, ctesSeeLaterOnes } = scopingOf(this.dialect);
    const recursive = saysRecursive || implicitRecursion;
    const ctes = { list, positions, seeLater: saysRecursive || ctesSeeLaterOnes === true };
    list.forEach((cte, count) => {
      const view: View = { kind: 'with', ctes, count, outer };
      if (cte.body.kind === 'query' && recursive) this.query(cte.body, view, { ...view, within: cte });
      else if (namesRows(cte)) this.visit(cte.body, view);
    });
    return { kind: 'with', ctes, count: list.length, outer };
  }

  /** Only the arms after the first see `recursion`. */
  private query(query: Query, outer: View | undefined, recursion?: View): void {
    const view = this.with(query.ctes, query.recursive, outer);
    const { body } = query;
    if (recursion && body.kind === 'set-operation') {
      const later = view === outer || !view ? recursion : { ...view, outer: recursion };
      body.arms.forEach((arm, index) => this.visit(arm, index === 0 ? view : later));
    } else if (body.kind === 'select') this.select(body, view, query);
    else this.visit(body, view);
    this.visit(query.limit, view);
    // A value that WITH names can use the columns of the select after it.
    const main = this.all.get(body.kind === 'set-operation' ? (body.arms[0] ?? body) : body);
    for (const cte of query.ctes)
      if (!namesRows(cte)) this.visit(cte.body, main ? inClause(main, 'where', view) : view);
    if (query.orderBy.length === 0 && !query.limitBy) return;
    const ordering = inClause((body.kind === 'select' && this.all.get(body)) || this.open(query), 'order by', view);
    this.visitAll(query.orderBy, ordering);
    this.visitAll(query.limitBy?.keys ?? [], ordering);
  }

  private select(select: Select, outer: View | undefined, query?: Query): void {
    const scope = this.open(select, query);
    this.from(scope, select.from, outer);
    this.visitAll(select.items, inClause(scope, 'select', outer));
    if (select.where) this.visit(select.where, inClause(scope, 'where', outer));
    if (select.groupBy.length > 0) this.visitAll(select.groupBy, inClause(scope, 'group by', outer));
    if (select.having) this.visit(select.having, inClause(scope, 'having', outer));
    if (select.qualify) this.visit(select.qualify, inClause(scope, 'qualify', outer));
    if (select.windows.length > 0) this.visitAll(select.windows, inClause(scope, 'window', outer));
    for (const node of [...select.distinctOn, ...select.otherClauses]) {
      this.visit(node, inClause(scope, 'order by', outer));
    }
  }

  private insert(insert: Insert, outer: View | undefined): void {
    const scope = this.open(insert);
    this.from(scope, [sourceFor(insert.table)], undefined);
    this.visit(insert.query, outer);
    const { conflict, table } = insert;
    this.visitAll(
      [...insert.partition, ...insert.returning, ...(conflict?.keys ?? [])],
      inClause(scope, 'target', outer),
    );
    if (!conflict) return;
    const excluded = { name: 'excluded', quoted: false, start: table.end, end: table.end };
    this.from(scope, [sourceFor(table, excluded)], undefined);
    this.visitAssignments([...conflict.assignments, ...(conflict.where ? [conflict.where] : [])], scope, outer);
  }

  private change(change: Update | Delete | Merge, outer: View | undefined): void {
    const scope = this.open(change);
    this.from(scope, [change.target, ...change.from], outer);
    const view = inClause(scope, 'where', outer);
    this.visitAll(change.returning, view);
    this.visit(change.kind === 'merge' ? change.on : change.where, view);
    if (change.kind === 'update') this.visitAssignments(change.assignments, scope, outer);
    if (change.kind !== 'merge') return;
    for (const { when, condition, assignments, values } of change.clauses) {
      // Where no row matched, there is no target row to read.
      const visible = when === 'not matched' ? { owner: change, inputs: scope.inputs.slice(1) } : scope;
      this.visitAssignments([...(condition ? [condition] : []), ...values], visible, outer);
      this.visitAssignments(assignments, scope, outer);
    }
  }

  private visitAssignments(nodes: readonly SqlNode[], scope: Scope, outer: View | undefined): void {
    const view = inClause(scope, 'where', outer);
    for (const node of nodes) {
      if (node.kind === 'assignment') this.visit(node.target, inClause(scope, 'target', outer));
      this.visit(node.kind === 'assignment' ? node.value : node, view);
    }
  }

  private from(scope: OpenScope, sources: readonly Source[], outer: View | undefined): void {
    const first = scope.inputs.length;
    for (const source of sources) {
      const own = scope.inputs.length;
      const { relation, join } = source;
      if (relation.kind === 'join-group') this.from(scope, relation.sources, outer);
      else {
        const name = source.alias ?? (relation.kind === 'table' ? relation.parts.at(-1) : undefined);
        scope.inputs.push({ source, name, reads: this.read(relation, source, scope, outer), optional: false });
      }
      const left = join === 'right' || join === 'full' ? first : own;
      const right = join === 'left' || join === 'full' ? scope.inputs.length : own;
      for (const input of scope.inputs.slice(left, right)) input.optional = true;
      if (source.on) this.visit(source.on, inClause(scope, 'on', outer));
      for (const pivot of source.pivots) this.pivot(pivot, scope, outer);
    }
  }

  /** Its expressions see the source as it is before this pivot. */
  private pivot(pivot: Pivot, around: Scope, outer: View | undefined): void {
    const input = around.inputs.at(-1);
    if (!input) return;
    const scope = this.open(pivot);
    const pivots = input.source.pivots.slice(0, input.source.pivots.indexOf(pivot));
    scope.inputs.push({ ...input, source: { ...input.source, columns: [], pivots } });
    this.visitAll(pivot.unpivot ? pivot.items : [...pivot.values, ...pivot.keys], inClause(scope, 'on', outer));
  }

  private read(relation: TableName | Expression, source: Source, scope: Scope, outer?: View): Input['reads'] {
    if (relation.kind === 'query') {
      this.query(relation, source.lateral ? this.lateral(scope, outer) : outer);
      return { kind: 'query', query: relation };
    }
    if (relation.kind === 'table' && !this.isArrayPath(relation, source, scope, outer)) {
      this.views.set(relation, outer);
      return this.cteNamed(relation, outer) ?? { kind: 'table', table: relation };
    }
    const expression: Expression = relation.kind === 'table' ? { ...relation, kind: 'column' } : relation;
    this.visit(expression, this.lateral(scope, outer));
    return { kind: 'function', expression };
  }

  /** Sees the inputs so far, and no later one. */
  private lateral(scope: Scope, outer: View | undefined): View {
    return inClause({ owner: scope.owner, inputs: [...scope.inputs] }, 'from', outer);
  }

  private isArrayPath({ parts }: TableName, source: Source, scope: Scope, outer: View | undefined): boolean {
    if (source.modifiers.includes('array')) return true;
    if (!parts[0] || parts.length < 2 || !this.dialect.syntax.impliedUnnest) return false;
    const key = nameKey(parts[0], this.dialect);
    const has = ({ inputs }: Scope): boolean => inputs.some(({ name }) => name && nameKey(name, this.dialect) === key);
    for (let view = outer; view; view = view.outer) if (view.kind === 'clause' && has(view.scope)) return true;
    return has(scope);
  }

  private cteNamed({ parts }: TableName, from: View | undefined): Input['reads'] | undefined {
    if (!parts[0] || parts.length > 1) return undefined;
    const key = nameKey(parts[0], this.dialect);
    for (let view = from; view; view = view.outer) {
      const cte = cteIn(view, key);
      if (cte && namesRows(cte)) return { kind: 'cte', cte, recursive: view.kind === 'with' && view.within === cte };
    }
    return undefined;
  }
}
