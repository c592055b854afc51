// Which of a model's runs hold a piece of its SQL.
import { grouped } from '../base/grouped';
import { once } from '../base/query';
import type { Location, Span } from '../base/source-file';
import type { MacroCall, Segment, SourceMap } from '../base/source-map';
import { compiledAlone } from '../compile/compiled';
import { materializationOf } from '../compile/config';
import type { Run } from '../compile/run-pass';
import type { Node } from '../project/handles';
import type { Sql } from './sql';

/** The runs whose SQL can differ. */
export const runsOf = (node: Node): readonly ('first' | 'incremental')[] =>
  materializationOf(node) === 'incremental' ? ['first', 'incremental'] : ['first'];

const segmentsByText = once((map: SourceMap) => grouped(map.segments, ({ piece }) => piece.text));

const isSamePlace = (a: Location | undefined, b: Location | undefined): boolean =>
  a?.file === b?.file && a?.start === b?.start;

function isSameCall(a: MacroCall | undefined, b: MacroCall | undefined): boolean {
  if (!a || !b) return a === b;
  return isSamePlace(a.location, b.location) && isSameCall(a.parent, b.parent);
}

/** Whether one place of the template, reached through the same calls, printed the same text into the other map. */
function isPrintedIn(other: SourceMap, { piece, site }: Segment): boolean {
  const candidates = segmentsByText(other).get(piece.text) ?? [];
  return candidates.some(
    (each) =>
      isSamePlace(each.site, site) &&
      isSamePlace(each.piece.location, piece.location) &&
      isSameCall(each.piece.call, piece.call),
  );
}

/** Whether that run of the model takes every branch of the template that wrote this span of the model's own SQL. */
export function isHeldByRun({ node, map }: Sql, span: Span, run: Run): boolean {
  const other = node && compiledAlone(node, run).map;
  if (!other || other === map) return true;
  return map.wholeSegmentsIn(span).every((segment) => segment.piece.text.trim() === '' || isPrintedIn(other, segment));
}
