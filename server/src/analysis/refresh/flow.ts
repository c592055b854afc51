// The selects that a refresh's rows pass through, and those that it only consults.
import { once } from '../../base/query';
import { encloses } from '../../base/source-file';
import { scopingOf } from '../../dialects/scoping';
import type { Merge } from '../../sql/statement-tree';
import type { Call, ColumnReference, Expression, Query, QueryBody, Select, TableName } from '../../sql/tree';
import { walk, type NodeOfKind, type SqlNode } from '../../sql/walk';
import type { Names } from '../columns/names';
import { cteIn, type Input, type Scope } from '../columns/scopes';
import { conjunctsOf, excludingSubquery } from '../../semantic/scripts/conditions';
import { isAggregate } from '../functions';
import { tableNamed } from '../../semantic/table';
import type { TableRefresh } from './description';

export type SelectScope = Scope & { readonly owner: Select };

export const isSelect = (scope: Scope): scope is SelectScope => scope.owner.kind === 'select';

/** Like `findAll`, but not within subqueries, whose rows are their own. */
export function findOwn<Kind extends SqlNode['kind']>(root: SqlNode, kind: Kind): NodeOfKind<Kind>[] {
  const found: NodeOfKind<Kind>[] = [];
  walk(root, (node) => {
    if (node.kind === kind) found.push(node as NodeOfKind<Kind>);
    return node.kind !== 'query';
  });
  return found;
}

/** The selects whose rows a query gives: one for each arm of a union. */
export function armsOf(names: Names, body: QueryBody | Merge): Scope[] {
  if (body.kind === 'query') return armsOf(names, body.body);
  if (body.kind === 'set-operation')
    return body.arms.flatMap((arm, index) => (body.operators[index - 1]?.name === 'except' ? [] : armsOf(names, arm)));
  const scope = names.scopes.all.get(body);
  return scope ? [scope] : [];
}

function queryBehind({ reads }: Input): QueryBody | undefined {
  if (reads.kind === 'query') return reads.query;
  return reads.kind === 'cte' && reads.cte.body.kind === 'query' ? reads.cte.body : undefined;
}

export function armsBehind(names: Names, input: Input): Scope[] {
  const query = queryBehind(input);
  return query ? armsOf(names, query) : [];
}

/** Without the target of a merge, and the tables that a join only tests for a match. */
export const rowInputsOf = ({ owner, inputs }: Scope): Input[] =>
  inputs.filter(
    ({ source }) => source.join !== 'anti' && source.join !== 'semi' && !('target' in owner && owner.target === source),
  );

/** These scopes, and all that give them rows. */
export function scopesFeeding(names: Names, last: readonly Scope[]): Set<Scope> {
  const scopes = new Set(last);
  for (const scope of scopes)
    for (const input of rowInputsOf(scope)) for (const arm of armsBehind(names, input)) scopes.add(arm);
  return scopes;
}

export function lastScopesOf(refresh: TableRefresh): Scope[] {
  const root = refresh.root();
  return root ? armsOf(refresh.names(), root) : [];
}

/** The scopes that the stored rows come through, from the last backwards. */
export const flowOf = once((refresh: TableRefresh): readonly Scope[] => [
  ...scopesFeeding(refresh.names(), lastScopesOf(refresh)),
]);

/** ClickHouse's `WITH (SELECT …) AS name`, where the name stands for a value. */
export function subqueryNamedBy(names: Names, reference: ColumnReference): Query | undefined {
  const [name, more] = reference.parts;
  if (!name || more || scopingOf(names.sql.dialect).aliases !== 'first') return undefined;
  for (let view = names.scopes.views.get(reference); view; view = view.outer) {
    const cte = cteIn(view, names.keyOf(name));
    if (cte) return cte.body.kind === 'query' && cte.body.start < cte.name.start ? cte.body : undefined;
  }
  return undefined;
}

