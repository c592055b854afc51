// The comment `refresh-lens-accept NAME FINGERPRINT` says that one recipe is meant. Any other is reported again.
import type { SourceFile } from '../../../base/source-file';
import { fileAt } from '../../../project/workspace';
import type { HashChange } from '../../../analysis/vault/change';
import type { Fix } from '../../rule';
import { commentLine } from '../../comment-place';
import { topOf } from '../../tool-markers';

interface Acceptance {
  readonly name: string;
  readonly fingerprint: string;
}

const COMMENT = /^[ \t]*(?:--|#|\{#)[ \t]*refresh-lens-accept (\S+) ([\da-f]+)\b.*(?:\r?\n)?/gm;

/** The name is the user's, and must not end the comment. */
const plain = (name: string): string => name.replace(/[^\p{L}\p{N}_.-]/gu, '_');

/** A seed has no comments, so the table's own file takes them. */
function homeOf({ location, table }: HashChange): SourceFile {
  return /\.csv$/i.test(location.file.path) ? fileAt(table.owner.workspace, table.owner.path) : location.file;
}

/** Looks beside the edit and in the table's own file. */
export const isAccepted = (change: HashChange, { fingerprint }: Acceptance = change): boolean =>
  [change.location.file, change.table.location.file].some(({ text }) =>
    [...text.matchAll(COMMENT)].some((comment) => comment[2] === fingerprint),
  );

export function acceptFix(
  changes: readonly [HashChange, ...HashChange[]],
  acceptances: readonly Acceptance[] = changes,
): Fix {
  const { workspace } = changes[0].table.owner;
  const names = new Set(acceptances.map(({ name }) => plain(name)));
  const directives = new Set(
    acceptances.map(({ name, fingerprint }) => `refresh-lens-accept ${plain(name)} ${fingerprint}`),
  );
  return {
    title: 'Accept this change',
    safe: false,
    changes: () =>
      [...new Set(changes.map(homeOf))].map((file) => {
        const outdated = [...file.text.matchAll(COMMENT)]
          .filter(([, name = '']) => names.has(name))
          .map(({ 0: comment, index }) => ({ start: index, end: index + comment.length, text: '' }));
        const top = topOf(file.text);
        const [first = { start: top, end: top }, ...others] = outdated;
        const text = [...directives].map((directive) => commentLine(workspace, file, first.end, directive)).join('');
        return { kind: 'edit', path: file.path, edits: [{ ...first, text }, ...others] };
      }),
  };
}
