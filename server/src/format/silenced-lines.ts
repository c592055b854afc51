import { lineAt } from '../base/lines';
import type { SourceFile, Span } from '../base/source-file';
import { suppressionsIn } from '../lint/suppression';

/** SQLFluff's way to silence a line. */
const NO_QA = /(?:--|\/\*)[ \t]*noqa\b/g;

/** The lines on which a comment silences findings. Were one split, the comment would cover only a part of it. */
export function silencedLinesIn(file: SourceFile): Span[] {
  const ours = suppressionsIn(file).flatMap(({ scope, reach }) => (scope === 'line' ? [reach] : []));
  const others = [...file.text.matchAll(NO_QA)].map(({ index }) => lineAt(file.text, index));
  return [...ours, ...others];
}
