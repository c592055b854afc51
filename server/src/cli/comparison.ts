import type { Baseline } from '../project/workspace';
import { isInCi, pullRequestTarget } from './ci';
import { UsageError } from './usage-error';

/** How far a check could compare the files with their past. */
export interface Comparison {
  /** Of the baseline, where there is one. */
  readonly label: string | undefined;
  /** Sentences for the user, which end in what to do if anything is amiss. */
  readonly summary: string;
  /** False where edits went unchecked that the user did not ask to leave out. */
  readonly isComplete: boolean;
  /** Nobody reads the log of a job that passes, so in CI unchecked edits fail it. */
  readonly fails: boolean;
  readonly editedPaths: () => readonly string[];
}

/** For `--only-new`. Before the first commit, everything is new. */
export function requireBaseline(baseline: Baseline): void {
  if (baseline.kind === 'none' && baseline.cause !== 'no commit') {
    throw new UsageError(`--only-new needs a baseline. ${baseline.reason}`);
  }
}

export function comparisonOf(baseline: Baseline, options: { baseline: boolean; format: string }): Comparison {
  const isUnattended = isInCi() || options.format === 'github';
  if (baseline.kind !== 'none') {
    const { label, blindSpot, changedPaths: editedPaths } = baseline;
    if (blindSpot === undefined)
      return { label, editedPaths, summary: `Edits were compared with ${label}.`, isComplete: true, fails: false };
    const onGitHub = process.env.GITHUB_ACTIONS ? ' With actions/checkout, set fetch-depth: 0.' : '';
    const otherwise = 'Or name the baseline with --base, which is HEAD on the default branch.';
    const summary = `Committed edits were not checked. ${blindSpot}${onGitHub} ${otherwise}`;
    return { label, editedPaths, summary, isComplete: false, fails: isUnattended };
  }

  const nothing = { label: undefined, editedPaths: () => [] };
  if (!options.baseline) return { ...nothing, summary: 'Edits were not checked.', isComplete: true, fails: false };
  const summary = `Edits were not checked. ${baseline.reason}`;
  if (baseline.cause === 'no commit') return { ...nothing, summary, isComplete: true, fails: false };
  // Files that are in no repository need have no past, but those of a pull request do.
  const hasEdits = baseline.cause === 'git failed' || pullRequestTarget() !== undefined;
  if (!hasEdits || !isUnattended) return { ...nothing, summary, isComplete: false, fails: false };
  const remedy = baseline.cause === undefined ? ' Check the files out with git.' : '';
  return { ...nothing, summary: `${summary}${remedy} Or pass --no-baseline.`, isComplete: false, fails: true };
}
