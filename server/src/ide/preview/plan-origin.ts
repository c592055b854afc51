import type { MappedSql } from '../../compile/run-pass';
import { alignedOffset } from './alignment';

const visible = (text: string): string => text.replace(/\s+/g, '');

/** Where the plan's text at an offset lies in the user's compiled SQL. Undefined for what dbt writes around that. */
export function placeInParts(
  planText: string,
  offset: number,
  parts: readonly MappedSql[],
): { part: MappedSql; offset: number } | undefined {
  // A materialization indents the SQL that it wraps, so white space is left out of the match.
  const plan = visible(planText);
  const cursor = visible(planText.slice(0, offset)).length;
  for (const part of parts) {
    const sql = visible(part.sql);
    const start = plan.lastIndexOf(sql, cursor);
    if (start >= 0 && cursor < start + sql.length)
      return { part, offset: alignedOffset(sql, part.sql, cursor - start) };
  }
  return undefined;
}
