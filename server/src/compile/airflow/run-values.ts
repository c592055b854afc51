// What a template prints of its run's date. The analyses and the rehearsal see each such value as a parameter.
import { SourceMap, type Piece, type Segment } from '../../base/source-map';
import type { Rendered } from '../../jinja/render';
import type { DagRun } from './dag-run';
import { tagPrinting, withTagText } from './tags';

export interface RunValue {
  /** It reads the wall clock, and so is not given by the run alone. */
  readonly readsClock: boolean;
  /** Undefined where that run's SQL differs in more than such values. */
  textIn(run: DagRun): string | undefined;
}

/** Adjacent segments, by their positions. `last` is among them. */
interface Stretch {
  readonly first: number;
  last: number;
}

export const followsTime = ({ piece }: Segment): boolean =>
  piece.marks.some(({ kind }) => kind === 'run' || kind === 'clock');

/** Anything longer may be SQL that only passed through a filter with the date. */
const VALUE = /^[\w\-/:+. ]{1,40}$/;

/** As `ds.replace('-', '/')` puts between the parts of a date. */
const SEPARATOR = /^[-/:._ T]$/;

/** The rendered text, cut into values and the text around them. */
class Cut {
  readonly segments: readonly Segment[];
  readonly stretches: readonly Stretch[];

  constructor(private readonly rendered: Rendered) {
    const { segments } = rendered.map;
    const stretches: Stretch[] = [];
    segments.forEach((segment, index) => {
      if (!followsTime(segment)) return;
      const open = stretches.at(-1);
      const between = open ? segments.slice(open.last + 1, index).map(({ piece }) => piece.text) : [];
      const isOfOneTag = open && segments[open.first]?.piece.location === segment.piece.location;
      if (isOfOneTag && between.every((text) => SEPARATOR.test(text)) && !segment.piece.text.match(/^\d{4}-/))
        open.last = index;
      else stretches.push({ first: index, last: index });
    });
    this.segments = segments;
    this.stretches = stretches.filter((stretch) => VALUE.test(this.textOf(stretch)));
  }

  textOf({ first, last }: Stretch): string {
    return this.rendered.text.slice(this.segments[first]?.start, this.segments[last]?.end);
  }

  /** The same for two runs that differ only in their values. */
  get frame(): string {
    const starts = [0, ...this.stretches.map(({ last }) => this.segments[last]?.end)];
    const ends = this.stretches.map(({ first }) => this.segments[first]?.start);
    return JSON.stringify(starts.map((start, index) => this.rendered.text.slice(start, ends[index])));
  }
}

export interface WithParameters {
  readonly map: SourceMap;
  /** By the text that stands for each in the SQL, such as `{{ ds }}`. */
  readonly values: ReadonlyMap<string, RunValue>;
  /** The text of each value in another render of the template. Undefined where that differs in more than such values. */
  readonly textsOf: (other: Rendered) => ReadonlyMap<string, string> | undefined;
}

/** Puts its tag back in the place of each value. `renderFor` renders the same template for another run. */
export function withParameters(rendered: Rendered, renderFor: (run: DagRun) => Rendered): WithParameters {
  const cut = new Cut(rendered);
  const { frame, segments } = cut;
  const stretchTextsOf = (otherRender: Rendered): string[] | undefined => {
    const other = new Cut(otherRender);
    return other.frame === frame ? other.stretches.map((stretch) => other.textOf(stretch)) : undefined;
  };
  const textsByRun = new Map<string, string[]>();
  const textsIn = (run: DagRun): string[] => {
    const key = `${run.logicalDate} ${run.start} ${run.end}`;
    const known = textsByRun.get(key);
    if (known) return known;
    const texts = stretchTextsOf(renderFor(run)) ?? [];
    textsByRun.set(key, texts);
    return texts;
  };

  const values = new Map<string, RunValue>();
  const stretchIndexes = new Map<string, number>();
  const countsByTag = new Map<string, Map<string, number>>();
  const pieces: (Piece | undefined)[] = segments.map(({ piece }) => piece);
  cut.stretches.forEach((stretch, position) => {
    const { first, last } = stretch;
    const piece = segments[first]?.piece;
    if (!piece) return;
    const text = cut.textOf(stretch);
    const tag = tagPrinting(segments, first, last);
    const inner = tag?.inner ?? piece.marks.flatMap((mark) => ('name' in mark ? mark.name : [])).join(' ');
    // In a loop or a macro, one tag prints several values.
    const counts = countsByTag.get(inner) ?? new Map<string, number>();
    const count = counts.get(text) ?? counts.size + 1;
    countsByTag.set(inner, counts.set(text, count));
    const named = count === 1 ? withTagText(piece, inner, tag) : withTagText(piece, `${inner} (${count})`);
    const readsClock = piece.marks.some(({ kind }) => kind === 'clock');
    if (!values.has(named.text)) {
      values.set(named.text, { readsClock, textIn: (run) => textsIn(run)[position] });
      stretchIndexes.set(named.text, position);
    }
    // The tag takes the place of the value's first piece, and its other pieces go.
    pieces[first] = named;
    pieces.fill(undefined, first + 1, last + 1);
  });
  const sites = segments.filter((_, index) => pieces[index]).map(({ site }) => site);
  const kept = pieces.filter((piece) => piece !== undefined);
  const textsOf: WithParameters['textsOf'] = (other) => {
    const texts = stretchTextsOf(other);
    return texts && new Map([...stretchIndexes].map(([tag, index]) => [tag, texts[index] ?? tag]));
  };
  return { map: new SourceMap(rendered.map.source, kept, sites), values, textsOf };
}
