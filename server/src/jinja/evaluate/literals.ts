import type { Span } from '../../base/source-file';
import { NO_MARKS, type MacroCall, type Piece } from '../../base/source-map';
import type { StringLiteral } from '../syntax/tree';
import { piecesOf, sliceAll, sliceText, Text, textOfPieces } from '../values/text';
import type { Evaluate, Scope } from './scope';

/** The same text, as written by a macro that is running in `call`. */
export function inCall(piece: Piece, call: MacroCall | undefined): Piece {
  if (!call) return piece;
  return { text: piece.text, location: piece.location, verbatim: piece.verbatim, call, marks: piece.marks };
}

/** A stretch of template text. Jinja prints each line break as `\n`. */
export function templatePieces({ start, end }: Span, { template }: Scope): readonly Piece[] {
  const text = sliceText(template.source, start, end);
  return piecesOf(text).flatMap((piece) => {
    if (!piece.text.includes('\r')) return piece;
    const spans = Array.from(piece.text.matchAll(/[^\r]+|\r(?!\n)/g), (match) => ({
      start: match.index,
      end: match.index + match[0].length,
    }));
    return sliceAll(textOfPieces([piece]), spans)
      .flatMap(piecesOf)
      .map((line) => (line.text === '\r' ? { ...line, text: '\n' } : line));
  });
}

export function compileString(node: StringLiteral, scope: Scope): Evaluate {
  const inside = { start: node.start + 1, end: node.end - 1 };
  const source = sliceText(scope.template.source, inside.start, inside.end);
  const constant =
    source instanceof Text && source.value === node.value
      ? source
      : textOfPieces([
          { text: node.value, location: scope.locate(inside), verbatim: false, call: undefined, marks: NO_MARKS },
        ]);
  const { value, pieces, unknown } = constant;
  return ({ render: { call } }) =>
    call
      ? new Text(
          value,
          pieces.map((piece) => inCall(piece, call)),
          unknown,
        )
      : constant;
}
