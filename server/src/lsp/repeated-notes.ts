import type { Finding } from '../lint/findings';
import { mergeFindings } from '../lint/merge';
import { repeatedNotesIn, withRepeats } from '../lint/repeats';
import type { Workspace } from '../project/workspace';

/** Further places would only make each message to the editor larger. */
const MOST_LINKS = 200;

const pathOf = ({ location }: Finding): string => location.file.path;

/** The notes that the workspace repeats, as of its last whole check. So a keystroke need not count them. */
export class RepeatedNotes {
  /** By path and rule, all the notes of the group that those are in. */
  private groups = new Map<string, Map<string, readonly Finding[]>>();

  /** Gives the files that may now show other notes. */
  recount(workspace: Workspace, findings: readonly Finding[]): string[] {
    const earlier = this.groups;
    const notes = findings.filter(({ severity }) => severity === 'info');
    this.groups = new Map();
    for (const group of repeatedNotesIn(workspace, mergeFindings(workspace, notes))) {
      for (const note of group) {
        const byRule = this.groups.get(pathOf(note)) ?? new Map<string, readonly Finding[]>();
        this.groups.set(pathOf(note), byRule.set(note.rule, group));
      }
    }
    const paths = new Set([...earlier.keys(), ...this.groups.keys()]);
    return [...paths].filter((path) => {
      const before = earlier.get(path) ?? new Map<string, readonly Finding[]>();
      const now = this.groups.get(path) ?? new Map<string, readonly Finding[]>();
      const leadsAGroup = [...before.values(), ...now.values()].some(([first]) => first && pathOf(first) === path);
      return leadsAGroup || [...before.keys()].join() !== [...now.keys()].join();
    });
  }

  /** The first note of a group links to the others. Those are shown only while their file is open. */
  shownIn(path: string, findings: readonly Finding[], isOpen: boolean): Finding[] {
    return findings.flatMap((finding) => {
      const group = finding.severity === 'info' ? this.groups.get(path)?.get(finding.rule) : undefined;
      if (!group?.[0]) return finding;
      const isFirst =
        pathOf(group[0]) === path &&
        finding === findings.find(({ rule, severity }) => rule === finding.rule && severity === 'info');
      if (!isFirst) return isOpen ? finding : [];
      const repeats = group.slice(1);
      const links = repeats.slice(0, MOST_LINKS).map(({ location, message }) => ({ location, message }));
      return { ...withRepeats(finding, repeats), links: [...(finding.links ?? []), ...links] };
    });
  }
}
