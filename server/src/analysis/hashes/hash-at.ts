import { lineAt } from '../../base/lines';
import { touches, type Span } from '../../base/source-file';
import { nodesInFile } from '../../project/nodes';
import { scriptAt } from '../../project/scripts';
import { fileAt, type Workspace } from '../../project/workspace';
import type { Column } from '../../semantic/column';
import { columnsWrittenBy } from './made-hashes';
import { holdsHash, pathToHashes } from './recipe';
import { isTracedColumn, type Traced } from './traced';
import { columnOf, columnsOf, nextWriteOf } from './writes';

function wordAt(text: string, offset: number): Span | undefined {
  const line = lineAt(text, offset);
  return Array.from(text.slice(line.start, line.end).matchAll(/[\p{L}\p{N}_$]+/gu), ({ 0: word, index }) => ({
    start: line.start + index,
    end: line.start + index + word.length,
  })).find((span) => touches(span, offset));
}

/** The hash that the word under the cursor names. It may stand in SQL, or in the arguments of a macro. */
export function hashAt(
  workspace: Workspace,
  path: string,
  offset: number,
): { column: Traced<Column>; span: Span } | undefined {
  const { text } = fileAt(workspace, path);
  const span = wordAt(text, offset);
  if (!span) return undefined;
  const name = text.slice(span.start, span.end).toLowerCase();
  const script = scriptAt(workspace, path);
  const writes = nodesInFile(workspace, path)
    .filter((node) => node.language === 'sql' && node.kind !== 'test')
    .flatMap((node) => nextWriteOf(node) ?? []);
  const outputs = script ? columnsWrittenBy(script) : writes.flatMap(columnsOf);
  // A hash may have another name on its way through the file.
  const steps = outputs.flatMap((output) => pathToHashes(output, 'here')).filter(isTracedColumn);
  const column = [
    ...steps.filter(({ value }) => value.name.toLowerCase() === name),
    ...writes.flatMap((write) => columnOf(write, name) ?? []),
  ].find(holdsHash);
  return column && { column, span };
}
