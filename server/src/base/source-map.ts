import { encloses, overlaps, type Location, type SourceFile, type Span } from './source-file';
import type { Unknown } from './unknown';

/** Why a stretch of output is not a constant of the files. */
export type Mark =
  /** `run` is on what follows the date of a scheduler's run. */
  | { readonly kind: 'clock' | 'run' | 'var' | 'env' | 'random'; readonly name: string }
  /** `unknown` is on a placeholder. `assumed` is on text from a branch or loop that an unknown decides. */
  | { readonly kind: 'unknown' | 'assumed'; readonly unknown: Unknown };

export const NO_MARKS: readonly Mark[] = [];

/** One call of a macro, linked to the call that it was made in. */
export interface MacroCall {
  readonly name: string;
  readonly location: Location;
  readonly parent: MacroCall | undefined;
}

/** A run of text with one origin. */
export interface Piece {
  readonly text: string;
  /** The template text or string literal that it was written as, or else the expression that computed it. */
  readonly location: Location | undefined;
  /** Whether `text` matches the text at `location` character by character. */
  readonly verbatim: boolean;
  /** The macro call that was running at `location`. */
  readonly call: MacroCall | undefined;
  readonly marks: readonly Mark[];
}

/** A piece in its place in the output. */
export interface Segment extends Span {
  readonly piece: Piece;
  /** The text or `{{ }}` of the outermost template that printed it. */
  readonly site: Location;
}

interface Origin {
  /** Where the text was written, which may be in a macro's file. */
  readonly location: Location;
  /** The nearest place in the rendered file itself: `location`, or the call or tag that led to it. */
  readonly site: Location;
  /** Innermost first. */
  readonly calls: readonly MacroCall[];
  readonly marks: readonly Mark[];
  /** Whether the span is an unbroken copy of the text at `location`, so that a fix may edit it there. */
  readonly verbatim: boolean;
}

export function callChain(innermost: MacroCall | undefined): MacroCall[] {
  const calls = [];
  for (let call = innermost; call; call = call.parent) calls.push(call);
  return calls;
}

export function slicePiece(piece: Piece, start: number, end: number): Piece {
  if (start <= 0 && end >= piece.text.length) return piece;
  const from = Math.max(start, 0);
  const text = piece.text.slice(from, end);
  const { location: whole, verbatim, call, marks } = piece;
  const location =
    whole && verbatim ? { file: whole.file, start: whole.start + from, end: whole.start + from + text.length } : whole;
  return { text, location, verbatim, call, marks };
}

/** Maps rendered text to the templates that wrote it, and back. */
export class SourceMap {
  private placed: readonly Segment[] | undefined;

  /** `sites[i]` is the text or tag within `source` that printed `pieces[i]`. No piece is empty. */
  constructor(
    readonly source: Location,
    private readonly pieces: readonly Piece[],
    private readonly sites: readonly Location[],
  ) {}

  /** The map of a file that is its own output. */
  static identity(file: SourceFile): SourceMap {
    const location = { file, start: 0, end: file.text.length };
    const piece = { text: file.text, location, verbatim: true, call: undefined, marks: NO_MARKS };
    return new SourceMap(location, file.text ? [piece] : [], [location]);
  }

  /** In order, and covering the whole output. */
  get segments(): readonly Segment[] {
    let end = 0;
    return (this.placed ??= this.pieces.map((piece, index) => ({
      start: end,
      end: (end += piece.text.length),
      piece,
      site: this.sites[index] ?? this.source,
    })));
  }

  /** The segments under a span of output, cut to it. An empty span gives the one segment that it lies in. */
  segmentsIn({ start, end }: Span): Segment[] {
    const found: Segment[] = [];
    for (let index = this.indexAt(start); ; index++) {
      const segment = this.segments[index];
      if (!segment || (found.length > 0 && segment.start >= end)) return found;
      const from = Math.min(Math.max(start, segment.start), segment.end);
      const to = Math.max(Math.min(end, segment.end), from);
      const piece = slicePiece(segment.piece, from - segment.start, to - segment.start);
      found.push({ start: from, end: to, piece, site: segment.site });
    }
  }

