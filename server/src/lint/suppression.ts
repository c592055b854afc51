import type { TextEdit } from '../base/edit';
import { positionAt } from '../base/line-index';
import { once } from '../base/query';
import type { Location, SourceFile, Span } from '../base/source-file';

/** One rule named in a `refresh-lens-ignore` comment. The span is the name's. */
export interface Suppression extends Span {
  readonly rule: string;
  /** The line that it silences, from 0. */
  readonly line: number | 'whole file';
}

const DIRECTIVE = /(?:--|\/\*|\{#-?|#)[ \t]*refresh-lens-ignore(-file)?[ \t]+(\w[\w-]*(?:[ \t]*,[ \t]*\w[\w-]*)*)/dgi;
const LINE_OF_CODE = /^[ \t]*(?!--|#|\{#.*#\}\s*$|\/\*.*\*\/\s*$)\S/gm;

const startOfLine = (text: string, offset: number): number => text.slice(0, offset).lastIndexOf('\n') + 1;

/** A comment beside code speaks of that line. One that stands alone speaks of the next line of code. */
function silencedLine(file: SourceFile, comment: number): number {
  LINE_OF_CODE.lastIndex = startOfLine(file.text, comment);
  return positionAt(file, LINE_OF_CODE.exec(file.text)?.index ?? comment).line;
}

export const suppressionsIn = once((file: SourceFile): readonly Suppression[] =>
  [...file.text.matchAll(DIRECTIVE)].flatMap((directive) => {
    const [, wholeFile, names = ''] = directive;
    const line = wholeFile ? 'whole file' : silencedLine(file, directive.index);
    const namesStart = directive.indices?.[2]?.[0] ?? 0;
    return [...names.matchAll(/[\w-]+/g)].map(({ 0: name, index }) => ({
      rule: name.toLowerCase(),
      line,
      start: namesStart + index,
      end: namesStart + index + name.length,
    }));
  }),
);

export const isSuppressed = (rule: string, { file, start }: Location): boolean =>
  suppressionsIn(file).some(
    (each) => each.rule === rule && (each.line === 'whole file' || each.line === positionAt(file, start).line),
  );

/** The comment that silences a rule at a place, or in the whole of its file. */
export function suppressionEdit(rule: string, { file, start }: Location, scope: 'line' | 'file'): TextEdit {
  const at = scope === 'file' ? 0 : startOfLine(file.text, start);
  const indent = /^[ \t]*/.exec(file.text.slice(at))?.[0] ?? '';
  const directive = `refresh-lens-ignore${scope === 'file' ? '-file' : ''} ${rule}`;
  return { start: at, end: at, text: `${indent}${commented(file, directive)}\n` };
}

/** In a template, a SQL comment could swallow the code that white-space control joins to it. */
function commented({ path, text }: SourceFile, words: string): string {
  if (/\.ya?ml$/i.test(path)) return `# ${words}`;
  return /\{[{%]/.test(text) ? `{# ${words} #}` : `-- ${words}`;
}
