import { firstIndexWhere } from '../base/bisect';
import type { Span } from '../base/source-file';

/** The text that some spans cover, which may come in any order and overlap. */
export class SpanSet {
  /** In order, with overlapping ones joined. */
  readonly spans: readonly Span[];

  constructor(spans: readonly Span[]) {
    const joined: { start: number; end: number }[] = [];
    for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
      const last = joined.at(-1);
      if (last && start < last.end) last.end = Math.max(last.end, end);
      else joined.push({ start, end });
    }
    this.spans = joined;
  }

  /** The first span that shares text with this one. */
  overlapping({ start, end }: Span): Span | undefined {
    const span = this.spans[firstIndexWhere(this.spans, (each) => each.end > start)];
    return span && span.start < end ? span : undefined;
  }

  holding(offset: number): Span | undefined {
    return this.overlapping({ start: offset, end: offset + 1 });
  }

  /** Also where the two only meet at an edge. */
  touches({ start, end }: Span): boolean {
    return this.overlapping({ start: start - 1, end: end + 1 }) !== undefined;
  }
}