  /** The segments that a span of output touches, uncut. */
  wholeSegmentsIn({ start, end }: Span): readonly Segment[] {
    return this.segments.slice(this.indexAt(start), this.indexAt(Math.max(start, end - 1)) + 1);
  }

  marksIn(span: Span): Mark[] {
    return marksOfSegments(this.wholeSegmentsIn(span));
  }

  originOf(span: Span): Origin {
    const segments = this.segmentsIn(span);
    const first = segments[0];
    const last = segments.at(-1);
    if (!first || !last) return { location: this.source, site: this.source, calls: [], marks: [], verbatim: false };
    const site = segments.length === 1 ? siteOf(first) : cover(edgeOf(first), edgeOf(last));
    const from = first.piece.location;
    const to = last.piece.location;
    const together =
      from && to && first.piece.call === last.piece.call && from.file === to.file && from.start <= to.start;
    const location = together && (first.piece.call || first === last) ? cover(from, to) : site;
    return {
      location,
      site,
      calls: location === site && first !== last ? [] : callChain(first.piece.call),
      marks: marksOfSegments(segments),
      verbatim: segments.every(
        ({ piece }, index) =>
          piece.verbatim && (index === 0 || continues(segments[index - 1]?.piece.location, piece.location)),
      ),
    };
  }

  /** The spans of output that a stretch of source wrote, directly or through macros. A loop gives several. */
  outputOf(source: Location): Span[] {
    const spans: Span[] = [];
    const meets = (other: Location): boolean =>
      other.file === source.file && (overlaps(other, source) || encloses(other, source));
    for (const { start, end, piece, site } of this.segments) {
      const { location } = piece;
      let span: Span;
      if (location && piece.verbatim && meets(location)) {
        const shift = start - location.start;
        span = { start: Math.max(start, source.start + shift), end: Math.min(end, source.end + shift) };
      } else if ([location ?? site, site, ...callChain(piece.call).map((call) => call.location)].some(meets)) {
        span = { start, end };
      } else continue;
      const previous = spans.at(-1);
      if (previous?.end === span.start) spans[spans.length - 1] = { start: previous.start, end: span.end };
      else spans.push(span);
    }
    return spans;
  }

  /** The map after a span of the output is replaced by another map's output, or by text that no template wrote. */
  splice({ start, end }: Span, inserted: SourceMap | string): SourceMap {
    const middle =
      typeof inserted === 'string'
        ? [{ piece: { text: inserted, location: undefined, verbatim: false, call: undefined, marks: NO_MARKS } }]
        : inserted.segments;
    const site = { file: this.source.file, start: this.source.start, end: this.source.start };
    const parts = [
      ...this.segmentsIn({ start: 0, end: start }),
      ...middle.map(({ piece }) => ({ piece, site })),
      ...this.segmentsIn({ start: end, end: Infinity }),
    ].filter(({ piece }) => piece.text);
    return new SourceMap(
      this.source,
      parts.map((part) => part.piece),
      parts.map((part) => part.site),
    );
  }

  private indexAt(offset: number): number {
    let low = 0;
    let high = this.segments.length - 1;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.segments[middle]?.end ?? Infinity) <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

const marksOfSegments = (segments: readonly Segment[]): Mark[] => [
  ...new Set(segments.flatMap(({ piece }) => piece.marks)),
];

const continues = (a: Location | undefined, b: Location | undefined): boolean =>
  a !== undefined && a.file === b?.file && a.end === b.start;

const cover = (a: Location, b: Location): Location =>
  a.file === b.file ? { file: a.file, start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) } : a;

function siteOf({ piece, site }: Segment): Location {
  if (piece.location?.file === site.file) return piece.location;
  return callChain(piece.call).find(({ location }) => location.file === site.file)?.location ?? site;
}

/** Where a longer span begins or ends: in template text exactly, and otherwise at the whole tag. */
function edgeOf({ piece: { location, text }, site }: Segment): Location {
  const inTemplateText = location?.file === site.file && text !== '' && !site.file.text.startsWith('{{', site.start);
  return inTemplateText && encloses(site, location) ? location : site;
}
