// PyYAML lets a quoted text or a bracketed collection continue at any indentation, and many dbt projects rely on that.
// js-yaml does not, so such lines are indented in a copy of the text.
import { firstIndexWhere } from '../../base/bisect';
import { endOfLine } from '../../base/lines';
import type { Span } from '../../base/source-file';

/** Indentation, dashes, a key and an anchor or tag: all that stands before a line's value. */
const LINE_HEAD = /^\s*(?:- +)*(?:(?:"[^"]*" *|'[^']*' *|[^\s"'[{#].*?):(?=\s|$))?\s*(?:[&!]\S*\s*)*/;
const QUOTED = /"[^"\\]*(?:\\[^][^"\\]*)*"|'[^']*'(?:'[^']*')*/y;
const FLOW_TOKEN = /[[\]{}]|(?<=\s)#.*|["'](?<=[[{,:]\s*.)/g;
/** More than any real file indents. */
const MAX_PADDING = 100;

export interface Continued extends Span {
  /** Enough spaces to put any line inside it deeper than the entry that it belongs to. */
  readonly padding: number;
  readonly closed: boolean;
}

/** The quoted and bracketed values that run over several lines. */
export function continuedValues(text: string): Continued[] {
  const found: Continued[] = [];
  let blockIndent = Infinity;
  for (let at = 0; at < text.length;) {
    let lineEnd = endOfLine(text, at);
    const line = text.slice(at, lineEnd);
    const indent = line.search(/\S/);
    if (indent !== -1 && indent <= blockIndent) {
      const column = LINE_HEAD.exec(line)?.[0].length ?? 0;
      const opener = line.charAt(column);
      // Deeper lines after a block or plain scalar are its text, whatever they start with.
      const depth = /^[ -]*/.exec(line)?.[0].length ?? 0;
      blockIndent = /^[^\s"'[{#]/.test(opener) ? depth : Infinity;
      if (/["'[{]/.test(opener)) {
        const end = endOfValue(text, at + column);
        if (end === undefined || end > lineEnd) {
          found.push({
            start: at + column,
            end: end ?? lineEnd,
            padding: Math.min(depth + 1, MAX_PADDING),
            closed: end !== undefined,
          });
          if (end === undefined) break;
          lineEnd = endOfLine(text, end);
        }
      }
    }
    at = lineEnd + 1;
  }
  return found;
}

function endOfValue(text: string, start: number): number | undefined {
  if (/["']/.test(text.charAt(start))) {
    QUOTED.lastIndex = start;
    return QUOTED.test(text) ? QUOTED.lastIndex : undefined;
  }
  let depth = 0;
  FLOW_TOKEN.lastIndex = start;
  for (let token; (token = FLOW_TOKEN.exec(text));) {
    if (token[0] === '[' || token[0] === '{') depth++;
    else if (token[0] === ']' || token[0] === '}') depth--;
    else if (!token[0].startsWith('#')) FLOW_TOKEN.lastIndex = endOfValue(text, token.index) ?? text.length;
    if (depth === 0) return FLOW_TOKEN.lastIndex;
  }
  return undefined;
}

export interface Reindented {
  readonly text: string;
  readonly originalOffset: (offset: number) => number;
}

export function reindent(original: string, values: readonly Continued[]): Reindented {
  if (values.length === 0) return { text: original, originalOffset: (offset) => offset };
  const shifts: { from: number; by: number }[] = [];
  let text = '';
  let copied = 0;
  for (const { start, end, padding } of values) {
    for (let at = endOfLine(original, start) + 1; at < end; at = endOfLine(original, at) + 1) {
      text += original.slice(copied, at) + ' '.repeat(padding);
      copied = at;
      shifts.push({ from: text.length, by: text.length - at });
    }
  }
  return {
    text: text + original.slice(copied),
    originalOffset: (offset) => offset - (shifts[firstIndexWhere(shifts, ({ from }) => from > offset) - 1]?.by ?? 0),
  };
}
