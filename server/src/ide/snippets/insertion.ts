import type { Snippet } from './catalog';
import { expand } from './expand';
import type { Place } from './place';
import type { KnownSource } from './sources';

/** Where the user is typing. */
export interface Cursor {
  readonly place: Place;
  /** The file's text. */
  readonly text: string;
  readonly known: KnownSource | undefined;
}

/** With its fields marked. Under a YAML key that the file has already, a second one would hide the first. */
export function textAt({ place, text, known }: Cursor, snippet: Snippet): string | undefined {
  const expanded = expand(snippet, place, known);
  if (expanded === undefined || place.file !== 'yaml') return expanded;
  const [topKey = '', ...entry] = expanded.split('\n');
  return new RegExp(`^${topKey}`, 'm').test(text) ? entry.map((line) => line.slice(2)).join('\n') : expanded;
}
