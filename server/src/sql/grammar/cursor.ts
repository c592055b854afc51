import type { Span } from '../../base/source-file';
import type { Syntax } from '../../dialects/dialect';
import { MAX_NESTING, MAX_TOKENS, type SqlLimit } from '../limits';
import type { Slip } from '../slips';
import { END_OF_BATCH, tokenize, type Token, type TokenKind } from '../tokens';
import type { Opaque } from '../tree';

/** A node while it is being read. */
export type Draft<Node> = { -readonly [Key in keyof Node]: Node[Key] };

/** Shared by every empty list in a tree. */
export const NONE: readonly never[] = [];

const isOpener = (word: string): boolean => word === '(' || word === '[' || word === '{';
const isCloser = (word: string): boolean => word === ')' || word === ']' || word === '}';

/** The parser's place in the tokens. It never moves back, so parsing takes linear time. */
export class Cursor {
  token: Token;
  index = 0;
  /** Where the last token that was taken ends. */
  end: number;
  depth = 0;
  /** The depth of the lowest node in the expression that is being read. */
  deepest = 0;
  readonly slips: Slip[] = [];
  /** False while the author has yet to close a bracket, when their pairing cannot be trusted. */
  private balanced = true;
  private readonly tokens: readonly Token[];
  private readonly last: Token;
  private readonly closers: Int32Array;

  constructor(
    readonly text: string,
    readonly syntax: Syntax,
    span: Span,
    readonly opaque: Opaque[] = [],
  ) {
    const tokens = tokenize(text, syntax, span);
    if (tokens.length > MAX_TOKENS) opaque.push({ kind: 'opaque', start: span.start, end: span.end, limit: 'tokens' });
    this.tokens = tokens.length > MAX_TOKENS ? NONE : tokens;
    this.last = { kind: 'end', word: '', start: span.end, end: span.end };
    this.token = this.tokens[0] ?? this.last;
    this.end = span.start;
    this.closers = this.pairBrackets();
  }

  private pairBrackets(): Int32Array {
    const closers = new Int32Array(this.tokens.length);
    const open: number[] = [];
    const abandon = (lastIndex: number): void => {
      if (open.length > 0) this.balanced = false;
      for (const opener of open.splice(0)) closers[opener] = lastIndex;
    };
    this.tokens.forEach(({ kind, word }, index) => {
      if (kind !== 'symbol') return;
      if (isOpener(word)) open.push(index);
      else if (isCloser(word)) closers[open.pop() ?? index] = index;
      else if (word === ';' || word === END_OF_BATCH) abandon(index - 1);
    });
    abandon(this.tokens.length - 1);
    return closers;
  }

  get start(): number {
    return this.token.start;
  }

  /** The end of a node that began at `start`, even if it took no token. */
  endFrom(start: number): number {
    return Math.max(start, this.end);
  }

  peek(ahead = 1): Token {
    return this.tokens[this.index + ahead] ?? this.last;
  }

  /** How far ahead the token after another lies, or after the whole group if that one opens a group. */
  pastGroup(ahead = 0): number {
    const closer = isOpener(this.peek(ahead).word) ? this.closers[this.index + ahead] : undefined;
    return closer === undefined ? ahead + 1 : closer + 1 - this.index;
  }

  at(word: string, next?: string): boolean {
    return this.token.word === word && (next === undefined || this.peek().word === next);
  }

  atAny(words: ReadonlySet<string>): boolean {
    return words.has(this.token.word);
  }

  atKind(kind: TokenKind): boolean {
    return this.token.kind === kind;
  }

  /** No space lies between this token and the last. */
  get glued(): boolean {
    return this.token.start === this.end;
  }

  get startsLine(): boolean {
    return this.text.slice(this.end, this.start).includes('\n');
  }

  /** At the end of the statement, or of the brackets around it. */
  atBoundary(): boolean {
    const { kind, word } = this.token;
    return kind === 'symbol'
      ? word === ';' || word === END_OF_BATCH || isCloser(word)
      : kind === 'end' || kind === 'directive';
  }

  advance(count = 1): Token {
    const taken = this.peek(count - 1);
    if (taken !== this.last) this.end = taken.end;
    this.index = Math.min(this.index + count, this.tokens.length);
    this.token = this.peek(0);
    return taken;
  }

  take(word: string): boolean {
    if (this.token.word !== word) return false;
    this.advance();
    return true;
  }

  /** Takes all of these words in a row, or none. */
  takeAll(...words: string[]): boolean {
    if (!words.every((word, ahead) => this.peek(ahead).word === word)) return false;
    this.advance(words.length);
    return true;
  }

  takeAny(words: ReadonlySet<string>): string | undefined {
    return words.has(this.token.word) ? this.advance().word : undefined;
  }

  expect(word: string): void {
    if (!this.take(word)) this.missing();
  }

  textOf({ start, end }: Span): string {
    return this.text.slice(start, end);
  }

  /** Passes one token, or a whole group if the token opens one. */
  skip(): void {
    this.advance(this.pastGroup());
  }

  skipGroup(): void {
    if (this.at('(')) this.skip();
  }

  skipUntil(stop: (cursor: Cursor) => boolean): void {
    while (!this.atBoundary() && !stop(this)) this.skip();
  }

  /** Gives up on what has been taken since `start`. */
  opaqueFrom(start: number, limit?: SqlLimit): Opaque {
    const piece: Opaque = { kind: 'opaque', start, end: this.endFrom(start), limit };
    this.opaque.push(piece);
    return piece;
  }

  noteSlip(kind: Slip['kind'], { start, end }: Span): void {
    this.slips.push({ kind, start, end });
  }

  /** Takes the white space here into the nodes that are being read, since the author is about to type in it. */
  takeGap(): void {
    this.end = this.start;
  }

  missing(): Opaque {
    const start = this.end;
    this.takeGap();
    return this.opaqueFrom(start);
  }

  /** Gives up on this token and those after it, up to a place where reading can go on. */
  opaqueUntil(stop: (cursor: Cursor) => boolean): Opaque {
    if (this.atBoundary()) return this.missing();
    const { start } = this;
    this.skip();
    this.skipUntil(stop);
    return this.opaqueFrom(start);
  }

  /** Takes the bracket that closes the current group, and gives up on anything before it. */
  close(): Opaque | undefined {
    const rest = this.atBoundary() || !this.balanced ? undefined : this.opaqueUntil(() => false);
    if (!isCloser(this.token.word)) return this.missing();
    this.advance();
    return rest;
  }

  /** Gives up on the rest of the current group. */
  tooDeep(): Opaque {
    const { start } = this;
    this.skipUntil(() => false);
    return this.opaqueFrom(start, 'nesting');
  }

  /** Reads something one level further down, or gives up on it past the nesting limit. */
  nested<Node>(read: (cursor: Cursor) => Node): Node | Opaque {
    if (this.depth >= MAX_NESTING) return this.tooDeep();
    this.deepest = Math.max(this.deepest, ++this.depth);
    const node = read(this);
    this.depth--;
    return node;
  }
}