export interface Reach {
  readonly scopes: readonly Scope[];
  /** Part of it is a placeholder, or could not be read. */
  readonly hasUnread: boolean;
}

/** All that a query runs, subqueries too. A CTE that nothing reads is left out. */
export function reachOf(names: Names, root: SqlNode | undefined): Reach {
  const scopes: Scope[] = [];
  let hasUnread = root === undefined;
  const bodies = new Set(root ? [root] : []);
  for (const body of bodies) {
    walk(body, (node) => {
      if (node.kind === 'cte') return node.body.kind !== 'query' || node.body.start < node.name.start;
      hasUnread ||= node.kind === 'placeholder' || node.kind === 'opaque';
      const scope = node.kind === 'select' || node.kind === 'merge' ? names.scopes.all.get(node) : undefined;
      if (scope) scopes.push(scope);
      for (const { reads } of scope?.inputs ?? []) if (reads.kind === 'cte') bodies.add(reads.cte.body);
      return true;
    });
  }
  return { scopes, hasUnread };
}

export const reachOfRefresh = once((refresh: TableRefresh) => reachOf(refresh.names(), refresh.root()));

export interface TableRead {
  readonly scope: Scope;
  readonly input: Input;
  readonly table: TableName;
}

export const tableReadsIn = (scopes: readonly Scope[]): TableRead[] =>
  scopes.flatMap((scope) =>
    scope.inputs.flatMap((input) => {
      const isWritten = 'target' in scope.owner && scope.owner.target === input.source;
      return input.reads.kind === 'table' && !isWritten ? { scope, input, table: input.reads.table } : [];
    }),
  );

export const targetReadsOf = once((refresh: TableRefresh): readonly TableRead[] =>
  tableReadsIn(reachOfRefresh(refresh).scopes).filter(({ table }) =>
    refresh.isTarget(tableNamed(refresh.names().sql, table)),
  ),
);

export const callsIn = once(({ items }: Select): readonly Call[] => items.flatMap((item) => findOwn(item, 'call')));

export const aggregatesIn = (select: Select): Call[] =>
  callsIn(select).filter((call) => !call.over && isAggregate(call));

export const isGrouped = ({ groupBy, groupByAll }: Select): boolean => groupBy.length > 0 || groupByAll;

/** A condition that a row must meet. */
export interface Filter {
  readonly scope: Scope;
  readonly condition: Expression;
  /** The whole clause that it is a part of. */
  readonly clause: Expression;
  /** It applies after the select's aggregates and windows. */
  readonly isLate: boolean;
}

export const filtersIn = once((scope: Scope): readonly Filter[] => {
  if (!isSelect(scope)) return [];
  const { where, having, qualify } = scope.owner;
  const joins = scope.inputs.map(({ source }) => source.on);
  return [where, ...joins, having, qualify].flatMap((clause) =>
    clause
      ? conjunctsOf(clause).map((condition) => ({
          scope,
          condition,
          clause,
          isLate: clause === having || clause === qualify,
        }))
      : [],
  );
});

/** Whether rows of the target go into the result, as in a union of the stored rows with the new. */
export function carriesStoredRows(refresh: TableRefresh): boolean {
  const reads = targetReadsOf(refresh).filter(({ scope }) => flowOf(refresh).includes(scope));
  return reads.some(
    ({ scope }) => !isSelect(scope) || aggregatesIn(scope.owner).length === 0 || isGrouped(scope.owner),
  );
}

/** The conditions that leave out the rows which the target holds: `NOT EXISTS` and `NOT IN` against it. */
export function exclusionsOf(refresh: TableRefresh): Filter[] {
  const reads = targetReadsOf(refresh);
  if (reads.length === 0) return [];
  return flowOf(refresh)
    .flatMap(filtersIn)
    .filter(({ condition }) => {
      const subquery = excludingSubquery(condition);
      return subquery && reads.some(({ table }) => encloses(subquery, table));
    });
}
