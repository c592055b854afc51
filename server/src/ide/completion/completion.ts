import type { Span } from '../../base/source-file';
import { isYaml } from '../../project/paths';
import { fileAt, type Workspace } from '../../project/workspace';
import { sqlCompletionsAt } from '../columns/completion';
import { propertiesCompletionsAt } from '../columns/properties-completion';
import type { Completion } from '../results';
import { MOST_LISTED, shortlist } from '../shortlist';
import { snippetCompletions } from '../snippets/completion';
import { argumentCandidates, type Candidate } from './arguments';
import { callableCandidates } from './callables';
import { typingAt, type Typing } from './typing';

interface Completions {
  readonly items: readonly Completion[];
  /** False where more typing may bring up others. */
  readonly complete: boolean;
}

const inJinja = (typing: Typing, path: string): readonly Candidate[] =>
  argumentCandidates(typing, path) ??
  (typing.inString || typing.namesTag ? [] : callableCandidates(typing.package, typing.namespace));

function listed<Item extends Candidate>(candidates: readonly Item[], typed: string): readonly Item[] {
  return candidates.length <= MOST_LISTED ? candidates : shortlist(candidates, ({ label }) => label, typed);
}

/** `byQuote` says that a typed quote asked, and not the user: it may as well have closed a string, or be SQL's. */
export function completionsAt(workspace: Workspace, path: string, offset: number, byQuote = false): Completions {
  const typedIn = ({ start }: Span): string => fileAt(workspace, path).text.slice(start, offset);
  const typing = typingAt(workspace, path, offset);
  if (byQuote && !typing?.inString) return { items: [], complete: true };
  if (typing) {
    const { span } = typing;
    const candidates = inJinja(typing, path);
    const items = listed(candidates, typedIn(span)).map((each) => ({ ...each, span }));
    return { items, complete: candidates.length <= MOST_LISTED };
  }
  const names = (isYaml(path) ? propertiesCompletionsAt : sqlCompletionsAt)(workspace, path, offset);
  const snippets = snippetCompletions(workspace, path, offset);
  return {
    items: [...listed(names, names[0] ? typedIn(names[0].span) : ''), ...snippets],
    // What follows a snippet's prefix may name the table to fill it in from.
    complete: names.length <= MOST_LISTED && snippets.length === 0,
  };
}
