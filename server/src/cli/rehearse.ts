import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { inspect } from 'node:util';
import { shedBulk } from '../base/bulk';
import { DuckDbEngine } from '../host/duckdb/engine';
import { corePath } from '../host/native-path';
import { findingOf } from '../lint/rehearsed';
import { isUsersFile } from '../lint/findings';
import { isWithin } from '../project/paths';
import type { Workspace } from '../project/workspace';
import type { Engine } from '../rehearsal/engine';
import { explanationOf, OWN_FAULT } from '../rehearsal/not-run';
import { notRehearsed, rehearse } from '../rehearsal/rehearse';
import { failuresOf, type Rehearsal } from '../rehearsal/result';
import { newIn, twinOfSubject } from '../rehearsal/since-baseline';
import type { Subject } from '../rehearsal/subject';
import { isRehearsable, subjectOfNode } from '../rehearsal/subjects/model';
import { subjectsIn } from '../rehearsal/subjects/subjects';
import { warnOfInferredAdapters, warnOfUnreadableFiles } from './caveats';
import { comparisonOf, requireBaseline } from './comparison';
import { statusOf, type FailOptions } from './exit-status';
import { chosenProjects, openWorkspace } from './open';
import type { SelectOptions, SharedOptions } from './options';
import { warn } from './output';
import { Progress } from './progress';
import { printForGitHub } from './reports/github';
import { printRehearsalsAsJson } from './reports/rehearsal-json';
import { printRehearsals, tallyOf } from './reports/rehearsal-text';
import { printSarif } from './reports/sarif';
import { excludedNodes, selectedNodes } from './select';
import { UsageError } from './usage-error';

interface Options extends SharedOptions, SelectOptions, FailOptions {
  readonly onlyNew?: boolean;
  readonly stories?: boolean;
  readonly timeLimit?: number;
}

/** Memory is freed between two rounds, when no rehearsal holds a tree. */
const LOADS_IN_A_ROUND = 100;

export async function run(args: string[], options: Options): Promise<number> {
  const paths = args.filter((arg) => existsSync(arg));
  const selectors = args.filter((arg) => !paths.includes(arg));
  const workspace = await openWorkspace(options, { baseline: options.onlyNew, paths, selectors });
  const baseline = workspace.baseline.get();
  if (options.onlyNew) requireBaseline(baseline);
  const projects = chosenProjects(workspace, options);
  warnOfUnreadableFiles(projects);
  warnOfInferredAdapters(projects);

  const subjects = chosenSubjects(workspace, paths, selectors, options);
  const rehearsals = await rehearseAll(subjects, options);
  const unavailable = rehearsals.find(({ notRun }) => notRun?.kind === 'no-engine')?.notRun;
  if (unavailable) throw new UsageError(explanationOf(unavailable));
  const findings = subjects.flatMap((subject, index) => {
    const rehearsal = rehearsals[index];
    return (rehearsal && findingOf(subject, rehearsal, workspace)) ?? [];
  });
  const compared = comparisonOf(baseline, { baseline: options.onlyNew ?? false, format: options.format });
  const failing = rehearsals.filter((each) => failuresOf(each).some(({ story }) => story));
  const tally = tallyOf(rehearsals, failing.length - findings.length);
  const summary = options.onlyNew ? `${tally} ${compared.summary}` : tally;
  const comparison = { ...compared, summary };

  const printText = (): void => printRehearsals(rehearsals, summary, options);
  if (options.format === 'json') printRehearsalsAsJson(rehearsals, comparison);
  else if (options.format === 'sarif') printSarif(findings, comparison);
  else if (options.format === 'github') printForGitHub(findings, comparison, printText);
  else printText();
  if (compared.fails) throw new UsageError(compared.summary);
  return statusOf(findings, options);
}

function chosenSubjects(
  workspace: Workspace,
  paths: readonly string[],
  selectors: readonly string[],
  options: Options,
): Subject[] {
  const places = paths.map((path) => corePath(path));
  const selects = selectors.length > 0 || options.select !== undefined;
  const selected = selects ? selectedNodes(workspace, selectors, options).filter(isRehearsable).map(subjectOfNode) : [];
  const isInPlace = (path: string): boolean =>
    places.length === 0 ? !selects : places.some((place) => isWithin(place, path));
  const files = workspace.files.paths().filter((path) => isInPlace(path) && isUsersFile(workspace, path));
  const excluded: ReadonlySet<Subject['owner']> = excludedNodes(workspace, options);
  const known = new Set(selected.map(({ owner }) => owner));
  const inFiles = files
    .flatMap((path) => subjectsIn(workspace, path))
    .filter(({ owner }) => !excluded.has(owner) && !known.has(owner));
  return [...selected, ...inFiles];
}

async function rehearseAll(subjects: readonly Subject[], options: Options): Promise<Rehearsal[]> {
  const processes = availableParallelism();
  const engine = new DuckDbEngine({ processes, seconds: options.timeLimit });
  const progress = new Progress(subjects.length, 'Rehearsed');
  const rehearsals: Rehearsal[] = [];
  try {
    for (let start = 0; start < subjects.length; start += LOADS_IN_A_ROUND) {
      const waiting = subjects.slice(start, start + LOADS_IN_A_ROUND).entries();
      const work = async (): Promise<void> => {
        for (const [index, subject] of waiting) {
          rehearsals[start + index] = await rehearseOne(subject, engine, options).catch((error: unknown) => {
            warn(`Rehearsing ${subject.name} failed. ${inspect(error)}`);
            return notRehearsed(subject, OWN_FAULT);
          });
          progress.step();
        }
      };
      await Promise.all(Array.from({ length: processes }, work));
      shedBulk();
    }
  } finally {
    engine.close();
  }
  return rehearsals;
}

async function rehearseOne(subject: Subject, engine: Engine, { onlyNew, stories }: Options): Promise<Rehearsal> {
  const now = await rehearse(subject, engine, { shrinks: stories || onlyNew ? 'all' : 'first failure' });
  const differs = now.scenarios.some(({ result }) => result === 'differs');
  const twin = onlyNew && differs ? twinOfSubject(subject) : undefined;
  return twin ? newIn(now, await rehearse(twin, engine, { shrinks: 'none' })) : now;
}
