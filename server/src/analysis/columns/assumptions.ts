import { once } from '../../base/query';
import { touches } from '../../base/source-file';
import type { QueryBody } from '../../sql/tree';
import { pathTo } from '../../sql/walk';
import type { Sql } from '../../semantic/sql';
import type { Names } from './names';

/** Whether a branch or loop that was taken on an unknown could have given the query other columns. */
export const assumesColumns = once((sql: Sql): boolean =>
  offsetsOfAssumptions(sql).some((offset) => !onlyFilters(sql, offset)),
);

/** The same for the query's own columns, on which a CTE has no bearing unless a star leads to it. */
export function assumesOutput({ sql, scopes }: Names): boolean {
  if (!assumesColumns(sql)) return false;
  const query = sql.tree.statements.findLast((statement) => statement.kind === 'query');
  const hidden = new Set(query?.ctes);
  const reached = new Set<QueryBody>(query ? [query] : []);
  for (const body of reached) {
    if (body.kind === 'query') reached.add(body.body);
    if (body.kind === 'set-operation') for (const arm of body.arms) reached.add(arm);
    if (body.kind !== 'select' || body.items.every(({ expression }) => expression.kind !== 'star')) continue;
    for (const { reads } of scopes.all.get(body)?.inputs ?? []) {
      if (reads.kind === 'query') reached.add(reads.query);
      if (reads.kind !== 'cte') continue;
      hidden.delete(reads.cte);
      if (reads.cte.body.kind === 'query') reached.add(reads.cte.body);
    }
  }
  const isHidden = (offset: number): boolean => [...hidden].some(({ body }) => touches(body, offset));
  return offsetsOfAssumptions(sql).some((offset) => !isHidden(offset) && !onlyFilters(sql, offset));
}

/** Where in the SQL each tag stands, or the call that led to it. */
const offsetsOfAssumptions = once(({ assumptions, map }: Sql): number[] =>
  assumptions.map(({ location, calls: [tag = location] }) => {
    const before = map.segments.findLast(({ site }) => site.file === tag.file && site.end <= tag.start);
    return before?.end ?? 0;
  }),
);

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
