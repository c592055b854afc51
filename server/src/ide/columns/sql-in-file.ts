// From a file and an offset to compiled SQL, and back.
import { namesOf, namesOfScript, type Names } from '../../analysis/columns/names';
import { runsOf } from '../../analysis/columns/trail';
import type { Location, Span } from '../../base/source-file';
import type { Node } from '../../project/handles';
import { scriptAt } from '../../project/scripts';
import type { Workspace } from '../../project/workspace';
import { sqlNodesIn } from '../node-facts';
import type { CursorFeature } from '../results';

/** The incremental run comes first, since it mostly holds all that the first run does. */
export const namesOfRuns = (node: Node): Names[] =>
  [...new Set(runsOf(node).map((run) => namesOf(node, run)))].reverse();

export function namesInFile(workspace: Workspace, path: string): Names[] {
  const script = scriptAt(workspace, path);
  return script ? [namesOfScript(script)] : sqlNodesIn(workspace, path).flatMap(namesOfRuns);
}

interface SqlCursor {
  readonly names: Names;
  /** Into the compiled SQL. */
  readonly offset: number;
}

/** Undefined on text that no run prints as it stands. */
export const sqlCursorAt: CursorFeature<SqlCursor | undefined> = (workspace, path, offset) => {
  const text = workspace.files.get(path)?.text ?? '';
  // White space at the end of a template, or before a tag, may have been stripped.
  const lastTyped = text.slice(0, offset).trimEnd().length;
  for (const wanted of [offset, lastTyped]) {
    for (const names of namesInFile(workspace, path)) {
      for (const { start, piece } of names.sql.map.segments) {
        const { location, verbatim } = piece;
        if (verbatim && location?.file.path === path && location.start <= wanted && wanted <= location.end) {
          return { names, offset: start + wanted - location.start };
        }
      }
    }
  }
  return undefined;
};

/** Where a span of the SQL was written, which may be in a macro. */
export const writtenAt = (names: Names, span: Span): Location => names.sql.map.originOf(span).location;
