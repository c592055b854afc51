// The list behind Insert Refresh Pattern.
import { FAMILIES } from '../analysis/patterns/pattern';
import { fileName } from '../project/paths';
import type { Workspace } from '../project/workspace';
import { uriOf } from '../base/uri';
import { allSnippets, snippetNamed, type Snippet } from './catalog';
import { cursorIn, insertionOf, type Cursor, type Insertion } from './insertion';
import { newFileKindOf } from './new-file';
import type { Place } from './place';
import { choiceOfNode, nearbySource, sourceChoices, typedSource, type KnownSource } from './sources';
import { withExamples, withTabStops } from './tab-stops';

/** All text is plain, but for the two in snippet syntax. */
export interface SnippetChoice {
  /** The snippet that was asked for. */
  readonly name: string;
  /** The job to be done. Entries of one group are adjacent. */
  readonly group: string;
  readonly title: string;
  /** The prefix that completes to it or what is inserted instead, and the file that it creates. */
  readonly description: string;
  /** When to choose it, and what it costs. */
  readonly detail: string;
  /** Other words that it is found by. */
  readonly keywords: string;
  /** What goes at the cursor, in snippet syntax. Empty where only a file is created. */
  readonly insert: string;
  /** A file to create, in snippet syntax. It has tab stops only where `insert` is empty. */
  readonly newFile?: { readonly uri: string; readonly insert: string } | undefined;
  /** A line for the top of the open file. */
  readonly hook?: string | undefined;
}

/** What the snippet writes, or else the nearest of those that it names, and that they name in turn. */
function nearestInsertion(wanted: Snippet, cursor: Cursor, known?: KnownSource): Insertion | undefined {
  const candidates = new Set([wanted]);
  for (const snippet of candidates) {
    const insertion = insertionOf(cursor, snippet, known);
    if (insertion) return insertion;
    for (const other of (snippet.instead ?? []).map(snippetNamed)) if (other) candidates.add(other);
  }
  return undefined;
}

function whyNot(snippet: Snippet, { file, dialect }: Place): string {
  if (file === 'model' || snippet.forms.some(({ files }) => files.includes(file))) return `Not on ${dialect.title}`;
  return file === 'script' ? 'Only in dbt' : 'Not in this kind of dbt file';
}

function howInserted(wanted: Snippet, snippet: Snippet, place: Place): string {
  if (snippet === wanted) return snippet.prefix;
  if (place.dbt && wanted.inDbt?.includes(snippet.name)) return `In dbt: ${snippet.title}`;
  return `${whyNot(wanted, place)}. Inserts instead: ${snippet.title}`;
}

function choiceOf(wanted: Snippet, { snippet, text, newFile }: Insertion, place: Place): SnippetChoice {
  const { family } = wanted.pattern;
  const created = newFile && `. Creates ${fileName(newFile.path)}${newFile.hook ? ' and a post-hook' : ''}`;
  return {
    name: wanted.name,
    group: FAMILIES[family],
    title: wanted.title,
    description: howInserted(wanted, snippet, place) + (created ?? ''),
    detail: `${snippet.when} Cost: ${snippet.cost}`,
    keywords: [wanted.prefix, family, wanted.aka ?? ''].join(' '),
    insert: withTabStops(text ?? ''),
    newFile: newFile && {
      uri: uriOf(newFile.path),
      insert: withTabStops(text === undefined ? newFile.text : withExamples(newFile.text)),
    },
    hook: newFile?.hook,
  };
}

/** `source` is one of `sourceNamesFor`, perhaps with the columns of its key after colons. An empty one asks for example names. */
export function snippetChoices(workspace: Workspace, path: string, offset: number, source?: string): SnippetChoice[] {
  const cursor = cursorIn(workspace, path);
  if (!cursor) return [];
  const { place, model } = cursor;
  const sources = [...sourceChoices(workspace, path), ...(model ? [choiceOfNode(model)] : [])];
  const known =
    source === undefined
      ? nearbySource(workspace, path, offset)?.read()
      : typedSource(workspace, path, source, sources);
  return allSnippets()
    .filter(({ pattern }) => pattern.family !== 'dbt' || place.dbt)
    .flatMap((wanted) => {
      const insertion = nearestInsertion(wanted, cursor, known);
      return insertion ? choiceOf(wanted, insertion, place) : [];
    });
}

/** The tables that a pattern can be filled in from. A new snapshot is most likely of the open model, so that is first. */
export function sourceNamesFor(workspace: Workspace, path: string, pattern: string | undefined): string[] {
  const names = sourceChoices(workspace, path).map(({ name }) => name);
  const cursor = cursorIn(workspace, path);
  const wanted = snippetNamed(pattern ?? '');
  const snippet = cursor && wanted && nearestInsertion(wanted, cursor)?.snippet;
  if (!cursor?.model || !snippet) return names;
  const kind = newFileKindOf(snippet);
  if (snippet.aboutModel || kind === 'yaml') return [];
  return kind === 'snapshot' && cursor.text.trim() !== '' ? [cursor.model.name, ...names] : names;
}
