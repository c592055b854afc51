import type { Location } from '../../base/source-file';
import type { MacroCall, Mark, Piece } from '../../base/source-map';
import { checkLimit, spend } from '../errors';
import { mergeMarks, piecesOf, textOfPieces, type Str, type Text } from './text';

/** Where printed text gathers: the render's own output, or that of a macro or set block. */
export class Output {
  readonly pieces: Piece[] = [];
  private length = 0;

  /** Only the render's own output keeps `sites`. */
  constructor(readonly sites?: Location[]) {}

  add(piece: Piece, site: Location): void {
    if (!piece.text) return;
    checkLimit('textLength', (this.length += piece.text.length));
    checkLimit('collectionSize', this.pieces.push(piece));
    this.sites?.push(site);
  }

  /** Text that was written nowhere maps to `site`. */
  print(text: Str, site: Location, call: MacroCall | undefined): void {
    const pieces = piecesOf(text);
    spend(pieces.length >> 2);
    for (const piece of pieces) {
      this.add(
        piece.location ? piece : { text: piece.text, location: site, verbatim: false, call, marks: piece.marks },
        site,
      );
    }
  }

  markFrom(start: number, marks: readonly Mark[]): void {
    for (const piece of this.pieces.splice(start))
      this.pieces.push({ ...piece, marks: mergeMarks(piece.marks, marks) });
  }

  discardFrom(start: number): void {
    for (const piece of this.pieces.splice(start)) this.length -= piece.text.length;
    this.sites?.splice(start);
  }

  toText(): Text {
    return textOfPieces(this.pieces);
  }
}
