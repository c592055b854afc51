// A rehearsal's failure as a finding, so that config, ignore comments and reports treat it like any other.
import type { Workspace } from '../project/workspace';
import { failuresOf, type Rehearsal } from '../rehearsal/result';
import { admit, type Finding } from './findings';
import { failedRehearsal } from './rules/failed-rehearsal';

/** Its first failure that the user has not silenced. Later ones mostly have the same cause. */
export function findingOf(rehearsal: Rehearsal, workspace: Workspace): Finding | undefined {
  for (const { story } of failuresOf(rehearsal)) {
    if (!story) continue;
    const { when, summary, cause } = story;
    const message = `${rehearsal.name} fails when ${when}. ${summary} ${cause.message}`;
    const finding = admit(workspace, failedRehearsal, { location: cause.location, message });
    if (finding) return finding;
  }
  return undefined;
}
