// The text of a script that is not SQL: a client's own commands, and rows of data.
import { wordSet } from '../base/word-set';
import { lineEnd, matchEnd } from './lexemes';

/** DuckDB's `.mode` and `#` notes, SQL*Plus's `@file`, a shell escape, a notebook's `%run`, and sqlcmd's commands. */
const MARKED_COMMAND =
  /\.[a-z]|#[ \t!]|!|@@?(?:[\w./]+\.sql\b|[^\s=,][^\r\n=,]*(?![^\r\n]))|%(?!s\b)%?[a-z]|:(?:setvar|r|connect|on error|out|error)\s/iy;
/** Any text may follow these, quotes and semicolons too. */
const FREE_TEXT_COMMAND = /(?:delimiter|prompt|rem)(?![\w$#.])(?![ \t]*:=)/iy;
/** These words may also name a variable or a column, but then a semicolon or an operator follows. */
const WORD_COMMAND =
  /(?:start|source|host|tee|pager|pause|remark|ttitle|btitle|col|var|conn|clear|show(?=[ \t]+err))[ \t]+(?![\s:=(<>!+*|]|(?:transaction|as|is|in|not|like|between|and|or)\b)[^\r\n;]+(?![^\r\n])/iy;

/** Whether a line that stands where a statement could begin is a command for the client. */
export const isClientCommand = (text: string, start: number): boolean =>
  [MARKED_COMMAND, FREE_TEXT_COMMAND, WORD_COMMAND].some((pattern) => matchEnd(pattern, text, start) > start);

const SQLCMD_COMMAND = /!!|:(?:setvar|r|connect|on error|out|error|exit|quit|reset)\b/iy;

/** sqlcmd reads its commands at the start of any line, also in the middle of a batch. */
export const isSqlcmdCommand = (text: string, start: number): boolean => matchEnd(SQLCMD_COMMAND, text, start) > start;

const LINE_STATEMENT =
  /(?:spool|whenever|define|undefine|connect|column|variable|use)\s|set[ \t]+\w+[ \t]+\w|exec(?:ute)?[ \t]+[\w.]+\(/iy;

/** The parser reads these, but they need no semicolon, so a client's command may stand on the next line. */
export const endsWithItsLine = (text: string, start: number): boolean => matchEnd(LINE_STATEMENT, text, start) > start;

const COPY_COMMAND = /^\\copy\b.*\bfrom\s+stdin\b/i;
const END_OF_COPY_ROWS = /\n\\\.(?=\r?\n|$)/g;

/** ClickHouse's client ends rows at an empty line, and JSON at a semicolon. Over HTTP they go on, so a statement must follow. */
const END_OF_FORMAT_ROWS =
  /(?:\r?\n(?=\r?\n)|(?<=[}\]]);(?=\r?\n))(?=(?:\s{0,200}--.*\r?\n){0,50}\s{0,200}(?:select|with|insert|alter|create|drop|truncate|optimize|exchange|rename|delete|set|system|use)\s)/gi;
const NO_FORMAT_ROWS = /[ \t]*;|\s*$/y;

const OTHER_ROW_SOURCES = wordSet('select values set exec execute infile directory');
const BEFORE_NAME = wordSet('into table . as');
const NOT_FORMATS = wordSet('values select with from in is not like between and or asc desc');

function find(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
}

/** psql reads rows up to a line of `\.`. Without one, it reads to the end of the file. */
function copyRowsEnd(text: string, start: number): number | undefined {
  const mark = find(END_OF_COPY_ROWS, text, start);
  return mark ? mark.index + mark[0].length : undefined;
}

/** Where the rows after a client's command end. Undefined unless it is psql's `\copy … from stdin`. */
export function rowsEndAfterCommand(text: string, start: number): number | undefined {
  const end = lineEnd(text, start);
  return COPY_COMMAND.test(text.slice(start, end)) ? (copyRowsEnd(text, end) ?? text.length) : undefined;
}

/** Follows the tokens of one `COPY` or `INSERT`, to find the rows that the script holds for it. */
export interface RowFinder {
  /** Takes a token's `word` and end. Gives where the rows end, if they start there. */
  next(word: string, end: number, endsStatement: boolean): number | undefined;
}

class CopyRowFinder implements RowFinder {
  private previous = '';
  private input: 'stdin' | 'local stdin' | undefined;

  constructor(private readonly text: string) {}

  next(word: string, end: number, endsStatement: boolean): number | undefined {
    if (word === 'stdin' && this.previous === 'from') this.input = 'stdin';
    if (word === 'stdin' && this.previous === 'local') this.input = 'local stdin';
    this.previous = word;
    if (!endsStatement || !this.input) return undefined;
    // Vertica's LOCAL STDIN is mostly piped in, and the script goes on.
    return copyRowsEnd(this.text, end) ?? (this.input === 'stdin' ? this.text.length : undefined);
  }
}

/** For ClickHouse's `INSERT INTO t FORMAT CSV`, also with `SELECT … FROM input(…)` before the format. */
class FormatRowFinder implements RowFinder {
  private previous = '';
  private depth = 0;
  private takesRows = true;
  private atFormatName = false;

  constructor(private readonly text: string) {}

  next(word: string, end: number): number | undefined {
    const { text, previous } = this;
    if (this.atFormatName && /^\w*$/.test(word) && !NOT_FORMATS.has(word)) {
      this.atFormatName = false;
      if (find(NO_FORMAT_ROWS, text, end)) return undefined;
      return find(END_OF_FORMAT_ROWS, text, end)?.index ?? text.length;
    }
    if (word === '(' && previous === 'input') this.takesRows = true;
    else if (this.depth === 0 && OTHER_ROW_SOURCES.has(word)) this.takesRows = false;
    if (word === '(') this.depth++;
    if (word === ')') this.depth--;
    this.atFormatName = word === 'format' && this.takesRows && this.depth === 0 && !BEFORE_NAME.has(previous);
    this.previous = word;
    return undefined;
  }
}

/** By the first word of a statement. */
export function rowFinderFor(verb: string, text: string): RowFinder | undefined {
  if (verb === 'copy') return new CopyRowFinder(text);
  return verb === 'insert' ? new FormatRowFinder(text) : undefined;
}
