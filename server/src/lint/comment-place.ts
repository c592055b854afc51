// Where a comment of ours can stand without changing what a file means.
import { sqlOfScript } from '../semantic/sql';
import type { TextEdit } from '../base/edit';
import { lineAt } from '../base/lines';
import type { Location, SourceFile, Span } from '../base/source-file';
import type { Syntax } from '../dialects/dialect';
import { parseTemplate } from '../jinja/syntax/parse';
import { isYaml } from '../project/paths';
import { scriptAt } from '../project/scripts';
import type { Workspace } from '../project/workspace';
import { parseYaml } from '../project/yaml/parse';
import { entriesOf, itemsOf, type Yaml } from '../project/yaml/tree';
import { quotedOver } from '../semantic/sql-text';
import { topOf } from './tool-markers';

/** An item of a list that is written with `|` or `>` has its dash on the line above. */
const dashBefore = ({ file, start }: Yaml): number =>
  start - (/-[ \t]+[|>][-+\d]*\s*$/.exec(file.text.slice(Math.max(0, start - 200), start))?.[0].length ?? 0);

/** Each from its key or dash. */
function scalarsIn(yaml: Yaml | undefined, start = yaml?.start ?? 0): Span[] {
  if (yaml?.kind === 'scalar') return [{ start: Math.min(start, yaml.start), end: yaml.end - 1 }];
  return [
    ...itemsOf(yaml).flatMap((item) => scalarsIn(item, dashBefore(item))),
    ...[...entriesOf(yaml).values()].flatMap(({ key, value }) => scalarsIn(value, key.start)),
  ];
}

/** The line at an offset, with the lines that a Jinja tag or a YAML value joins to it. */
export function logicalLineAt(file: SourceFile, offset: number): Span {
  const unbreakable = isYaml(file.path) ? scalarsIn(parseYaml(file).root) : parseTemplate(file).tags;
  let { start, end } = lineAt(file.text, offset);
  for (const span of unbreakable.toReversed()) {
    if (span.start < start && start < span.end) start = lineAt(file.text, span.start).start;
  }
  for (const span of unbreakable) if (span.start < end && end < span.end) end = lineAt(file.text, span.end).end;
  return { start, end };
}

/** Defined for a script whose text reaches the engine as it is written, whatever braces it holds. */
function plainSyntaxOf(workspace: Workspace, file: SourceFile): Syntax | undefined {
  const script = scriptAt(workspace, file.path);
  const sql = script && sqlOfScript(script);
  return sql?.sql === file.text ? sql.dialect.syntax : undefined;
}

const indentAt = (text: string, lineStart: number): string => /^[ \t]*/.exec(text.slice(lineStart))?.[0] ?? '';

/** White-space control takes the comment's own line out again, so the template prints just what it did, even in a string. */
function jinjaLine(text: string, lineStart: number, words: string): string {
  const indent = indentAt(text, lineStart);
  const nextTagTrims = /^\s*\{[{%#]-/.test(text.slice(lineStart));
  return `${indent}{#${nextTagTrims ? '-' : ''} ${words} -#}\n`;
}

function isInRawBlock(file: SourceFile, offset: number): boolean {
  const previous = parseTemplate(file).tags.findLast(({ end }) => end <= offset);
  return previous !== undefined && /^\{%[-+]?\s*raw\b/.test(file.text.slice(previous.start, previous.end));
}

/** A comment that fills a line of its own, to be inserted at the start of another. */
export function commentLine(workspace: Workspace, file: SourceFile, lineStart: number, words: string): string {
  const { path, text } = file;
  if (isYaml(path)) return `${indentAt(text, lineStart)}# ${words}\n`;
  const isSql = plainSyntaxOf(workspace, file) !== undefined;
  return isSql ? `${indentAt(text, lineStart)}-- ${words}\n` : jinjaLine(text, lineStart, words);
}

export function commentAtTop(workspace: Workspace, file: SourceFile, words: string): TextEdit {
  const top = topOf(file.text);
  return { start: top, end: top, text: commentLine(workspace, file, top, words) };
}

/** A comment that speaks of the line of a location: above that line or, where the line starts inside a string, on it. */
export function commentFor(workspace: Workspace, { file, start }: Location, words: string): TextEdit {
  const syntax = plainSyntaxOf(workspace, file);
  const lineStart = (syntax ? lineAt(file.text, start) : logicalLineAt(file, start)).start;
  if (!syntax && !isYaml(file.path) && isInRawBlock(file, lineStart)) {
    const code = lineStart + indentAt(file.text, lineStart).length;
    return { start: code, end: code, text: `{% endraw %}{# ${words} #}{% raw %}` };
  }
  const quoted = syntax && quotedOver(file.text, syntax, lineStart, start);
  if (!quoted) return { start: lineStart, end: lineStart, text: commentLine(workspace, file, lineStart, words) };
  const at = Math.min(quoted.end, start);
  return { start: at, end: at, text: ` /* ${words} */ ` };
}
