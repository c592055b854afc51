import { rangeOf } from '../../base/line-index';
import type { Location } from '../../base/source-file';
import { shownPath } from '../output';

/** From the working folder. Lines and UTF-16 columns count from 1, and the end is just past the last character. */
export function placeOf(location: Location) {
  const { start, end } = rangeOf(location);
  return {
    file: shownPath(location.file.path),
    line: start.line + 1,
    column: start.character + 1,
    endLine: end.line + 1,
    endColumn: end.character + 1,
  };
}
