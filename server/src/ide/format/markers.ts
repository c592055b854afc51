// Comments that another tool reads, so that their place on a line matters.
import { lineAt } from '../../base/lines';
import type { SourceFile, Span } from '../../base/source-file';
import { suppressionsIn } from '../../lint/suppression';

/** A line that starts a notebook's cell or a step of a migration. */
export const SECTION_MARKER =
  /^-- ?(?:COMMAND -{3}|MAGIC\b|DBTITLE |(?:CELL|METADATA|MARKDOWN) \*{3}|%%|\+goose |\+migrate |migrate:|changeset \S+:).*/gm;

/** SQLFluff's way to silence a line. */
const NO_QA = /(?:--|\/\*)[ \t]*noqa\b/g;

/** The lines on which a comment silences findings. Were one split, the comment would cover only a part of it. */
export function silencedLinesIn(file: SourceFile): Span[] {
  const ours = suppressionsIn(file).flatMap(({ scope, reach }) => (scope === 'line' ? [reach] : []));
  const others = [...file.text.matchAll(NO_QA)].map(({ index }) => lineAt(file.text, index));
  return [...ours, ...others];
}
