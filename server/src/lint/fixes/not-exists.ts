// Rewrites `value NOT IN (SELECT column …)` as NOT EXISTS.
import { encloses } from '../../base/source-file';
import type { Expr, Subquery } from '../../semantic/expr';
import type { Lowered } from '../../semantic/lower/lower';
import { isNeverNull } from '../../semantic/nullability';
import { after, fixIn, ownTextOf } from '../fix-in';
import type { Fix } from '../rule';

/** The list becomes a table whose column has a name of its own, so that neither side needs a qualifier. */
export function asNotExists({ sql, references, ctes }: Lowered, value: Expr, list: Subquery): Fix[] {
  const [item, another] = list.query.columns.list;
  const tested = value.kind === 'column' ? ownTextOf(sql, value) : undefined;
  if (item?.kind !== 'computed' || item.expr.kind !== 'column' || another || tested === undefined) return [];
  const hasAlias = item.nameSpan?.end !== item.expr.end;
  // Many engines let no table in FROM see the columns of an outer query.
  const isCorrelated = references.some((each) => encloses(list, each) && each.source && !encloses(list, each.source));
  if (hasAlias || isCorrelated || ctes.some((cte) => encloses(list, cte))) return [];
  // NOT IN keeps out a row with no key. NOT EXISTS alone would add it on every run.
  const hasKey = isNeverNull(value) ? '' : `${tested} is not null and `;
  return fixIn(sql, { title: 'Use NOT EXISTS', safe: false }, [
    { start: value.start, end: list.start, text: `${hasKey}not exists (select 1 from ` },
    after(item.expr, ' as stored_key'),
    after(list, ` loaded where stored_key = ${tested})`),
  ]);
}
