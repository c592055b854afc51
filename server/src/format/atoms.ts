// Cuts a file into the pieces that formatting moves. It only ever changes the white space between them.
import { firstIndexWhere } from '../base/bisect';
import type { Span } from '../base/source-file';
import type { Syntax } from '../dialects/dialect';
import { skipSpace, skipSpaceBack } from '../jinja/white-space';
import { MARKER_LINE } from '../lint/tool-markers';
import { blockCommentEnd, lineEnd, matchEnd, startsLine } from '../sql/lexemes';
import { END_OF_BATCH, tokenize, type Token } from '../sql/tokens';
import type { Island } from './islands';

export interface Atom extends Span {
  /**
   * A `name` is any token that is not one bare word, symbol or string, and an `output` holds Jinja that prints.
   * An `aside` is a comment or a tag that prints nothing. A `line` is read by its lines, as psql's `\set` and rows of data are.
   */
  readonly kind: 'word' | 'symbol' | 'string' | 'name' | 'output' | 'aside' | 'line';
  readonly role?: Island['role'];
}

/** The text that a SQL tokenizer would see, at the same offsets: Jinja as a word or as blanks. */
export function masked(text: string, islands: readonly Island[]): string {
  let result = '';
  for (const { start, end, prints } of islands) {
    // The line breaks that `{%-` and `-%}` remove cannot end a comment.
    const from = text[start + 2] === '-' ? skipSpaceBack(text, result.length, start) : start;
    const to = text[end - 3] === '-' ? skipSpace(text, end) : end;
    result += text.slice(result.length, from);
    result += ' '.repeat(start - result.length) + (prints ? 'x' : ' ').repeat(end - start) + ' '.repeat(to - end);
  }
  return result + text.slice(result.length);
}

export const isOperatorCharacter = (character = ''): boolean => /[-+*/<>=~!@#%^&|?]/.test(character);

export const isStagePath = (text: string): boolean => text.startsWith('@') && text.includes('/');

/** No engine has an operator that is one of these and a minus. */
const COMPARISON_WITH_NEGATIVE = /(?:=|<=|>=|<>)-(?=[\w.( ])/y;
/** The brackets after `PATTERN` in `MATCH_RECOGNIZE`, which hold a regular expression, up to three deep. */
const ROW_PATTERN = /\((?:[^()'"]|\((?:[^()'"]|\([^()'"]*\))*\))*\)/y;
const MARKER_HERE = new RegExp(MARKER_LINE, 'my');
const DISABLED = /\/\* *sql-formatter-disable *\*\/[^]*?(?:\/\* *sql-formatter-enable *\*\/|$)/y;

class AtomReader {
  readonly atoms: Atom[] = [];
  private readonly sql: string;
  private at = 0;

  constructor(
    private readonly text: string,
    private readonly islands: readonly Island[],
    private readonly syntax: Syntax,
  ) {
    this.sql = masked(text, islands);
    let previous: Token | undefined;
    for (const token of tokenize(this.sql, syntax)) {
      this.readGap(token.start);
      if (token.end > this.at) {
        const endOfLine = this.endOfLineAtom(token);
        if (endOfLine === undefined) this.readToken(token, previous);
        else this.add('line', token.start, endOfLine);
      }
      previous = token;
    }
    this.readGap(text.length);
  }

  private add(kind: Atom['kind'], start: number, end: number, role?: Atom['role']): void {
    const from = Math.max(start, this.at);
    this.at = Math.max(skipSpaceBack(this.text, from, end), from + 1, this.islandAfter(end - 1, end)?.end ?? 0);
    this.atoms.push({ kind, start: from, end: this.at, role });
  }

  /** The first island that reaches past `start`, if it begins before `end`. */
  private islandAfter(start: number, end: number): Island | undefined {
    const island = this.islands[firstIndexWhere(this.islands, (each) => each.end > start)];
    return island && island.start < end ? island : undefined;
  }

