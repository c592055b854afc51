import { once } from '../../base/query';
import type { Location } from '../../base/source-file';
import { pathTo } from '../../sql/walk';
import type { Sql } from '../sql-of';

/** Whether a branch or loop that was taken on an unknown could have given the query other columns. */
export const assumesColumns = once((sql: Sql): boolean =>
  sql.assumptions.some(({ location, calls }) => !onlyFilters(sql, calls[0] ?? location)),
);

/** It lies after a FROM clause, and a join that it might add has no star to reach. */
function onlyFilters({ map, tree }: Sql, tag: Location): boolean {
  const before = map.segments.findLast(({ site }) => site.file === tag.file && site.end <= tag.start);
  const offset = before?.end ?? 0;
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
