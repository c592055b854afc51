// What the rules about hashes look at: an edit's changes, each sorted under the one rule that reports it.
import { editAt, type Edit } from '../../analysis/changes/edit';
import type { HashChange } from '../../analysis/changes/hashes/change';
import { changesCausedBy } from '../../analysis/changes/hashes/changes';
import { changesInputList } from '../../analysis/changes/hashes/difference';
import { phrasesOf } from '../../analysis/changes/hashes/difference-text';
import { locationOf } from '../../analysis/hashes/writes';
import { grouped } from '../../base/grouped';
import { nameList, wordList } from '../../base/word-list';
import { resourceKindOf } from '../../project/layout';
import { PROJECT_FILE } from '../../project/package-root';
import { packageOfPath } from '../../project/projects';
import type { Workspace } from '../../project/workspace';
import { restingOnNames } from '../guesses';
import type { Report } from '../rule';
import { acceptFix, isAccepted } from './accepting';

export type Changes = readonly [HashChange, ...HashChange[]];

export interface HashEdit {
  readonly edit: Edit;
  readonly settings: readonly HashChange[];
  /** Grouped by the place of their cause, and without those that are accepted. */
  readonly hashdiffs: readonly Changes[];
  readonly linkKeys: readonly Changes[];
  readonly businessKeys: readonly Changes[];
  /** Hashes that no vault table stores, and that are the `unique_key` of a model or a snapshot. */
  readonly uniqueKeys: readonly Changes[];
}

/** A var, or a macro that makes several hashes, is a setting of the project. */
function settingsAmong({ workspace, path }: Edit, changes: readonly HashChange[]): HashChange[] {
  const ofMethod = changes.filter(
    ({ difference, hash }) =>
      hash && !changesInputList(difference) && difference.changed.every((each) => each.isPreparation),
  );
  if (path.endsWith(`/${PROJECT_FILE}`)) return ofMethod;
  const pkg = packageOfPath(workspace, path);
  const isMacro = pkg !== undefined && resourceKindOf(pkg, path) === 'macro';
  return isMacro && new Set(ofMethod.map(({ digest }) => digest)).size > 1 ? ofMethod : [];
}

const byPlace = (changes: readonly HashChange[]): Changes[] =>
  [...grouped(changes, ({ location }) => location.start).values()].flatMap(([first, ...others]) =>
    first ? [[first, ...others] as const] : [],
  );

const reachesVault = (changes: Changes): boolean => changes.some(({ kind }) => kind !== 'keyed' && kind !== 'snapshot');

export function hashEditIn(workspace: Workspace, path: string): HashEdit[] {
  const edit = editAt(workspace, path);
  if (!edit) return [];
  const changes = changesCausedBy(edit);
  const settings = settingsAmong(edit, changes);
  const inSettings = new Set(settings);
  const open = changes.filter((change) => !inSettings.has(change) && !isAccepted(change));
  const keys = open.filter(({ role }) => role !== 'hashdiff');
  // A link's satellites store its key too.
  const ofLinks = new Set(
    keys.flatMap(({ kind, role, difference, digest }) =>
      kind === 'link' && role === 'key' && changesInputList(difference) ? [digest] : [],
    ),
  );
  const others = byPlace(keys.filter(({ digest }) => !ofLinks.has(digest)));
  return [
    {
      edit,
      settings,
      hashdiffs: byPlace(open.filter(({ role }) => role === 'hashdiff')),
      linkKeys: byPlace(keys.filter(({ digest }) => ofLinks.has(digest))),
      businessKeys: others.filter(reachesVault),
      uniqueKeys: others.filter((each) => !reachesVault(each)),
    },
  ];
}

export const tablesOf = (changes: readonly HashChange[]): string => nameList(changes.map(({ write }) => write.name));

export const isCertain = (changes: readonly HashChange[]): boolean => changes.some((change) => change.isCertain);

/** Such as "Adding passport_no changes customer_hashdiff." */
export function causeSentence(
  changes: readonly HashChange[],
  what = nameList(changes.map(({ name }) => name)),
): string {
  const cause = wordList(phrasesOf(changes.map(({ difference }) => difference)));
  return `${cause.charAt(0).toUpperCase()}${cause.slice(1)} ${isCertain(changes) ? 'changes' : 'may change'} ${what}.`;
}

export const secondIdentity = (changes: Changes): string =>
  `${causeSentence(changes)} ${isCertain(changes) ? 'The' : 'If so, the'} next run will give stored keys a second identity in ${tablesOf(changes)}.`;

const readsAnotherColumn = ({ difference }: HashChange): boolean =>
  difference.changed.some(({ before, now, isPreparation }) => !isPreparation && before.name !== now.name);

/** On the edit, with a link to each table. What depends on a type that is not known is no error. */
export function reportOf(changes: Changes, message: string): Report {
  const names = new Map(changes.map(({ write, name }) => [write, name]));
  const report: Report = {
    location: changes[0].location,
    message,
    ...(isCertain(changes) || changes.some(readsAnotherColumn) ? {} : { severity: 'warning' }),
    links: [...names].map(([write, name]) => ({
      location: locationOf(write),
      message: `${write.name} stores ${name}.`,
    })),
    fixes: [acceptFix(changes)],
  };
  return changes.every(({ isGuessed }) => isGuessed) ? restingOnNames(report, [tablesOf(changes)]) : report;
}
