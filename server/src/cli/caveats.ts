import type { Project } from '../project/handles';
import { problemsIn, unreadablePathsOf } from '../project/problems';
import { profileOf } from '../project/profile';
import { shownLocation, warn } from './output';

/** What such a file declares is missing from any result. Gives whether there is one. */
export function warnOfUnreadableFiles(projects: readonly Project[]): boolean {
  const problems = projects.flatMap((project) =>
    unreadablePathsOf(project).flatMap((path) => problemsIn(project.workspace, path)),
  );
  new Set(problems.map(({ location, message }) => `${shownLocation(location)}: error: ${message}`)).forEach(warn);
  return problems.length > 0;
}

export function warnOfInferredAdapters(projects: readonly Project[]): void {
  for (const project of projects) {
    const { origin, type = '' } = profileOf(project);
    if (origin.kind === 'inferred') warn(`assumed: ${project.name} runs on ${type}, going by ${origin.evidence}.`);
  }
}
