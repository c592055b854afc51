import { startOfLine } from '../../base/lines';
import { idiomsOf } from '../../dialects/idioms/of-dialect';
import { codeBlock, md, paragraphs } from '../markdown';
import type { Completion, CursorFeature } from '../results';
import { allSnippets, PREFIX, type Snippet } from './catalog';
import { textAt, type Cursor } from './insertion';
import { placeOf } from './place';
import { nearbySource, sourceChoices } from './sources';
import { withExamples, withTabStops } from './tab-stops';

/** A prefix that is alone on its line so far, and perhaps a colon and the name of a source. */
const TYPED = /^[ \t]*(?<word>[\w-]*)(?::(?<source>[\w.]*))?$/;

/** Each needs its columns worked out. Typing more of the name reaches the others. */
const MOST_SOURCES = 20;

/** Nothing but comments since the file began or the last statement ended. */
function startsStatement(before: string): boolean {
  const line = before.split('\n').findLast((each) => !/^\s*(--.*\s*)?$/.test(each));
  return line === undefined || /;\s*(--.*\s*)?$/.test(line);
}

function completionOf(snippet: Snippet, cursor: Cursor, label: string, span: Completion['span']): Completion[] {
  const text = textAt(cursor, snippet);
  if (text === undefined) return [];
  const { file, dialect } = cursor.place;
  const assumes = file === 'script' && idiomsOf(dialect).assumes;
  const documentation = paragraphs(
    snippet.when,
    md`**Cost:** ${snippet.cost}`,
    assumes && md`Written for ${dialect.title}: ${assumes}.`,
    codeBlock(withExamples(text).trimEnd(), file === 'yaml' ? 'yaml' : 'sql'),
  );
  return [{ label, kind: 'snippet', span, insert: withTabStops(text), detail: snippet.title, documentation }];
}

export const snippetCompletions: CursorFeature<Completion[]> = (workspace, path, offset) => {
  const text = workspace.files.get(path)?.text ?? '';
  const lineStart = startOfLine(text, offset);
  const line = text.slice(lineStart, offset);
  const { word, source } = TYPED.exec(line)?.groups ?? {};
  if (word === undefined) return [];

  const typed = word.toLowerCase();
  const hasPrefix = typed !== '' && (PREFIX.startsWith(typed) || typed.startsWith(PREFIX));
  if (!hasPrefix && !startsStatement(text.slice(0, lineStart))) return [];
  const snippets = hasPrefix ? allSnippets() : allSnippets().filter(({ name }) => name.startsWith(typed));
  const place = snippets.length > 0 ? placeOf(workspace, path) : undefined;
  if (!place) return [];
  const span = { start: offset - line.trimStart().length, end: offset };

  if (source === undefined) {
    const cursor = { place, text, known: nearbySource(workspace, path, offset)?.read() };
    return snippets.flatMap((snippet) => completionOf(snippet, cursor, snippet.prefix, span));
  }
  const snippet = snippets.find(({ name, prefix }) => typed === prefix || typed === name);
  if (!snippet) return [];
  return sourceChoices(workspace, path)
    .filter(({ name }) => name.toLowerCase().includes(source.toLowerCase()))
    .sort((a, b) => a.name.length - b.name.length)
    .slice(0, MOST_SOURCES)
    .flatMap(({ name, read }) =>
      completionOf(snippet, { place, text, known: read() }, `${snippet.prefix}:${name}`, span),
    );
};