  private readGap(end: number): void {
    const { sql, text } = this;
    for (let start; (start = skipSpace(text, this.at)) < end;) {
      const island = this.islandAfter(start, start + 1);
      DISABLED.lastIndex = start;
      if (island) this.add('aside', start, island.end, island.role);
      else if (DISABLED.test(sql)) this.add('line', start, DISABLED.lastIndex);
      else if (matchEnd(MARKER_HERE, sql, start) > start) this.add('line', start, lineEnd(sql, start));
      else if (sql.startsWith('/*', start))
        this.add('aside', start, blockCommentEnd(sql, start, this.syntax.nestedComments === true));
      else if (/^(?:--|#|\/\/)/.test(sql.slice(start, start + 2))) this.add('aside', start, lineEnd(sql, start));
      else this.add('line', start, end);
    }
  }

  /** Where the text ends that a token starts, if that text is read by its lines. */
  private endOfLineAtom({ kind, word, start, end }: Token): number | undefined {
    const { sql } = this;
    const runsBatch = word === '/' && startsLine(sql, start) && skipSpace(sql, end) >= lineEnd(sql, end);
    return kind === 'directive' || word === END_OF_BATCH || runsBatch || start < this.at ? end : undefined;
  }

  private readToken(token: Token, previous: Token | undefined): void {
    const { kind, word, start, end } = token;
    const patternEnd = previous?.word === 'pattern' ? matchEnd(ROW_PATTERN, this.sql, start) : start;
    if (patternEnd > start) {
      this.add('name', start, patternEnd);
      return;
    }
    const last = this.atoms.at(-1);
    const prints = kind !== 'string' && this.islandAfter(start, end)?.prints;
    const touched = last?.end === start && last.kind !== 'aside' && last.kind !== 'line' ? last : undefined;
    if (touched && (continuesPath(touched, previous?.word, word, kind) || this.continuesStage(touched, token))) {
      this.extend(touched, prints || touched.kind === 'output' ? 'output' : 'name', end);
    } else if (touched && this.continuesOperator(touched, token)) {
      const isName = touched.kind === 'symbol' && kind !== 'symbol';
      this.extend(touched, prints ? 'output' : isName ? 'name' : touched.kind, end);
    } else if (prints) this.add('output', start, end);
    else this.add(kind === 'word' || kind === 'symbol' || kind === 'string' ? kind : 'name', start, end);
  }

  private extend(last: Atom, kind: Atom['kind'], end: number): void {
    this.atoms.pop();
    this.at = last.start;
    this.add(kind, last.start, end);
  }

  /** Where the lexer knows only `<<` and `=`, an engine may know `<<=`, so such characters are never parted. */
  private continuesOperator(last: Atom, { kind, start }: Token): boolean {
    const { sql, syntax } = this;
    if (!isOperatorCharacter(sql[start - 1]) || !isOperatorCharacter(sql[start])) return false;
    if (kind === 'parameter') return syntax.userOperators === true;
    return matchEnd(COMPARISON_WITH_NEGATIVE, sql, last.start) !== start + 1;
  }

  /** The name of a file in a stage may hold a comma. */
  private continuesStage(last: Atom, { word, end }: Token): boolean {
    const { sql } = this;
    if (!isStagePath(sql.slice(last.start, last.end))) return false;
    return word === ',' ? skipSpace(sql, end) === end : !['(', ')', ';'].includes(word);
  }
}

/** `a.end` and `payload:from` are one name, so that no part of them is taken for a keyword. */
function continuesPath(last: Atom, previousWord: string | undefined, word: string, kind: Token['kind']): boolean {
  if (word === '.' || word === ':') return last.kind !== 'symbol' && last.kind !== 'string';
  return (previousWord === '.' || previousWord === ':') && (kind !== 'symbol' || word === '*');
}

export const atomsOf = (text: string, islands: readonly Island[], syntax: Syntax): readonly Atom[] =>
  new AtomReader(text, islands, syntax).atoms;
