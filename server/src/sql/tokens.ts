import type { Span } from '../base/source-file';
import { PLACEHOLDER_OPEN } from '../base/unknown';
import type { Syntax } from '../dialects/dialect';
import {
  endsWithItsLine,
  isClientCommand,
  isSqlcmdCommand,
  rowFinderFor,
  rowsEndAfterCommand,
  type RowFinder,
} from './client-text';
import {
  endOfNext,
  isDigit,
  gapEnd,
  isWordCharacter,
  lineEnd,
  matchEnd,
  quotedEnd,
  startsLine,
  substitutionEnd,
  wordEnd,
} from './lexemes';
import { MAX_TOKENS } from './limits';

/** A `directive` is text that is not SQL: a client's command, such as psql's `\set`, or rows of data. */
export type TokenKind =
  'word' | 'quoted-name' | 'string' | 'number' | 'symbol' | 'parameter' | 'placeholder' | 'directive' | 'end';

export interface Token extends Span {
  readonly kind: TokenKind;
  /** A word in lower case, or a symbol. Empty for other kinds, so that quoted text never passes for a keyword. */
  readonly word: string;
}

/** The `word` of `GO`, of SQL*Plus's `/` and of a MySQL client's own delimiter. */
export const END_OF_BATCH = ';;';

/** The tokens of a text or of a span in it, without comments. It stops at the first one past the limit. */
export function tokenize(text: string, syntax: Syntax, span: Span = { start: 0, end: text.length }): Token[] {
  return new Tokenizer(text.slice(0, span.end), syntax, span.start).run();
}

const NUMBER = /0x[\da-f]*(?!\w)|(?:\d+(?:_\d{3})*(?:\.(?!\.)\d*)?|\.\d+)(?:e[+-]?\d+)?(?:(?:bd|[lsydf])(?!\w))?/iy;
const DIGITS = /\d+/y;
const OPERATOR =
  /<=>|<->|->>|#>>|!~~?\*?|~~?\*?|::|:=|=>|->|<>|<=|>=|[!^=+-]=|\|\||\|>|&&|<<|>>|@>|<@|#>|\?[|&](?!\|)|\*\*|\/\/|\.\.|@@|@\?|[^]/y;
