// A note that a project repeats everywhere is shown once. Errors and warnings never are.
import { grouped } from '../base/grouped';
import { counted } from '../base/word-list';
import { projectAt } from '../project/projects';
import type { Workspace } from '../project/workspace';
import type { Finding } from './findings';

const MOST_NOTES_APART = 5;

/** The notes of each rule that has too many in one project, or among the scripts outside any. Each keeps their order. */
export function repeatedNotesIn(workspace: Workspace, findings: readonly Finding[]): Finding[][] {
  const notes = findings.filter(({ severity }) => severity === 'info');
  const groups = grouped(notes, ({ rule, location }) => `${rule} ${projectAt(workspace, location.file.path)?.root}`);
  return [...groups.values()].filter((group) => group.length > MOST_NOTES_APART);
}

export const withRepeats = (note: Finding, repeats: readonly Finding[]): Finding => ({
  ...note,
  message: `${note.message} This note stands for ${counted(repeats.length, 'more place')} too.`,
  repeats,
});

/** The first of each repeated note stands for the rest. */
export function foldRepeats(workspace: Workspace, findings: readonly Finding[]): Finding[] {
  const replacements = new Map<Finding, Finding[]>();
  for (const [first, ...rest] of repeatedNotesIn(workspace, findings)) {
    if (first) replacements.set(first, [withRepeats(first, rest)]);
    for (const note of rest) replacements.set(note, []);
  }
  return findings.flatMap((finding) => replacements.get(finding) ?? finding);
}
