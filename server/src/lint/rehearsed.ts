// A rehearsal's failure as a finding, so that config, ignore comments and reports treat it like any other.
import { overlaps } from '../base/source-file';
import type { Workspace } from '../project/workspace';
import type { ScenarioName } from '../rehearsal/histories/scenario';
import { failuresOf, type Rehearsal, type ScenarioResult } from '../rehearsal/result';
import type { Subject } from '../rehearsal/subject';
import { admit, checkFile, type Finding } from './findings';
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

/** The rules that tell of the same harm as a failure, and in which scenarios. A rule with `any` spoils ordinary runs. */
export const EXPLAINING_RULES: Readonly<Record<string, readonly ScenarioName[] | 'any'>> = {
  'append-no-guard': 'any',
  'clickhouse-anti-join': 'any',
  'closed-window': 'any',
  'delete-insert-mismatch': 'any',
  'duplicate-source-keys': 'any',
  'hashdiff-extra-column': 'any',
  'invalid-strategy': 'any',
  'key-not-in-output': 'any',
  'merge-no-key': 'any',
  'microbatch-unfiltered': 'any',
  'not-in-null': ['null-value'],
  'nullable-key': ['null-value', 'rerun'],
  'overwrite-no-partition': 'any',
  'overwrite-partial-partition': 'any',
  'partial-aggregate': 'any',
  'payload-not-in-hashdiff': ['update'],
  'predicate-narrower': 'any',
  'scd2-not-closed': ['update'],
  'snapshot-volatile': 'any',
  'this-outside-incremental': 'any',
  'watermark-before-load': 'any',
  'watermark-overlap': 'any',
  'watermark-wrong-column': ['new-rows', 'lagging-input', 'late-row', 'update'],
  'window-over-increment': 'any',
};

/** For the editor, where the rules' findings stand beside it. */
export function unexplainedFindingOf(
  { owner }: Subject,
  rehearsal: Rehearsal,
  workspace: Workspace,
): Finding | undefined {
  if (rehearsal.verdict !== 'fails') return undefined;
  const serious = checkFile(workspace, owner.path).findings.filter(({ severity }) => severity !== 'info');
  const isExplained = ({ name, story }: ScenarioResult): boolean =>
    serious.some(({ rule, location }) => {
      const scenarios = EXPLAINING_RULES[rule] ?? [];
      // A script may hold many loads.
      const places = [rehearsal.location, story?.cause.location ?? rehearsal.location];
      const isOfLoad =
        'project' in owner || places.some((place) => place.file === location.file && overlaps(place, location));
      return isOfLoad && (scenarios === 'any' || scenarios.includes(name));
    });
  return findingOf({ ...rehearsal, scenarios: failuresOf(rehearsal).filter((each) => !isExplained(each)) }, workspace);
}
