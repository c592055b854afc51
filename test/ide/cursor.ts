import { textAt } from '../../server/src/base/source-file';
import { positionAt } from '../../server/src/base/line-index';
import { rememberChildren } from '../../server/src/ide/graph-state';
import { projectsOf } from '../../server/src/project/projects';
import { cursorIn, ROOT, type Files, type Options } from '../support/workspace';

/** Asks a feature about the cursor mark, in a project that has been read through. */
export function ask(feature, files: Files, options?: Options) {
  const { workspace, path, offset } = cursorIn(files, options);
  projectsOf(workspace).forEach(rememberChildren);
  return feature(workspace, path, offset);
}

/** As `models/a.sql:1 text`. */
export const placeOf = (location) =>
  `${location.file.path.slice(ROOT.length + 1)}:${positionAt(location.file, location.start).line + 1} ${textAt(location)}`.trim();

/** Markdown as a reader sees it, but for emphasis and code marks. */
export const readable = ({ markdown }) =>
  markdown.replace(/\[((?:\\.|[^\]])*)\]\([^)]*\)/g, '$1').replace(/\\(.)/g, '$1');
