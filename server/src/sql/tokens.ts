import type { Span } from '../base/source-file';
import { PLACEHOLDER_OPEN } from '../base/unknown';
import type { Syntax } from '../dialects/dialect';
import {
  blockCommentEnd,
  endOfNext,
  isDigit,
  isSpace,
  isWordCharacter,
  lineEnd,
  matchEnd,
  quotedEnd,
  startsLine,
  substitutionEnd,
  wordEnd,
} from './lexemes';

/** A `directive` is a line for the client and not the engine, such as psql's `\set`. */
export type TokenKind =
  'word' | 'quoted-name' | 'string' | 'number' | 'symbol' | 'parameter' | 'placeholder' | 'directive' | 'end';

export interface Token extends Span {
  readonly kind: TokenKind;
  /** A word in lower case, or a symbol. Empty for other kinds, so that quoted text never passes for a keyword. */
  readonly word: string;
}

/** The `word` of `GO`, of SQL*Plus's `/` and of a MySQL client's own delimiter. */
export const END_OF_BATCH = ';;';

/** The tokens of a text or of a span in it, without comments. */
export function tokenize(text: string, syntax: Syntax, span: Span = { start: 0, end: text.length }): Token[] {
  return new Tokenizer(text.slice(0, span.end), syntax, span.start).run();
}

const NUMBER = /0x[\da-f]*(?!\w)|(?:\d+(?:_\d{3})*(?:\.(?!\.)\d*)?|\.\d+)(?:e[+-]?\d+)?(?:(?:bd|[lsydf])(?!\w))?/iy;
const DIGITS = /\d+/y;
const OPERATOR =
  /<=>|<->|->>|#>>|!~~?\*?|~~?\*?|::|:=|=>|->|<>|<=|>=|[!^=+-]=|\|\||\|>|&&|<<|>>|@>|<@|#>|\?[|&](?!\|)|\*\*|\/\/|\.\.|@@|@\?|[^]/y;
