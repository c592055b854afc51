// Edits of compiled SQL, each carried back to the template text that wrote it.
import type { Filter } from '../../../analysis/refresh/flow';
import { conjunctsOf } from '../../../semantic/scripts/conditions';
import type { Sql } from '../../../semantic/sql';
import type { TextEdit } from '../../../base/edit';
import { textAt, type Location, type Span } from '../../../base/source-file';
import type { Fix } from '../../rule';

export const before = ({ start }: Span, text: string): TextEdit => ({ start, end: start, text });

export const after = ({ end }: Span, text: string): TextEdit => ({ start: end, end, text });

/** Only in the file's own text, outside any tag. Text is added beside a tag where that tag printed the neighbour. */
function locationOf({ map }: Sql, span: Span): Location | undefined {
  const isInsertion = span.start === span.end;
  const candidates = isInsertion
    ? [
        { start: span.start - 1, end: span.end },
        { start: span.start, end: span.end + 1 },
      ]
    : [span];
  for (const candidate of candidates) {
    const { location, verbatim, calls } = map.originOf(candidate);
    const segments = map.segmentsIn(candidate);
    const isPlain = verbatim && calls.length === 0 && segments.every(({ site }) => !textAt(site).startsWith('{{'));
    if (!isPlain || location.end - location.start !== candidate.end - candidate.start) continue;
    const start = location.start + span.start - candidate.start;
    return { file: location.file, start, end: start + span.end - span.start };
  }
  const last = isInsertion && span.start === map.segments.at(-1)?.end ? map.segments.at(-1)?.site : undefined;
  return last && { ...last, start: last.end };
}

/** No fix where a macro or a tag wrote some of the text. */
export function fixIn(sql: Sql, fix: Omit<Fix, 'changes'>, edits: readonly TextEdit[]): Fix[] {
  const moved = edits.flatMap((edit) => {
    const location = locationOf(sql, edit);
    return location?.file === sql.map.source.file ? { start: location.start, end: location.end, text: edit.text } : [];
  });
  if (moved.length === 0 || moved.length < edits.length) return [];
  return [{ ...fix, changes: () => [{ kind: 'edit', path: sql.map.source.file.path, edits: moved }] }];
}

/** The span of a match that ends where `span` starts. */
function matchBefore({ sql }: Sql, { start }: Span, pattern: RegExp): Span | undefined {
  const from = Math.max(0, start - 200);
  const match = pattern.exec(sql.slice(from, start));
  return match ? { start: from + match.index, end: start } : undefined;
}

/** The first match between two nodes, such as their operator. */
export function matchBetween({ sql }: Sql, left: Span, right: Span, pattern: RegExp): Span | undefined {
  const gap = sql.slice(left.end, right.start).replace(/--.*|\/\*[^]*?\*\//g, (comment) => ' '.repeat(comment.length));
  const match = pattern.exec(gap);
  return match ? { start: left.end + match.index, end: left.end + match.index + match[0].length } : undefined;
}

/** A condition of a WHERE with the word that ties it on, so that the query stands without this span. */
export function detachable(sql: Sql, { condition, clause }: Pick<Filter, 'condition' | 'clause'>): Span | undefined {
  const [first, second] = conjunctsOf(clause);
  if (first === condition && second) {
    const and = matchBetween(sql, condition, second, /^\s*and\b/i);
    return and && { start: condition.start, end: and.end };
  }
  const word = matchBefore(sql, condition, first === condition ? /\bwhere\s+$/i : /\band\s+$/i);
  return word && { start: word.start, end: condition.end };
}
