import type { TextEdit } from '../base/edit';
import { startOfLine } from '../base/lines';
import { once } from '../base/query';
import { touches, type Location, type SourceFile, type Span } from '../base/source-file';
import type { Workspace } from '../project/workspace';
import { commentAtTop, commentFor, logicalLineAt } from './comment-place';

/** One rule named in a `refresh-lens-ignore` comment. The span is the name's. */
interface Suppression extends Span {
  readonly rule: string;
  readonly scope: 'line' | 'file';
  /** Findings that start here are silenced. */
  readonly reach: Span;
}

const DIRECTIVE = /(?:--|\/\*|\{#-?|#)[ \t]*refresh-lens-ignore(-file)?[ \t]+(\w[\w-]*(?:[ \t]*,[ \t]*\w[\w-]*)*)/dgi;
const LINE_OF_CODE = /^[ \t]*(?!--|#|\{#.*#\}\s*$|\/\*.*\*\/\s*$)\S/gm;

/** A comment beside code speaks of that line. One that stands alone reaches through the next line of code. */
function reachOf(file: SourceFile, comment: number): Span {
  const { start } = logicalLineAt(file, comment);
  LINE_OF_CODE.lastIndex = startOfLine(file.text, comment);
  return { start, end: logicalLineAt(file, Math.max(comment, LINE_OF_CODE.exec(file.text)?.index ?? 0)).end };
}

export const suppressionsIn = once((file: SourceFile): readonly Suppression[] =>
  [...file.text.matchAll(DIRECTIVE)].flatMap((directive) => {
    const [, wholeFile, names = ''] = directive;
    const reach = wholeFile ? { start: 0, end: file.text.length } : reachOf(file, directive.index);
    const namesStart = directive.indices?.[2]?.[0] ?? 0;
    return [...names.matchAll(/[\w-]+/g)].map(({ 0: name, index }) => ({
      rule: name.toLowerCase(),
      scope: wholeFile ? 'file' : 'line',
      reach,
      start: namesStart + index,
      end: namesStart + index + name.length,
    }));
  }),
);

export const isSuppressed = (rule: string, { file, start }: Location): boolean =>
  suppressionsIn(file).some((each) => each.rule === rule && touches(each.reach, start));

/** The comment that silences a rule at a place, or in the whole of its file. */
export function suppressionEdit(
  workspace: Workspace,
  rule: string,
  location: Location,
  scope: 'line' | 'file',
): TextEdit {
  return scope === 'file'
    ? commentAtTop(workspace, location.file, `refresh-lens-ignore-file ${rule}`)
    : commentFor(workspace, location, `refresh-lens-ignore ${rule}`);
}
