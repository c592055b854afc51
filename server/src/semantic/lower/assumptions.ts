// Branches and loops that a template took on an unknown, and what they leave in doubt.
import { once } from '../../base/query';
import { pathTo } from '../../sql/walk';
import type { Sql } from '../sql';

/** Where in the SQL each one stands that could have given a query other columns. */
export const assumedColumnOffsets = once((sql: Sql): number[] => {
  const offsets = sql.assumptions.map(({ location, calls: [tag = location] }) => {
    const before = sql.map.segments.findLast(({ site }) => site.file === tag.file && site.end <= tag.start);
    return before?.end ?? 0;
  });
  return offsets.filter((offset) => !onlyFilters(sql, offset));
});

export const assumesColumns = (sql: Sql): boolean => assumedColumnOffsets(sql).length > 0;

/** It lies after a FROM clause, and a join that it might add has no star to reach. */
function onlyFilters({ tree }: Sql, offset: number): boolean {
  const path = pathTo(tree.statements, Math.min(offset, tree.statements.at(-1)?.end ?? 0));
  const select = path.findLast((node) => node.kind === 'select');
  const source = select?.from[0];
  if (!source || offset < source.relation.end) return false;
  const isInFilter = [select.where, ...select.groupBy, select.having].some(
    (clause) => clause && clause.start <= offset,
  );
  return (
    isInFilter || select.items.every(({ expression }) => expression.kind !== 'star' || expression.qualifier.length > 0)
  );
}
