// A script whose template branches on the date is checked once more for each other branch.
import { startKeyOf } from '../base/source-file';
import { dateBranchesOf } from '../compile/script';
import type { Script } from '../project/handles';
import { scriptAt } from '../project/scripts';
import type { Workspace } from '../project/workspace';
import type { Report, RuleSet } from './rule';

const ON_SOME_DATES = 'That is on the dates for which the template takes another branch than on an ordinary day.';

/** What a rule has said of a place in one branch, it does not say again in the next. */
function overBranches(set: RuleSet, branches: readonly Script[]): RuleSet {
  return {
    ...set,
    checksIn(workspace, path) {
      const branchByPlace = new Map<string, Script | undefined>();
      return [undefined, ...branches].flatMap((branch) =>
        set.checksIn(workspace, path, branch).map(({ rule, run }) => ({
          rule,
          run: (report: (report: Report) => void) =>
            run((found) => {
              const place = `${rule.name} ${startKeyOf(found.location)}`;
              if (branchByPlace.has(place) && branchByPlace.get(place) !== branch) return;
              branchByPlace.set(place, branch);
              report(branch ? { ...found, message: `${found.message} ${ON_SOME_DATES}` } : found);
            }),
        })),
      );
    },
  };
}

export function withDateBranches(sets: readonly RuleSet[], workspace: Workspace, path: string): readonly RuleSet[] {
  const script = scriptAt(workspace, path);
  const branches = script ? dateBranchesOf(script) : [];
  return branches.length > 0 ? sets.map((set) => overBranches(set, branches)) : sets;
}
