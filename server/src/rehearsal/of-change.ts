// What a fix or a refactoring would give up: the scenarios in which a load is right before it, and wrong after it.
import type { FileChange } from '../base/edit';
import { shortWordList } from '../base/word-list';
import type { Draft } from '../project/draft';
import type { Workspace } from '../project/workspace';
import type { NotRunKind } from './not-run';
import type { Rehearsal, ScenarioResult } from './result';
import type { Subject } from './subject';
import { subjectsIn } from './subjects/subjects';

export type ChangeVerdict =
  /** `when` completes "fails when". */
  | { readonly kind: 'fails'; readonly load: string; readonly when: string }
  /** Each completes "assumes that". */
  | { readonly kind: 'assumes'; readonly assumptions: readonly string[] }
  | { readonly kind: 'not-run'; readonly cause: NotRunKind }
  | { readonly kind: 'harmless' };

export interface ChangeRehearser {
  /** Does work that may be long. It may interrupt that work, and call it again. */
  prepare<Value>(work: () => Value): Promise<Value>;
  rehearse(subject: Subject): Promise<Rehearsal>;
}

/** A script may have hundreds, of which an edit touches those that are near. */
const MOST_LOADS_IN_A_FILE = 4;

function loadsChangedBy(workspace: Workspace, changes: readonly FileChange[]): Subject[] {
  return changes.flatMap((change) => {
    const [{ start } = { start: 0 }] = change.kind === 'edit' ? change.edits : [];
    const distanceOf = ({ location }: Subject): number => Math.abs(location.start - start);
    return subjectsIn(workspace, change.kind === 'rename' ? change.to : change.path)
      .toSorted((a, b) => distanceOf(a) - distanceOf(b))
      .slice(0, MOST_LOADS_IN_A_FILE);
  });
}

/** A table that was built anew on each run was right in all, but had the same divisors. One fault hides others, which its repair does not cause. */
function wasRight(before: Rehearsal | undefined, { name, input }: ScenarioResult): boolean {
  if (!before) return name !== 'zero-divisor';
  const earlier = before.scenarios.filter((each) => each.name === name && each.input === input);
  return earlier.length > 0 ? earlier.every(({ result }) => result === 'same') : before.verdict === 'holds';
}

export async function rehearseChange(
  draft: Draft,
  changes: readonly FileChange[],
  rehearser: ChangeRehearser,
): Promise<ChangeVerdict> {
  const changed = draft.with(changes);
  const afterwards: Rehearsal[] = [];
  for (const subject of await rehearser.prepare(() => loadsChangedBy(changed, changes)))
    afterwards.push(await rehearser.rehearse(subject));

  const unchanged = draft.with([]);
  const assumptions = new Set<string>();
  for (const { id, name, location, scenarios } of afterwards) {
    const differing = scenarios.filter(({ result }) => result === 'differs');
    if (differing.length === 0) continue;
    const twin = await rehearser.prepare(() =>
      subjectsIn(unchanged, location.file.path).find((each) => each.id === id),
    );
    const before = twin && (await rehearser.rehearse(twin));
    for (const { isExpected, story } of differing.filter((scenario) => wasRight(before, scenario))) {
      if (story && isExpected) return { kind: 'fails', load: name, when: story.when };
      if (story) assumptions.add(story.assumption);
    }
  }
  if (assumptions.size > 0) return { kind: 'assumes', assumptions: [...assumptions] };
  const obstacle = afterwards.find(({ notRun }) => notRun)?.notRun;
  return obstacle ? { kind: 'not-run', cause: obstacle.kind } : { kind: 'harmless' };
}

/** Completes "With this change,". Undefined where it is not seen to give anything up. */
export function lossOf(verdict: ChangeVerdict, mostAssumptions = Infinity): string | undefined {
  if (verdict.kind === 'fails') return `${verdict.load} would fail when ${verdict.when}`;
  if (verdict.kind !== 'assumes') return undefined;
  return `the load assumes that ${shortWordList(verdict.assumptions, mostAssumptions)}`;
}
