// A rehearsal's failure as a finding, so that config, ignore comments and reports treat it like any other.
import { overlaps, type Location } from '../base/source-file';
import { isNode } from '../project/handles';
import type { Workspace } from '../project/workspace';
import type { ScenarioName } from '../rehearsal/histories/scenario';
import { failuresOf, type Rehearsal, type ScenarioResult } from '../rehearsal/result';
import type { Subject } from '../rehearsal/subject';
import { subjectsIn } from '../rehearsal/subjects/subjects';
import { admit, checkUpTo, type Finding } from './findings';
import { failedRehearsal } from './rules/failed-rehearsal';

/** A cause that is the load as a whole has no extent, so it takes the rest of its line. */
function visible(location: Location): Location {
  const { file, start, end } = location;
  return end > start ? location : { file, start, end: start + file.text.slice(start).search(/$/m) };
}

/** Only one is told, since later failures mostly have the same cause. */
function firstFindingAmong(
  failures: readonly ScenarioResult[],
  load: string,
  workspace: Workspace,
): Finding | undefined {
  for (const { story } of failures) {
    if (!story) continue;
    const { when, summary, cause } = story;
    const message = `${load} fails when ${when}. ${summary} ${cause.message}`;
    const finding = admit(workspace, failedRehearsal, { location: visible(cause.location), message });
    if (finding) return finding;
  }
  return undefined;
}

/** The rules that tell of the same harm as a failure, and in which scenarios. A rule with `any` spoils ordinary runs. */
export const EXPLAINING_RULES: Readonly<Record<string, readonly ScenarioName[] | 'any'>> = {
  'append-no-guard': 'any',
  'changing-key': ['update'],
  'clickhouse-anti-join': 'any',
  'closed-window': 'any',
  'dedup-within-batch': ['new-rows', 'duplicate', 'update'],
  'delete-insert-mismatch': 'any',
  'deleted-rows-stay': ['delete', 'update'],
  'distinct-counts-added': 'any',
  'doubles-on-retry': ['rerun'],
  'duplicate-source-keys': 'any',
  'expired-rows-stay': 'any',
  'filtered-rows-stay': 'any',
  'first-row-overwritten': 'any',
  'group-partly-replaced': 'any',
  'hashdiff-extra-column': 'any',
  'invalid-strategy': 'any',
  'join-range-narrower': 'any',
  'key-not-in-output': 'any',
  'late-rows-missed': ['late-row'],
  'merge-no-key': 'any',
  'microbatch-unfiltered': 'any',
  'misspelt-config': 'any',
  'not-in-null': ['null-value'],
  'null-blind-comparison': ['null-value', 'update'],
  'null-for-new-key': 'any',
  'nullable-key': ['null-value', 'rerun'],
  'or-escapes-filter': 'any',
  'overwrite-no-partition': 'any',
  'overwrite-partial-partition': 'any',
  'partial-aggregate': 'any',
  'payload-not-in-hashdiff': ['update'],
  'predicate-narrower': 'any',
  'repeated-key': 'any',
  'run-date-and-clock': 'any',
  'satellite-any-version': ['update'],
  'scd2-closed-again': ['update'],
  'scd2-not-closed': ['update'],
  'shared-watermark': ['lagging-input'],
  'snapshot-filtered': 'any',
  'snapshot-fixed-time': ['update'],
  'snapshot-ignores-deletes': ['delete'],
  'snapshot-volatile': 'any',
  'stale-clock-column': 'any',
  'stale-window': 'any',
  'this-outside-incremental': 'any',
  'unread-rows-removed': 'any',
  'unwatched-input': ['update'],
  'watermark-before-load': 'any',
  'watermark-converted': 'any',
  'watermark-misses-updates': ['update'],
  'watermark-not-stored': 'any',
  'watermark-overlap': 'any',
  'watermark-strict': ['new-rows', 'tie'],
  'watermark-wrong-column': ['new-rows', 'lagging-input', 'late-row', 'update'],
  'window-over-increment': 'any',
  'window-warm-up': 'any',
};

function explains(rule: string, scenario: ScenarioName): boolean {
  const scenarios = EXPLAINING_RULES[rule] ?? [];
  return scenarios === 'any' || scenarios.includes(scenario);
}

type Explanation = Pick<Finding, 'rule' | 'location'>;

function firstFindingBesides(
  explanations: readonly Explanation[],
  subject: Subject,
  rehearsal: Rehearsal,
  workspace: Workspace,
): Finding | undefined {
  const { owner } = subject;
  const { write } = subject.outline();
  const statement = write.lowered.sql.map.originOf(write).site;
  const isWholeFile = isNode(owner) || subjectsIn(workspace, owner.path).length === 1;
  function isExplained({ name, story }: ScenarioResult): boolean {
    const places = [statement, rehearsal.location, story?.cause.location ?? rehearsal.location];
    const isAboutLoad = ({ location }: Explanation): boolean =>
      isWholeFile || places.some((place) => place.file === location.file && overlaps(place, location));
    return explanations.some((each) => isAboutLoad(each) && explains(each.rule, name));
  }
  const unexplained = failuresOf(rehearsal).filter((each) => !isExplained(each));
  return firstFindingAmong(unexplained, rehearsal.name, workspace);
}

/** The first failure that the user has not silenced, under its own name or that of a rule which tells of the same harm. */
export function findingOf(subject: Subject, rehearsal: Rehearsal, workspace: Workspace): Finding | undefined {
  if (rehearsal.verdict !== 'fails') return undefined;
  const { ignored = [] } = checkUpTo.file(workspace, subject.owner.path);
  return firstFindingBesides(ignored, subject, rehearsal, workspace);
}

/** As `findingOf`, less the failures that a warning or an error in the file explains. The editor shows those beside it. */
export function unexplainedFindingOf(
  subject: Subject,
  rehearsal: Rehearsal,
  workspace: Workspace,
): Finding | undefined {
  if (rehearsal.verdict !== 'fails') return undefined;
  const { findings, ignored = [] } = checkUpTo.file(workspace, subject.owner.path);
  const serious = findings.filter(({ severity }) => severity !== 'info');
  return firstFindingBesides([...serious, ...ignored], subject, rehearsal, workspace);
}
