import { startOfLine } from '../../base/lines';
import { idiomsOf } from '../../dialects/idioms/of-dialect';
import { fileName, isYaml } from '../../project/paths';
import { codeBlock, md, paragraphs } from '../markdown';
import type { Completion, CursorFeature } from '../results';
import { allSnippets, PREFIX, type Snippet } from '../../snippets/catalog';
import { cursorIn, insertionOf, type Cursor, type Insertion } from '../../snippets/insertion';
import { nearbySource, sourceChoices, typedSource, type KnownSource, type SourceChoice } from '../../snippets/sources';
import { withExamples, withTabStops } from '../../snippets/tab-stops';

/** A prefix that is alone on its line so far, and perhaps the name of a source and the columns of its key, each after a colon. */
const TYPED = /^[ \t]*(?<word>[\w-]*)(?::(?<source>[\w.]*(?::\w*)*))?$/;

/** Each needs its columns worked out. Typing more of the name reaches the others. */
const MOST_SOURCES = 20;

/** Nothing but comments since the file began or the last statement ended. */
function startsStatement(before: string): boolean {
  const line = before.split('\n').findLast((each) => !/^\s*(--.*\s*)?$/.test(each));
  return line === undefined || /;\s*(--.*\s*)?$/.test(line);
}

function completionOf({ snippet, text, newFile }: Insertion, { place }: Cursor) {
  const assumes = place.file === 'script' && idiomsOf(place.dialect).assumes;
  const isYamlText = place.file === 'yaml' || isYaml(newFile?.path ?? '');
  const documentation = paragraphs(
    snippet.when,
    md`**Cost:** ${snippet.cost}`,
    assumes && md`Written for ${place.dialect.title}: ${assumes}.`,
    newFile && md`Creates ${fileName(newFile.path)}.`,
    codeBlock(withExamples(text ?? newFile?.text ?? '').trimEnd(), isYamlText ? 'yaml' : 'sql'),
  );
  return {
    kind: 'snippet',
    insert: newFile ? '' : withTabStops(text ?? ''),
    detail: snippet.title,
    documentation,
  } as const;
}

/** Completes `orders:shop_id:ord` by each column that fits. Where the table's are not known, it stands as it is typed. */
function withNextKeyColumn(typed: string, choices: readonly SourceChoice[]): string[] {
  const [table, ...key] = typed.split(':');
  const begun = key.pop()?.toLowerCase() ?? '';
  const columns = choices.find(({ name }) => name === table)?.read().columns ?? [];
  const fitting = columns.filter((name) => name.toLowerCase().includes(begun) && !key.includes(name));
  return fitting.length === 0 ? [typed] : fitting.slice(0, MOST_SOURCES).map((name) => [table, ...key, name].join(':'));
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
  const cursor = snippets.length > 0 ? cursorIn(workspace, path) : undefined;
  if (!cursor) return [];
  const span = { start: offset - line.trimStart().length, end: offset };

  function offer(snippet: Snippet, known: KnownSource | undefined, sourceName?: string): Completion[] {
    const insertion = cursor && insertionOf(cursor, snippet, known);
    // Text that stands in for the snippet's own has its own prefix, and would be listed twice.
    if (!insertion || (insertion.snippet !== snippet && !insertion.newFile)) return [];
    const label = sourceName === undefined ? snippet.prefix : `${snippet.prefix}:${sourceName}`;
    const pattern = insertion.newFile && { name: snippet.name, source: sourceName };
    return [{ label, span, pattern, ...completionOf(insertion, cursor) }];
  }

  if (source === undefined) {
    const known = nearbySource(workspace, path, offset)?.read();
    return snippets.flatMap((snippet) => offer(snippet, known));
  }
  const snippet = snippets.find(({ name, prefix }) => typed === prefix || typed === name);
  if (!snippet || (cursor.model && snippet.aboutModel)) return [];
  const choices = sourceChoices(workspace, path);
  if (source.includes(':')) {
    return withNextKeyColumn(source, choices).flatMap((each) => {
      const known = typedSource(workspace, path, each, choices);
      return known ? offer(snippet, known, each) : [];
    });
  }
  return choices
    .filter(({ name }) => name.toLowerCase().includes(source.toLowerCase()))
    .sort((a, b) => a.name.length - b.name.length)
    .slice(0, MOST_SOURCES)
    .flatMap(({ name, read }) => offer(snippet, read(), name));
};
