// A .env file, as python-dotenv reads it. Node's parser and npm's differ from it on comments, escapes and `${NAME}`.
import { once } from '../base/query';
import type { SourceFile } from '../base/source-file';

interface Assignment {
  readonly name: string;
  /** With its `${NAME}` references still in it. Undefined for a name that stands alone. */
  readonly value: string | undefined;
}

const NAME = /(?:export[^\S\n]+)?(?:'([^']+)'|([^=#\s'][^=#\s]*))?[^\S\n]*/y;
const EQUALS = /=([^\S\n]*)/y;
const SINGLE_QUOTED = /'([^'\\]*(?:\\.[^'\\]*)*)'/sy;
const DOUBLE_QUOTED = /"([^"\\]*(?:\\.[^"\\]*)*)"/sy;
const END_OF_LINE = /[^\S\n]*(?:#[^\n]*)?(?:\n|$)/y;
const REST_OF_LINE = /[^\n]*/y;
const BLANKS = /\s*/y;

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

class Reader {
  private offset = 0;

  constructor(private readonly text: string) {}

  /** A line that cannot be read is passed over. */
  assignments(): Assignment[] {
    const assignments: Assignment[] = [];
    for (this.take(BLANKS); this.offset < this.text.length; this.take(BLANKS)) {
      const assignment = this.assignment();
      if (assignment) assignments.push(assignment);
      else this.take(REST_OF_LINE);
    }
    return assignments;
  }

  private assignment(): Assignment | undefined {
    const [, quotedName, plainName] = this.take(NAME) ?? [];
    const name = quotedName ?? plainName;
    if (name === undefined) return undefined;
    const equals = this.take(EQUALS);
    const value = equals && this.value(Boolean(equals[1]));
    if (equals && value === undefined) return undefined;
    return this.take(END_OF_LINE) && { name, value };
  }

  /** Undefined where a quote is never closed. */
  private value(followsBlank: boolean): string | undefined {
    const first = this.text[this.offset];
    if (first === "'") return this.take(SINGLE_QUOTED)?.[1]?.replace(/\\([\\'])/g, '$1');
    if (first === '"')
      return this.take(DOUBLE_QUOTED)?.[1]?.replace(
        /\\([\\'"abfnrtv])/g,
        (_, letter: string) => ESCAPES[letter] ?? letter,
      );
    if (first === '#' && followsBlank) return '';
    const line = this.take(REST_OF_LINE)?.[0] ?? '';
    const comment = line.search(/\s#/);
    return (comment < 0 ? line : line.slice(0, comment)).trimEnd();
  }

  private take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.offset;
    const match = pattern.exec(this.text);
    if (match) this.offset = pattern.lastIndex;
    return match ?? undefined;
  }
}

/** In the order of the file. */
export const assignmentsIn = once(({ text }: SourceFile): readonly Assignment[] =>
  new Reader(text.replace(/\r\n?/g, '\n')).assignments(),
);
