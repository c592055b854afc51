import type { Node } from '../project/handles';
import { nodesInFile } from '../project/nodes';
import { fileAt, type Workspace } from '../project/workspace';
import { snippetNamed, type Snippet } from './catalog';
import { expand } from './expand';
import { newFileFor, type NewFile } from './new-file';
import { placeOf, type Place } from './place';
import { choiceOfNode, isSelectable, type KnownSource } from './sources';

/** Where the user is typing. */
export interface Cursor {
  readonly place: Place;
  /** The file's text. */
  readonly text: string;
  /** The model that the file defines, if it is one that other files can name. */
  readonly model: Node | undefined;
}

/** What a snippet writes: text at the cursor, a new file, or both. */
export interface Insertion {
  readonly snippet: Snippet;
  /** With its fields marked. */
  readonly text: string | undefined;
  readonly newFile: NewFile | undefined;
}

/** Undefined in a file that takes no snippet. */
export function cursorIn(workspace: Workspace, path: string): Cursor | undefined {
  const place = placeOf(workspace, path);
  const model = place?.file === 'model' ? nodesInFile(workspace, path).find(isSelectable) : undefined;
  return place && { place, text: fileAt(workspace, path).text, model };
}

/** Under a YAML key that the file has already, a second one would hide the first. */
function textAt({ place, text }: Cursor, snippet: Snippet, known: KnownSource | undefined): string | undefined {
  const expanded = expand(snippet, { place, known });
  if (expanded === undefined || place.file !== 'yaml') return expanded;
  const [topKey = '', ...entry] = expanded.split('\n');
  return new RegExp(`^${topKey}`, 'm').test(text) ? entry.map((line) => line.slice(2)).join('\n') : expanded;
}

function ownInsertion(cursor: Cursor, snippet: Snippet, source: KnownSource | undefined): Insertion | undefined {
  const { place, model } = cursor;
  const known = model && snippet.aboutModel ? choiceOfNode(model).read() : source;
  const text = textAt(cursor, snippet, known);
  const newFile = model && newFileFor(snippet, { place, known }, model);
  return text !== undefined || newFile ? { snippet, text, newFile } : undefined;
}

/** The snippet's own form for the place or, in dbt, that of the snippet that does the same there. */
export function insertionOf(cursor: Cursor, snippet: Snippet, source: KnownSource | undefined): Insertion | undefined {
  const equivalents = cursor.place.dbt ? (snippet.inDbt ?? []).flatMap((name) => snippetNamed(name) ?? []) : [];
  for (const candidate of [snippet, ...equivalents]) {
    const insertion = ownInsertion(cursor, candidate, source);
    if (insertion) return insertion;
  }
  return undefined;
}
