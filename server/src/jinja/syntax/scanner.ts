import type { Span } from '../../base/source-file';
import { skipSpace, skipSpaceBack } from '../white-space';
import { Cursor } from './cursor';
import { parseTuple } from './expressions';
import { parseHeader, type Header } from './headers';
import { readTag } from './tokens';
import type { SyntaxProblem, Tag } from './tree';

export type Part = Span & { readonly header: Header | { readonly kind: 'text' } };

/** Past this many, the rest is taken as text: it is not a template, and recovery would cost ever more. */
const MOST_ERRORS = 100;

const TEXT = { kind: 'text' } as const;
const OPENER = /\{[{%#][-+]?/g;
const RAW = /\s*raw\s*-?%\}/y;
const END_RAW = /\{%[-+]?\s*endraw\s*[-+]?%\}/g;
const END_TAG = /\{%[-+]?\s*end(\w+)/g;

/** Cuts a template into text and parsed tags, and applies white-space control. */
export class Scanner {
  readonly tags: Tag[] = [];
  readonly errors: SyntaxProblem[] = [];
  private offset = 0;
  private closedWords: Set<string | undefined> | undefined;
  /** Jinja drops one line break at the very end. */
  private readonly end: number;

  constructor(private readonly text: string) {
    this.end = text.length - (text.endsWith('\r\n') ? 2 : /[\r\n]/.test(text.slice(-1)) ? 1 : 0);
  }

  /** `depth` is the number of blocks that are open. */
  next(depth: number): Part | undefined {
    while (this.offset < this.end) {
      const start = this.offset;
      const opener = this.errors.length < MOST_ERRORS ? this.find(OPENER, start) : null;
      let part: Part | undefined;
      if (opener?.index !== start) {
        this.offset = opener?.index ?? this.end;
        part = this.textBefore(start, opener);
      } else if (opener[0][1] === '#') this.skipComment(start, start + opener[0].length);
      else if (opener[0][1] === '%' && this.find(RAW, start + opener[0].length)) part = this.readRaw(start);
      else part = this.readTag(start, opener[0], depth);
      if (part) return part;
    }
    return undefined;
  }

  private find(pattern: RegExp, from: number): RegExpExecArray | null {
    pattern.lastIndex = from;
    return pattern.exec(this.text);
  }

  private textBefore(start: number, tag: RegExpExecArray | null): Part | undefined {
    const end = tag?.[0][2] === '-' ? skipSpaceBack(this.text, start, tag.index) : (tag?.index ?? this.end);
    return start < end ? { header: TEXT, start, end } : undefined;
  }

  private pass(kind: Tag['kind'], start: number, end: number, closed: boolean): void {
    this.tags.push({ kind, start, end, closed });
    const trims = closed && end - start > 4 && this.text[end - 3] === '-' && this.text.slice(start, end) !== '{#-#}';
    this.offset = trims ? skipSpace(this.text, end) : end;
  }

  private skipComment(start: number, inside: number): void {
    const closer = this.text.indexOf('#}', inside);
    if (closer < 0) this.errors.push({ message: 'This comment has no closing #}.', start, end: inside });
    this.pass('comment', start, closer < 0 ? this.text.length : closer + 2, closer >= 0);
  }

  private readRaw(start: number): Part | undefined {
    const end = RAW.lastIndex;
    this.pass('statement', start, end, true);
    const closer = this.find(END_RAW, this.offset);
    const part = this.textBefore(this.offset, closer);
    if (closer) this.pass('statement', closer.index, closer.index + closer[0].length, true);
    else {
      this.errors.push({ message: 'This raw block has no {% endraw %}.', start, end });
      this.offset = this.end;
    }
    return part;
  }

  private readTag(start: number, opener: string, depth: number): Part {
    const strict = this.parseTag(start, opener, depth, false);
    const { header, last, problem } = strict.problem ? this.parseTag(start, opener, depth, true) : strict;
    if (strict.problem)
      this.errors.push(strict.last.text && !this.hasOpenQuote(problem) ? strict.problem : (problem ?? strict.problem));
    this.pass(opener[1] === '{' ? 'output' : 'statement', start, last.end, last.text !== '');
    return { header, start, end: last.end };
  }

  /** A missing quote makes the strict reading take later text for a string, and blame the wrong place. */
  private hasOpenQuote(problem: SyntaxProblem | undefined): boolean {
    return problem !== undefined && /^['"][^\n]*[^'"]$|^['"]$/.test(this.text.slice(problem.start, problem.end));
  }

  private parseTag(start: number, opener: string, depth: number, halfTyped: boolean) {
    const inside = start + opener.length;
    const tag = readTag(this.text, inside, halfTyped);
    const cursor = new Cursor(tag, inside, depth);
    const isOutput = opener[1] === '{';
    const header: Header = isOutput
      ? { kind: 'output', value: parseTuple(cursor) }
      : parseHeader(cursor, (word) => this.isClosedLater(word));
    if (!isOutput && header.kind !== 'set' && header.kind !== 'do') cursor.take(':');
    const closer = isOutput ? '}}' : '%}';
    if (!cursor.atEnd()) cursor.expected(`'${closer}'`);
    if (!tag.last.text.endsWith(closer)) cursor.report(`This tag has no closing ${closer}.`, { start, end: inside });
    return { header, last: tag.last, problem: cursor.problem };
  }

  private isClosedLater(word: string): boolean {
    END_TAG.lastIndex = 0;
    return (this.closedWords ??= new Set(Array.from(this.text.matchAll(END_TAG), (match) => match[1]))).has(word);
  }
}
