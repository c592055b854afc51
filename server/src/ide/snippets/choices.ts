// The list behind Insert Refresh Pattern.
import { FAMILIES } from '../../analysis/patterns/pattern';
import type { Workspace } from '../../project/workspace';
import { allSnippets, snippetNamed, type Snippet } from './catalog';
import { textAt, type Cursor } from './insertion';
import { placeOf, type Place } from './place';
import { nearbySource, sourceChoices } from './sources';
import { withTabStops } from './tab-stops';

/** All text is plain. */
export interface SnippetChoice {
  /** The job to be done. Entries of one group are adjacent. */
  readonly group: string;
  readonly title: string;
  /** The prefix that completes to it or, where the engine cannot do the pattern, what is inserted instead. */
  readonly description: string;
  /** When to choose it, and what it costs. */
  readonly detail: string;
  /** In snippet syntax. */
  readonly insert: string;
}

/** The snippet itself, or else the nearest of those that it names, and that they name in turn. */
function nearestWithForm(wanted: Snippet, cursor: Cursor): { snippet: Snippet; text: string } | undefined {
  const candidates = new Set([wanted]);
  for (const snippet of candidates) {
    const text = textAt(cursor, snippet);
    if (text !== undefined) return { snippet, text };
    for (const other of (snippet.instead ?? []).map(snippetNamed)) if (other) candidates.add(other);
  }
  return undefined;
}

function whyNot({ forms }: Snippet, { file, dialect }: Place): string {
  if (forms.some(({ files }) => files.includes(file))) return `Not on ${dialect.title}`;
  return file === 'script' ? 'Only in dbt' : 'Not in this kind of dbt file';
}

/** `source` is the name of one of `sourceChoices`. An empty one asks for example names. */
export function snippetChoices(workspace: Workspace, path: string, offset: number, source?: string): SnippetChoice[] {
  const place = placeOf(workspace, path);
  if (!place) return [];
  const chosen =
    source === undefined
      ? nearbySource(workspace, path, offset)
      : sourceChoices(workspace, path).find(({ name }) => name === source);
  const cursor = { place, text: workspace.files.get(path)?.text ?? '', known: chosen?.read() };
  return allSnippets().flatMap((wanted) => {
    const found = nearestWithForm(wanted, cursor);
    if (!found || (wanted.pattern.family === 'dbt' && !place.dbt)) return [];
    const { snippet, text } = found;
    return {
      group: FAMILIES[wanted.pattern.family],
      title: wanted.title,
      description: snippet === wanted ? snippet.prefix : `${whyNot(wanted, place)}. Inserts instead: ${snippet.title}`,
      detail: `${snippet.when} Cost: ${snippet.cost}`,
      insert: withTabStops(text),
    };
  });
}
