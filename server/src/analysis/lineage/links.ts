// From a value to the columns of tables that it is made of, within one piece of SQL.
import type { ColumnName } from '../../semantic/column';
import { isColumn, partsOf, type Value } from '../../semantic/follow';
import { tableId, type Table, type TableIdentity } from '../../semantic/table';

/** A cast or any other function makes a `derived` value. */
export type Derivation = 'copy' | 'derived' | 'aggregate';

const STRENGTH: readonly Derivation[] = ['copy', 'derived', 'aggregate'];

export const stronger = (a: Derivation, b: Derivation): Derivation =>
  STRENGTH.indexOf(a) < STRENGTH.indexOf(b) ? b : a;

/** A column of a table that a value is made of. Columns that only filter, join or group are not among them. */
export interface ColumnLink extends ColumnName {
  readonly table: Table;
  /** The strongest step on any way there. */
  readonly how: Derivation;
  /** False where it is one of several candidates. */
  readonly certain: boolean;
}

export interface Lineage {
  readonly links: readonly ColumnLink[];
  /** Why there may be more links: sentences for the user. Empty when it is complete. */
  readonly gaps: readonly string[];
}

export const linkId = (link: { table: TableIdentity; key: string }): string => `${tableId(link.table)}\n${link.key}`;

type Route = Pick<ColumnLink, 'how' | 'certain'>;

const bestOf = (a: Route, b: Route): Route => ({ how: stronger(a.how, b.how), certain: a.certain || b.certain });

/** Each table's column once, and each gap once. */
export function mergedLineage(lineages: readonly Lineage[]): Lineage {
  const byId = new Map<string, ColumnLink>();
  for (const link of lineages.flatMap(({ links }) => links)) {
    const other = byId.get(linkId(link));
    byId.set(linkId(link), other ? { ...other, ...bestOf(other, link) } : link);
  }
  return { links: [...byId.values()], gaps: [...new Set(lineages.flatMap(({ gaps }) => gaps))] };
}

function derivationOf(value: Value): Derivation {
  if (value.kind === 'generated') return value.by === 'pivot' ? 'aggregate' : 'derived';
  if (value.kind === 'call' && value.definition?.role === 'aggregate') return 'aggregate';
  return isColumn(value) || value.kind === 'column' || value.kind === 'subquery' ? 'copy' : 'derived';
}

function gapIn(value: Value): string | undefined {
  if (value.kind === 'unresolved') return value.reason;
  if (value.kind === 'opaque') return value.cause ?? 'Part of the expression could not be read.';
  if (value.kind === 'parameter' && value.isVariable) return `${value.name} is a variable.`;
  const gap =
    value.kind === 'row' ? value.columns.gap : value.kind === 'subquery' ? value.query.columns.gap : undefined;
  return gap?.namesOnly ? undefined : gap?.reason;
}

/**
 * Follows a value through CTEs and subqueries, and stops at tables. A reader that asks what the author meant may trust
 * that a subquery names a column of its own table.
 */
export function lineageIn(start: Value, { trustsSubqueries = false } = {}): Lineage {
  const links: ColumnLink[] = [];
  const gaps: string[] = [];
  const routes = new Map<Value, Route>();
  const waiting: [Value, Route][] = [];
  const reach = (value: Value, route: Route): void => {
    const earlier = routes.get(value);
    const best = earlier ? bestOf(earlier, route) : route;
    if (best.how === earlier?.how && best.certain === earlier.certain) return;
    routes.set(value, best);
    // Following an expression at once keeps its columns in written order. A chain of columns may outgrow the stack.
    if (isColumn(value)) waiting.push([value, best]);
    else follow(value, best);
  };
  const follow = (value: Value, route: Route): void => {
    if (value.kind === 'stored') links.push({ name: value.name, key: value.key, table: value.table, ...route });
    const rivals = value.kind === 'column' && !trustsSubqueries ? value.rivals : [];
    const hasRivals = value.kind === 'column' && rivals.length > 0;
    const gap = hasRivals ? `${value.column.name} may be a column of the query around its subquery.` : gapIn(value);
    if (gap !== undefined) gaps.push(gap);
    const onward = {
      how: stronger(route.how, derivationOf(value)),
      certain: route.certain && value.kind !== 'unresolved' && !hasRivals,
    };
    for (const part of [...partsOf(value), ...rivals]) reach(part, onward);
  };

  reach(start, { how: 'copy', certain: true });
  for (const [column, route] of waiting) follow(column, route);
  return mergedLineage([{ links, gaps }]);
}
