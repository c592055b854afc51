import { textAt, type Span } from '../base/source-file';
import { callChain } from '../base/source-map';
import type { Sql } from './sql';

/** Sentences for the user on the first unknown in a span: the macro that wrote it, and what would settle it. */
export function unknownCauseIn({ map, node }: Sql, span: Span): string | undefined {
  for (const { piece } of map.segmentsIn(span)) {
    const mark = piece.marks.find(({ kind }) => kind === 'unknown');
    if (mark?.kind !== 'unknown') continue;
    const outermostCall = callChain(piece.call).at(-1);
    const writer = outermostCall ? calleeIn(textAt(outermostCall.location)) : mark.unknown.label;
    const where = node ? ` in ${node.name}` : '';
    return `What ${writer} gives${where} is unknown. ${mark.unknown.reason}`;
  }
  return undefined;
}

/** As it is written, with its package. */
const calleeIn = (call: string): string => call.replace(/\s*\(.*/s, '');
