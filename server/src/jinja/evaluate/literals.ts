import type { Span } from '../../base/source-file';
import { NO_MARKS, type MacroCall, type Piece } from '../../base/source-map';
import type { StringLiteral } from '../syntax/tree';
import { piecesOf, sliceAll, slicePieces, Text, textOfPieces } from '../values/text';
import type { Frame } from './frame';

/** The same text, as written by a macro that is running in `call`. */
function inCall(piece: Piece, call: MacroCall | undefined): Piece {
  return call
    ? { text: piece.text, location: piece.location, verbatim: piece.verbatim, call, marks: piece.marks }
    : piece;
}

/** Jinja prints each line break as `\n`. */
function withoutCarriageReturns(piece: Piece): Piece[] {
  const lines = Array.from(piece.text.matchAll(/[^\r]+|\r(?!\n)/g), ({ index, 0: line }) => ({
    start: index,
    end: index + line.length,
  }));
  return sliceAll(textOfPieces([piece]), lines)
    .flatMap(piecesOf)
    .map((line) => (line.text === '\r' ? { ...line, text: '\n' } : line));
}

export function printTemplateText(span: Span, frame: Frame): void {
  const { output, call } = frame.render;
  const { pieces } = frame.template.source;
  for (const slice of slicePieces(pieces, span.start, span.end)) {
    const piece = inCall(slice, call);
    const site = (pieces.length === 1 && piece.location) || frame.locate(span);
    if (!piece.text.includes('\r')) output.add(piece, site);
    else for (const line of withoutCarriageReturns(piece)) output.add(line, site);
  }
}

export function stringAt({ value, start, end }: StringLiteral, frame: Frame): Text {
  const { source } = frame.template;
  const { call } = frame.render;
  // Escapes make a string shorter than it is written, and so do the quotes between two that are joined.
  const verbatim = value.length === end - start - 2;
  if (verbatim && source.pieces.length > 1) {
    return textOfPieces(slicePieces(source.pieces, start + 1, end - 1).map((piece) => inCall(piece, call)));
  }
  const location = frame.locate({ start: start + 1, end: end - 1 });
  const [whole] = source.pieces;
  return new Text(value, [
    { text: value, location, verbatim: verbatim && Boolean(whole?.verbatim), call, marks: NO_MARKS },
  ]);
}
