import { queryBy } from '../base/query';
import { overlaps, type Location } from '../base/source-file';
import { fileConfigOf } from '../project/lens-config';
import { isInstalledFile } from '../project/ownership';
import type { Workspace } from '../project/workspace';
import { withDateBranches } from './date-branches';
import type { Report, RuleText, Severity } from './rule';
import { RULE_SETS_BY_STAGE, RULES, type Stage } from './rules';
import { isSuppressed } from './suppression';

export interface Finding extends Report {
  readonly rule: string;
  readonly severity: Severity;
  /** The other notes of its rule that were folded into it. */
  readonly repeats?: readonly Finding[];
}

/** A bug of ours that kept a rule, or a set of them, from checking a file. */
interface Fault {
  readonly path: string;
  readonly rule: string;
  readonly error: unknown;
}

export interface FileCheck {
  readonly findings: readonly Finding[];
  readonly faults: readonly Fault[];
  /** The warnings and errors that ignore comments have silenced. */
  readonly ignored?: readonly Pick<Finding, 'rule' | 'location'>[];
}

const CLEAN: FileCheck = { findings: [], faults: [] };

export const isUsersFile = (workspace: Workspace, path: string): boolean =>
  !isInstalledFile(workspace, path) && !fileConfigOf(workspace, path).excluded;

const isIgnored = ({ name }: RuleText, { location, cause }: Report): boolean =>
  isSuppressed(name, location) || (cause !== undefined && isSuppressed(name, cause));

/** Applies the user's config and comments. */
export function admit(workspace: Workspace, rule: RuleText, report: Report): Finding | undefined {
  const { path } = report.location.file;
  const severity = fileConfigOf(workspace, path).rules.get(rule.name) ?? report.severity ?? rule.severity;
  if (severity === 'off' || !isUsersFile(workspace, path) || isIgnored(rule, report)) return undefined;
  return { ...report, rule: rule.name, severity };
}

export function withoutDistractions(findings: readonly Finding[]): readonly Finding[] {
  const blamed = findings
    .filter(({ severity }) => severity !== 'info')
    .flatMap(({ location, links = [] }) => [location, ...links.map((link) => link.location)]);
  const isBlamed = (place: Location): boolean =>
    blamed.some((each) => each.file === place.file && (overlaps(each, place) || each.start === place.start));
  return findings.filter(
    ({ rule, severity, location }) => severity !== 'info' || !RULES.get(rule)?.isMinor || !isBlamed(location),
  );
}

/** Adds what the rules of one stage find to the check of the stages before it. */
function withStage(earlier: FileCheck, stage: Stage, workspace: Workspace, path: string): FileCheck {
  if (!isUsersFile(workspace, path)) return CLEAN;
  const findings: Finding[] = [];
  const faults: Fault[] = [];
  const ignored: Pick<Finding, 'rule' | 'location'>[] = [];
  const contain = (rule: string, work: () => void): void => {
    try {
      work();
    } catch (error) {
      faults.push({ path, rule, error });
    }
  };
  const sets = RULE_SETS_BY_STAGE[stage];
  for (const set of stage === 'file' ? withDateBranches(sets, workspace, path) : sets) {
    contain(set.title, () => {
      for (const { rule, run } of set.checksIn(workspace, path)) {
        contain(rule.name, () =>
          run((report) => {
            const finding = admit(workspace, rule, report);
            if (finding) findings.push(finding);
            else if ((report.severity ?? rule.severity) !== 'info' && isIgnored(rule, report))
              ignored.push({ rule: rule.name, location: report.location });
          }),
        );
      }
    });
  }
  if (findings.length + faults.length + ignored.length === 0) return earlier;
  return {
    findings: withoutDistractions([...earlier.findings, ...findings]),
    faults: [...earlier.faults, ...faults],
    ignored: [...(earlier.ignored ?? []), ...ignored],
  };
}

type Check = (workspace: Workspace, path: string) => FileCheck;

const stageAfter = (earlier: Check, stage: Stage): Check =>
  queryBy((workspace: Workspace, path: string) => withStage(earlier(workspace, path), stage, workspace, path), {
    retain: true,
  });

const upToFile = stageAfter(() => CLEAN, 'file');
const upToEdit = stageAfter(upToFile, 'edit');

/**
 * Runs every rule on what one file brings. Some findings may lie in other files, such as a macro or a properties
 * file, and several files may give the same one: pass them through `mergeFindings` before they are shown.
 */
export const checkFile = stageAfter(upToEdit, 'impact');

/** `checkFile` without the stages after one. */
export const checkUpTo: Readonly<Record<Stage, Check>> = { file: upToFile, edit: upToEdit, impact: checkFile };