const PREFIXED_PARAMETER = /%\(\w+\)s|%s(?!\w)|:(?:'\w+'|"\w+"|\w+)|&&?[a-z_]\w*(?:\.(?=\.))?/iy;
const VARIABLE = /@@?[\p{L}\w#$]+/uy;
const STAGE = /@(?:[~%][\w.$]*|[\p{L}\w#$.]+(?=\/))(?:\/(?:\{\{[^{}]*\}\}|«[^«»]*»|[^\s,;()'"])*)?/uy;
const REST_OF_URL = /:\/\/[^\s;'")]*/y;
const DOLLAR_QUOTE = /\$(?:[\p{L}_][\p{L}\w]*)?\$/uy;
const STRING_PREFIX = /^(?:[nexbrq]|rb|br|nq|_utf8\w*)$/;
const AFTER_GO = /[ \t]*\d*[ \t;]*(?:--.*)?$/my;
const BACKSLASH_COMMAND = /\\[a-z!.]/iy;
const AFTER_SLASH =
  /^(?:select|with|insert|update|delete|merge|create|alter|drop|truncate|begin|declare|commit|grant|comment|exec|execute|call|set|show|exit)$/;
const GLUED_KEYWORD =
  /(?:select|distinct|from|where|and|or|on|by|as|when|then|else|end|join|union|group|order)(?!\w)/iy;
const Q_QUOTE_CLOSERS = new Map([
  ['[', ']'],
  ['(', ')'],
  ['{', '}'],
  ['<', '>'],
]);

class Tokenizer {
  private readonly tokens: Token[] = [];
  private readonly loneSlashes: number[] = [];
  private isBetweenStatements = true;
  /** Where the line ends of the last statement that needs no semicolon. */
  private lineStatementEnd = -1;
  private followsLineStatement = false;
  private rowFinder: RowFinder | undefined;
  /** Set by the MySQL client's `DELIMITER`. */
  private delimiter: string | undefined;

  constructor(
    private readonly text: string,
    private readonly syntax: Syntax,
    private at: number,
  ) {}

  run(): Token[] {
    const { text, syntax } = this;
    for (this.at = gapEnd(text, this.at, syntax); this.at < text.length; this.at = gapEnd(text, this.at, syntax)) {
      const token = this.clientCommand() ?? this.next(text.charCodeAt(this.at));
      if (this.tokens.push(token) > MAX_TOKENS) break;
      this.at = token.end;
      const rowsEnd = this.followStatement(token);
      if (rowsEnd === undefined || rowsEnd === this.at) continue;
      this.tokens.push(this.token('directive', rowsEnd));
      this.at = rowsEnd;
      this.isBetweenStatements = true;
      this.rowFinder = undefined;
    }
    this.markSlashes();
    return this.tokens;
  }

  /** Gives where rows of data end, if they follow the token. */
  private followStatement({ kind, word, start, end }: Token): number | undefined {
    const { text } = this;
    const endsStatement = kind === 'directive' || word === ';' || word === END_OF_BATCH;
    if (kind === 'word' && this.mayStartStatement(start)) {
      if (endsWithItsLine(text, start) && startsLine(text, start)) this.lineStatementEnd = lineEnd(text, start);
      this.rowFinder = rowFinderFor(word, text);
    } else if ((word === 'insert' || word === 'copy') && startsLine(text, start)) {
      // What stands before the verb may be a placeholder, or a statement with no semicolon.
      this.rowFinder = rowFinderFor(word, text);
    }
    const rowsEnd = this.rowFinder?.next(word, end, endsStatement);
    this.isBetweenStatements = endsStatement || this.loneSlashes.at(-1) === this.tokens.length - 1;
    this.followsLineStatement = end <= this.lineStatementEnd;
    if (endsStatement) this.rowFinder = undefined;
    return rowsEnd ?? (kind === 'directive' ? rowsEndAfterCommand(text, start) : undefined);
  }

  private mayStartStatement(start: number): boolean {
    return this.isBetweenStatements || (this.followsLineStatement && start > this.lineStatementEnd);
  }

  private clientCommand(): Token | undefined {
    const { text, at } = this;
    if (!this.mayStartStatement(at) || !startsLine(text, at) || !isClientCommand(text, at)) return undefined;
    const end = lineEnd(text, at);
    const delimiter = /^delimiter\b(.*)/i.exec(text.slice(at, end))?.[1]?.trim();
    if (delimiter !== undefined) this.delimiter = delimiter === ';' ? undefined : delimiter;
    return this.token('directive', end);
  }

  private next(unit: number): Token {
    if (isDigit(unit)) return this.number();
    if (isWordCharacter(unit)) return this.word(this.at);
    if (this.delimiter && this.text.startsWith(this.delimiter, this.at))
      return this.token('symbol', this.at + this.delimiter.length, END_OF_BATCH);
    return this.punctuation(this.text.charAt(this.at));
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

  private token(kind: TokenKind, end: number, word = ''): Token {
    return { kind, word, start: this.at, end };
  }

  /** Whether a value ends right here, which makes `.5` a field and `:a` a path. */
  private touchesValue(): boolean {
    const last = this.tokens.at(-1);
    return last?.end === this.at && (last.kind !== 'symbol' || last.word === ')' || last.word === ']');
  }

  private number(): Token {
    const end = matchEnd(this.text[this.at - 1] === '.' ? DIGITS : NUMBER, this.text, this.at);
    if (wordEnd(this.text, end) > end) return this.word(end);
    return this.token('number', end);
  }

  private word(from: number): Token {
    const { text } = this;
    let end = wordEnd(text, from);
    let word = text.slice(this.at, end).toLowerCase();
    // White-space control often glues a keyword to a placeholder.
    if (from === this.at && word.includes(PLACEHOLDER_OPEN) && matchEnd(GLUED_KEYWORD, text, from) > from) {
      end = GLUED_KEYWORD.lastIndex;
      word = word.slice(0, end - from);
    }
    const next = text[end];
    if (next === ':' && text.startsWith('://', end)) return this.token('parameter', matchEnd(REST_OF_URL, text, end));
    if ((next === "'" || (next === '"' && !this.syntax.nameQuotes.includes('"'))) && STRING_PREFIX.test(word)) {
      return this.string(end, word);
    }
    if (word === 'go' && startsLine(text, this.at) && this.endsLine(end)) {
      return this.token('symbol', lineEnd(text, end), END_OF_BATCH);
    }
    return this.token('word', end, word);
  }

  private endsLine(from: number): boolean {
    AFTER_GO.lastIndex = from;
    return AFTER_GO.test(this.text);
  }

  private string(quoteAt: number, prefix: string): Token {
    const { text, syntax } = this;
    const quote = text.charAt(quoteAt);
    if (prefix.endsWith('q')) {
      const opener = text.charAt(quoteAt + 1);
      return this.token('string', endOfNext((Q_QUOTE_CLOSERS.get(opener) ?? opener) + quote, text, quoteAt + 2));
    }
    if (syntax.tripleQuotes && text.startsWith(quote.repeat(3), quoteAt)) {
      return this.token('string', endOfNext(quote.repeat(3), text, quoteAt + 3));
    }
    // A raw string may end in a backslash in Spark, but not in BigQuery.
    const isRaw = prefix === 'r' && !syntax.tripleQuotes;
    const hasEscapes = prefix === 'e' || (syntax.backslashEscapes === true && !isRaw);
    return this.token('string', quotedEnd(text, quoteAt, quote.charCodeAt(0), hasEscapes));
  }

  private punctuation(character: string): Token {
    const { text, syntax, at } = this;
    const next = text[at + 1];
    switch (character) {
      case ',':
      case ';':
      case '(':
      case ')':
      case ']':
        return this.token('symbol', at + 1, character);
      case '.':
        if (isDigit(text.charCodeAt(at + 1)) && !this.touchesValue()) return this.number();
        return next === '.' ? this.symbol() : this.token('symbol', at + 1, character);
      case "'":
        return this.string(at, '');
      case '"':
      case '`':
      case '[':
        if (syntax.nameQuotes.includes(character)) {
          return this.token(
            'quoted-name',
            quotedEnd(text, at, (character === '[' ? ']' : character).charCodeAt(0), false),
          );
        }
        return character === '"' ? this.string(at, '') : this.symbol();
      case '/':
        if (startsLine(text, at) && this.endsLine(at + 1)) this.loneSlashes.push(this.tokens.length);
        return this.symbol();
      case '#':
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

  private symbol(): Token {
    const end = matchEnd(OPERATOR, this.text, this.at);
    return this.token('symbol', end, this.text.slice(this.at, end));
  }

  private dollar(): Token {
    const { text, at } = this;
    const tagEnd = matchEnd(DOLLAR_QUOTE, text, at);
    if (tagEnd > at) return this.token('string', endOfNext(text.slice(at, tagEnd), text, tagEnd));
    if (isWordCharacter(text.charCodeAt(at + 1))) return this.token('parameter', wordEnd(text, at + 1));
    return this.substitution();
  }

  private substitution(): Token {
    const { text, at } = this;
    const end = substitutionEnd(text, at);
    if (end === at) return this.symbol();
    if (wordEnd(text, end) > end && matchEnd(GLUED_KEYWORD, text, end) === end) return this.word(end);
    return this.token(text.startsWith(PLACEHOLDER_OPEN, at) ? 'placeholder' : 'parameter', end);
  }

  private prefixed(character: string): Token {
    const { text, syntax, at } = this;
    const isCommand =
      character === '\\'
        ? matchEnd(BACKSLASH_COMMAND, text, at) > at
        : syntax.transactSql && startsLine(text, at) && isSqlcmdCommand(text, at);
    if (isCommand) return this.token('directive', lineEnd(text, at));
    let end = at;
    if (character === '@') end = Math.max(matchEnd(VARIABLE, text, at), syntax.stages ? matchEnd(STAGE, text, at) : at);
    else if (!this.touchesValue()) end = matchEnd(PREFIXED_PARAMETER, text, at);
    if (end > at) return this.token('parameter', end);
    return this.symbol();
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
