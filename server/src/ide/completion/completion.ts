import type { Completion, CursorFeature } from '../results';
import { MOST_LISTED, shortlist } from '../shortlist';
import { snippetCompletions } from '../snippets/completion';
import { argumentCandidates } from './arguments';
import { callableCandidates } from './callables';
import { typingAt } from './typing';

export interface Completions {
  readonly items: readonly Completion[];
  /** False where more typing may bring up others. */
  readonly complete: boolean;
}

export const completionsAt: CursorFeature<Completions> = (workspace, path, offset) => {
  const typing = typingAt(workspace, path, offset);
  if (!typing) return { items: snippetCompletions(workspace, path, offset), complete: true };
  const { span, inString, namespace } = typing;
  const candidates =
    argumentCandidates(typing, path) ?? (inString ? [] : callableCandidates(typing.package, namespace));
  const typed = workspace.files.get(path)?.text.slice(span.start, offset) ?? '';
  const complete = candidates.length <= MOST_LISTED;
  const listed = complete ? candidates : shortlist(candidates, ({ label }) => label, typed);
  return { items: listed.map((each) => ({ ...each, span })), complete };
};
