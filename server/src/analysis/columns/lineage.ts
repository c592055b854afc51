// From a value to the columns of tables that it is made of, within one piece of SQL.
import type { Expression, Window } from '../../sql/tree';
import { forEachChild, type SqlNode } from '../../sql/walk';
import { isAggregate } from '../functions';
import { tableId, type Table } from '../../semantic/table';
import { unknownCauseIn } from '../unknown-cause';
import { bindingOf, columnOrRivals } from './binding';
import type { Column, ColumnName, Columns } from './column';
import type { Names } from './names';
import { resultOf, starResult } from './results';
import type { Scope } from './scopes';

/** A cast or any other function makes a `derived` value. */
export type Derivation = 'copy' | 'derived' | 'aggregate';

const STRENGTH: readonly Derivation[] = ['copy', 'derived', 'aggregate'];

export const stronger = (a: Derivation, b: Derivation): Derivation =>
  STRENGTH.indexOf(a) < STRENGTH.indexOf(b) ? b : a;

/** A column of a table that a value is made of. Columns that only filter, join or group are not among them. */
export interface Link extends ColumnName {
  readonly table: Table;
  /** The strongest step on any way there. */
  readonly how: Derivation;
  /** False where it is one of several candidates. */
  readonly certain: boolean;
}

export interface Lineage {
  readonly links: readonly Link[];
  /** Why there may be more links: sentences for the user. Empty when it is complete. */
  readonly gaps: readonly string[];
}

export const linkId = (link: Pick<Link, 'table' | 'key'>): string => `${tableId(link.table)}\n${link.key}`;

/** Each table's column once, and each gap once. */
export function mergedLineage(lineages: readonly Lineage[]): Lineage {
  const byId = new Map<string, Link>();
  for (const link of lineages.flatMap(({ links }) => links)) {
    const other = byId.get(linkId(link));
    const merged = other && { ...other, how: stronger(other.how, link.how), certain: other.certain || link.certain };
    byId.set(linkId(link), merged ?? link);
  }
  return { links: [...byId.values()], gaps: [...new Set(lineages.flatMap(({ gaps }) => gaps))] };
}

type Route = Pick<Link, 'how' | 'certain'>;

/**
 * Follows a column or an expression through CTEs and subqueries, and stops at tables. A reader that asks what the author
 * meant may trust that a subquery names a column of its own table.
 */
export function lineageIn(names: Names, value: Column | Expression, { trustsSubqueries = false } = {}): Lineage {
  const tracer = new Tracer(names, trustsSubqueries);
  const route = { how: 'copy', certain: true } as const;
  if ('key' in value) tracer.reach(value, route);
  else tracer.expression(value, route, undefined);
  return tracer.finish();
}

class Tracer {
  private readonly links: Link[] = [];
  private readonly gaps: string[] = [];
  private readonly routes = new Map<Column, Route>();
  private readonly waiting: [Column, Route][] = [];

  constructor(
    private readonly names: Names,
    private readonly trustsSubqueries: boolean,
  ) {}

  finish(): Lineage {
    for (const [column, route] of this.waiting) this.follow(column, route);
    return mergedLineage([{ links: this.links, gaps: this.gaps }]);
  }

  reach(column: Column, route: Route): void {
    const earlier = this.routes.get(column);
    const best = earlier ? { how: stronger(earlier.how, route.how), certain: earlier.certain || route.certain } : route;
    if (best.how === earlier?.how && best.certain === earlier.certain) return;
    this.routes.set(column, best);
    this.waiting.push([column, best]);
  }

  private follow(column: Column, route: Route): void {
    switch (column.kind) {
      case 'stored':
        this.links.push({ name: column.name, key: column.key, table: column.table, ...route });
        return;
      case 'selected':
        this.expression(column.expression, route, column.scope);
        return;
      case 'passed':
        this.reach(column.column, route);
        return;
      case 'merged':
        for (const each of column.columns) this.reach(each, route);
        return;
      case 'generated': {
        if (column.by === 'variable') this.gaps.push(`${column.name} is a variable.`);
        const made = atLeast(column.by === 'pivot' ? 'aggregate' : 'derived', route);
        for (const expression of column.from) this.expression(expression, made, undefined);
        for (const each of column.columns ?? []) this.reach(each, made);
        return;
      }
      case 'unresolved':
        this.gaps.push(column.reason);
        for (const each of column.candidates) this.reach(each, { how: route.how, certain: false });
    }
  }

  expression(node: SqlNode, route: Route, scope: Scope | undefined): void {
    switch (node.kind) {
      case 'column': {
        const binding = bindingOf(this.names, node);
        const column = this.trustsSubqueries ? binding.column : columnOrRivals(binding);
        this.reach(column, binding.part < node.parts.length - 1 ? atLeast('derived', route) : route);
        return;
      }
      case 'query':
        this.reachAll(resultOf(this.names, node), route);
        return;
      case 'star':
        if (scope) this.reachAll(starResult(this.names, node, scope), route);
        return;
      case 'placeholder':
      case 'opaque':
        this.gaps.push(unknownCauseIn(this.names.sql, node) ?? 'Part of the expression could not be read.');
        return;
      case 'window':
        this.baseWindows(node, scope).forEach((base) =>
          forEachChild(base, (child) => this.expression(child, route, scope)),
        );
    }
    if (node.kind === 'call' && node.name === 'exists') return;
    const inner = atLeast(node.kind === 'call' && isAggregate(node) ? 'aggregate' : 'derived', route);
    const countsRows = node.kind === 'call' && node.name.startsWith('count') && !node.distinct;
    forEachChild(node, (child) => {
      if (child.kind !== 'star' || !countsRows) this.expression(child, inner, scope);
    });
  }

  private reachAll({ list, gap }: Columns, route: Route): void {
    for (const column of list) this.reach(column, route);
    if (gap && !gap.namesOnly) this.gaps.push(gap.reason);
  }

  private baseWindows(window: Window, scope: Scope | undefined): Set<Window> {
    const named = scope?.owner.kind === 'select' ? scope.owner.windows : [];
    const found = new Set([window]);
    for (const { base } of found) {
      const next = base && named.find(({ name }) => name && this.names.keyOf(name) === this.names.keyOf(base));
      if (next) found.add(next);
    }
    found.delete(window);
    return found;
  }
}

const atLeast = (how: Derivation, route: Route): Route => ({ how: stronger(how, route.how), certain: route.certain });
