// What the syntax tree shows to be surely wrong, and where it leaves us unsure.
import { once } from '../base/query';
import { encloses, overlaps, startKeyOf, touches, type Span } from '../base/source-file';
import { LENIENT, strictnessOf, type Strictness } from '../dialects/strictness';
import { scriptDialectOf } from '../project/script-dialect';
import type { Slip } from '../sql/slips';
import { pathTo } from '../sql/walk';
import type { Sql } from './sql';

export type { Slip };

/** A dialect that was only detected may be a stricter relative of the real one. */
export const strictnessFor = ({ dialect, script }: Sql): Strictness =>
  script && scriptDialectOf(script).origin === 'detected' ? LENIENT : strictnessOf(dialect);

/** Each statement that was not read whole, and where its first unread piece starts. */
const unreadPartsOf = once(({ tree }: Sql): { statement: Span; from: number }[] => {
  const parts = [];
  let next = 0;
  for (const statement of tree.statements) {
    while ((tree.opaque[next]?.start ?? Infinity) < statement.start) next++;
    const piece = tree.opaque[next];
    if (!piece || !touches(statement, piece.start)) continue;
    // Where something is only missing, the piece is the white space that it would stand in.
    const isBlank = tree.text.slice(piece.start, piece.end).trim() === '';
    parts.push({ statement, from: isBlank ? piece.end : piece.start });
  }
  return parts;
});

/** Whether all of the statement around a span was read. All of a model is one statement, whatever we made of it. */
export function isReadWhole(sql: Sql, span?: Span): boolean {
  if (sql.node || !span) return sql.tree.opaque.length === 0;
  return !unreadPartsOf(sql).some(({ statement }) => encloses(statement, span));
}

/** For each branch that was taken on an unknown, the CTE that holds all that its macro printed, if one does. */
const ctesOfAssumptionsIn = once(({ assumptions, map, tree }: Sql): (Span | undefined)[] =>
  [...new Map(assumptions.map(({ calls: [call] }) => [call && startKeyOf(call), call])).values()].map((call) => {
    const printed = call ? map.segments.filter(({ site }) => site.file === call.file && encloses(site, call)) : [];
    const start = printed[0]?.start;
    const end = printed.at(-1)?.end;
    if (start === undefined || end === undefined) return undefined;
    return pathTo(tree.statements, start).findLast(
      (node) => node.kind === 'cte' && node.start < start && end < node.end,
    );
  }),
);

/** The template ran to its end, and took no branch on an unknown that could change the text around the span. */
export function isRenderedSurely(sql: Sql, span: Span): boolean {
  return sql.errors.length === 0 && ctesOfAssumptionsIn(sql).every((cte) => cte !== undefined && !overlaps(cte, span));
}

/** The slips that the engine refuses. After a piece that we could not read, the parser may have lost its place. */
export function syntaxErrorsIn(sql: Sql): Slip[] {
  const { slips } = sql.tree;
  if (slips.length === 0) return [];
  const refused = strictnessFor(sql).slips;
  const followsUnread = (slip: Slip): boolean =>
    unreadPartsOf(sql).some(({ statement, from }) => encloses(statement, slip) && from < slip.start);
  return slips.filter((slip) => refused.includes(slip.kind) && !followsUnread(slip) && isRenderedSurely(sql, slip));
}
