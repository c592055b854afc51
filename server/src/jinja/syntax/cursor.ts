import type { Span } from '../../base/source-file';
import { LIMITS } from '../limits';
import type { TagTokens, Token } from './tokens';
import type { Name, SyntaxProblem } from './tree';

/** Ends the parse of a whole template. */
export class TooDeep extends Error {
  constructor(readonly span: Span) {
    super(`Brackets, operators or blocks nest more than ${LIMITS.nesting} deep.`);
  }
}

function describe({ kind, text }: Token): string {
  if (kind === 'end') return 'the end of the tag';
  return kind === 'string' || kind === 'open-string' ? 'a string' : `'${text}'`;
}

/** A position in the tokens of one tag. It keeps the first problem, since later ones follow from it. */
export class Cursor {
  token: Token;
  /** The end of the last token taken. */
  end: number;
  problem: SyntaxProblem | undefined;
  private index = 0;

  constructor(
    private readonly tag: TagTokens,
    start: number,
    public depth: number,
  ) {
    this.token = this.peek(0);
    this.end = start;
  }

  peek(ahead: number): Token {
    return this.tag.tokens[this.index + ahead] ?? this.tag.last;
  }

  next(): Token {
    const taken = this.token;
    if (taken.kind === 'end') return taken;
    this.end = taken.end;
    this.index++;
    this.token = this.peek(0);
    return taken;
  }

  /** Whether a symbol or keyword comes next. A string's text has its quotes, so it never matches. */
  at(text: string): boolean {
    return this.token.text === text;
  }

  atEnd(): boolean {
    return this.token.kind === 'end';
  }

  take(text: string): boolean {
    if (!this.at(text)) return false;
    this.next();
    return true;
  }

  expect(text: string): boolean {
    if (this.take(text)) return true;
    this.expected(`'${text}'`);
    return false;
  }

  name(): Name {
    if (this.token.kind !== 'name') {
      this.expected('a name');
      return { kind: 'name', name: '', start: this.end, end: this.end };
    }
    const { text, start, end } = this.next();
    return { kind: 'name', name: text, start, end };
  }

  expected(what: string): void {
    this.report(`Expected ${what}, but found ${describe(this.token)}.`, this.token);
  }

  report(message: string, { start, end }: Span): void {
    this.problem ??= { message, start, end };
  }

  /** Call for each level of the tree, and restore `depth` afterwards. */
  descend(): number {
    if (++this.depth > LIMITS.nesting) throw new TooDeep(this.token);
    return this.depth;
  }
}