const PREFIXED_PARAMETER = /%\(\w+\)s|%s(?!\w)|:(?:'\w+'|"\w+"|\w+)|&&?[a-z_]\w*(?:\.(?=\.))?/iy;
const STAGE_OR_VARIABLE = /@(?:[~%][\w./=-]*|@?[\p{L}\w#$]+(?:[\w.]*\/[\w./=-]*)?)/uy;
const DOLLAR_QUOTE = /\$(?:[a-z_]\w*)?\$/iy;
const STRING_PREFIX = /^(?:[nexbrq]|rb|br|nq|_utf8\w*)$/;
const AFTER_GO = /[ \t]*\d*[ \t;]*(?:--.*)?$/my;
const CLIENT_LINE = /\\[a-z!.]|:(?:setvar|r|connect|on error)\s|![a-z]|@@?[\w./]+\.sql\b/iy;
const AFTER_SLASH =
  /^(?:select|with|insert|update|delete|merge|create|alter|drop|truncate|begin|declare|commit|grant|comment|exec|execute|call|set|show|exit)$/;
const GLUED_KEYWORD =
  /(?:select|distinct|from|where|and|or|on|by|as|when|then|else|end|join|union|group|order)(?!\w)/iy;
const END_OF_COPY_DATA = '\n\\.';
const Q_QUOTE_CLOSERS = new Map([
  ['[', ']'],
  ['(', ')'],
  ['{', '}'],
  ['<', '>'],
]);

class Tokenizer {
  private readonly tokens: Token[] = [];
  private readonly loneSlashes: number[] = [];
  /** After `COPY … FROM stdin`, rows follow the statement. */
  private expectsCopyData = false;
  /** Set by the MySQL client's `DELIMITER`. */
  private delimiter: string | undefined;

  constructor(
    private readonly text: string,
    private readonly syntax: Syntax,
    private at: number,
  ) {}

  run(): Token[] {
    const { text } = this;
    while (this.at < text.length) {
      const unit = text.charCodeAt(this.at);
      if (isSpace(unit)) this.at++;
      else if (this.delimiter && text.startsWith(this.delimiter, this.at))
        this.add('symbol', this.at + this.delimiter.length, END_OF_BATCH);
      else if (isDigit(unit)) this.number();
      else if (isWordCharacter(unit)) this.word(this.at);
      else this.punctuation(text.charAt(this.at));
    }
    this.markSlashes();
    return this.tokens;
  }

  /** SQL*Plus runs a statement at a `/` on a line of its own. A division may stand so too, but no statement follows it. */
  private markSlashes(): void {
    for (const index of this.loneSlashes) {
      const [slash, next] = this.tokens.slice(index, index + 2);
      const isLast =
        !next || next.kind === 'directive' || AFTER_SLASH.test(next.word) || this.tokens[index - 1]?.word === ';';
      if (slash && isLast) this.tokens[index] = { ...slash, word: END_OF_BATCH };
    }
  }

  private add(kind: TokenKind, end: number, word = ''): void {
    this.tokens.push({ kind, word, start: this.at, end });
    this.at = end;
  }

  /** Whether a value ends right here, which makes `.5` a field and `:a` a path. */
  private touchesValue(): boolean {
    const last = this.tokens.at(-1);
    return last?.end === this.at && (last.kind !== 'symbol' || last.word === ')' || last.word === ']');
  }

  private number(): void {
    const end = matchEnd(this.text[this.at - 1] === '.' ? DIGITS : NUMBER, this.text, this.at);
    if (wordEnd(this.text, end) > end) this.word(end);
    else this.add('number', end);
  }

  private word(from: number): void {
    const { text } = this;
    let end = wordEnd(text, from);
    let word = text.slice(this.at, end).toLowerCase();
    // White-space control often glues a keyword to a placeholder.
    if (from === this.at && word.includes(PLACEHOLDER_OPEN) && matchEnd(GLUED_KEYWORD, text, from) > from) {
      end = GLUED_KEYWORD.lastIndex;
      word = word.slice(0, end - from);
    }
    const next = text[end];
    if (word === 'stdin' && this.tokens.at(-1)?.word === 'from')
      this.expectsCopyData = text.includes(END_OF_COPY_DATA, end);
    if ((next === "'" || (next === '"' && !this.syntax.nameQuotes.includes('"'))) && STRING_PREFIX.test(word)) {
      this.string(end, word);
    } else if (word === 'go' && startsLine(text, this.at) && this.endsLine(end)) {
      this.add('symbol', lineEnd(text, end), END_OF_BATCH);
    } else if ((word === 'delimiter' || word === 'prompt' || word === 'rem') && this.startsStatement()) {
      const rest = text.slice(end, lineEnd(text, end)).trim();
      if (word === 'delimiter') this.delimiter = rest === ';' ? undefined : rest;
      this.add('directive', lineEnd(text, end));
    } else this.add('word', end, word);
  }

  private endsLine(from: number): boolean {
    AFTER_GO.lastIndex = from;
    return AFTER_GO.test(this.text);
  }

  private startsStatement(): boolean {
    const last = this.tokens.at(-1);
    return (
      (!last || last.kind === 'directive' || last.word === ';' || last.word === END_OF_BATCH) &&
      startsLine(this.text, this.at)
    );
  }

  private string(quoteAt: number, prefix: string): void {
    const { text, syntax } = this;
    const quote = text.charAt(quoteAt);
    if (prefix.endsWith('q')) {
      const opener = text.charAt(quoteAt + 1);
      this.add('string', endOfNext((Q_QUOTE_CLOSERS.get(opener) ?? opener) + quote, text, quoteAt + 2));
    } else if (syntax.tripleQuotes && text.startsWith(quote.repeat(3), quoteAt)) {
      this.add('string', endOfNext(quote.repeat(3), text, quoteAt + 3));
    } else {
      this.add(
        'string',
        quotedEnd(text, quoteAt, quote.charCodeAt(0), prefix === 'e' || syntax.backslashEscapes === true),
      );
    }
  }

  private punctuation(character: string): void {
    const { text, syntax, at } = this;
    const next = text[at + 1];
    switch (character) {
      case ',':
      case '(':
      case ')':
      case ']':
        return this.add('symbol', at + 1, character);
      case ';':
        this.add('symbol', at + 1, character);
        if (this.expectsCopyData) this.at = endOfNext(END_OF_COPY_DATA, text, at);
        this.expectsCopyData = false;
        return;
      case '.':
        if (isDigit(text.charCodeAt(at + 1)) && !this.touchesValue()) return this.number();
        return next === '.' ? this.symbol() : this.add('symbol', at + 1, character);
      case "'":
        return this.string(at, '');
      case '"':
      case '`':
      case '[':
        if (syntax.nameQuotes.includes(character)) {
          return this.add(
            'quoted-name',
            quotedEnd(text, at, (character === '[' ? ']' : character).charCodeAt(0), false),
          );
        }
        return character === '"' ? this.string(at, '') : this.symbol();
      case '-':
        return next === '-' ? this.skipTo(lineEnd(text, at)) : this.symbol();
      case '/':
        if (next === '*') return this.skipTo(blockCommentEnd(text, at, syntax.nestedComments === true));
        if (startsLine(text, at) && this.endsLine(at + 1)) this.loneSlashes.push(this.tokens.length);
        return next === '/' && syntax.slashComments && text[at - 1] !== ':'
          ? this.skipTo(lineEnd(text, at))
          : this.symbol();
      case '#':
        if (syntax.hashComments) return this.skipTo(lineEnd(text, at));
        if (next === '#') return this.word(at + 2);
        return isWordCharacter(text.charCodeAt(at + 1)) ? this.word(at + 1) : this.symbol();
      case '$':
        return this.dollar();
      case '{':
      case PLACEHOLDER_OPEN.charAt(0):
        return this.substitution();
      case '\\':
      case '!':
      case ':':
      case '%':
      case '&':
      case '@':
        return this.prefixed(character);
      default:
        return this.symbol();
    }
  }

  private skipTo(end: number): void {
    this.at = end;
  }

  private symbol(): void {
    const end = matchEnd(OPERATOR, this.text, this.at);
    this.add('symbol', end, this.text.slice(this.at, end));
  }

  private dollar(): void {
    const { text, at } = this;
    const tagEnd = matchEnd(DOLLAR_QUOTE, text, at);
    if (tagEnd > at) this.add('string', endOfNext(text.slice(at, tagEnd), text, tagEnd));
    else if (isWordCharacter(text.charCodeAt(at + 1))) this.add('parameter', wordEnd(text, at + 1));
    else this.substitution();
  }

  private substitution(): void {
    const { text, at } = this;
    const end = substitutionEnd(text, at);
    if (end === at) this.symbol();
    else if (wordEnd(text, end) > end && matchEnd(GLUED_KEYWORD, text, end) === end) this.word(end);
    else this.add(text.startsWith(PLACEHOLDER_OPEN, at) ? 'placeholder' : 'parameter', end);
  }

  private prefixed(character: string): void {
    const { text, at } = this;
    if (matchEnd(CLIENT_LINE, text, at) > at && (character === '\\' || this.startsStatement())) {
      return this.add('directive', lineEnd(text, at));
    }
    const isOperator = character !== '@' && this.touchesValue();
    const end = isOperator ? at : matchEnd(character === '@' ? STAGE_OR_VARIABLE : PREFIXED_PARAMETER, text, at);
    if (end > at) this.add('parameter', end);
    else this.symbol();
  }
}

const STRING_OPENER = /^(?:\$\w*\$|n?q'.|\w*["'])/i;

/** The span of a string token's content, between its quotes. */
export function contentOf(text: string, { start, end }: Span, syntax: Syntax): Span {
  const written = text.slice(start, end);
  const triple = syntax.tripleQuotes ? /^\w*(?:'''|""")/.exec(written) : undefined;
  const opener = (triple ?? STRING_OPENER.exec(written))?.[0] ?? '';
  const closerLength = triple ? 3 : opener.startsWith('$') ? opener.length : /q'/i.test(opener) ? 2 : 1;
  return { start: start + opener.length, end: Math.max(start + opener.length, end - closerLength) };
}
