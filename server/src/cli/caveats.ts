import type { Project } from '../project/handles';
import { resourcePathsOf } from '../project/layout';
import { PROJECT_FILE } from '../project/package-root';
import { resolvePath } from '../project/paths';
import { packagesOf } from '../project/packages';
import { problemsIn, unreadablePathsOf } from '../project/problems';
import { profileOf } from '../project/profile';
import { varsPathOf } from '../project/vars';
import { shownLocation, warn } from './output';

/** The files that all models draw on, and whose text is missing or has replacement characters. */
function damagedPathsOf(project: Project): string[] {
  const { undecodable, refusals } = project.workspace;
  return packagesOf(project)
    .flatMap((pkg) => [
      resolvePath(pkg.root, PROJECT_FILE),
      ...resourcePathsOf(pkg, 'macro'),
      ...resourcePathsOf(pkg, 'properties'),
    ])
    .concat(varsPathOf(project))
    .filter((path) => undecodable.get().has(path) || refusals.get().has(path));
}

/** What such a file declares is missing from any result, or wrong. Gives whether there is one. */
export function warnOfUnreadableFiles(projects: readonly Project[]): boolean {
  const problems = projects.flatMap((project) =>
    [...unreadablePathsOf(project), ...damagedPathsOf(project)].flatMap((path) => problemsIn(project.workspace, path)),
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
