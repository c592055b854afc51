import { lineAt } from '../../base/lines';
import { touches, type Span } from '../../base/source-file';
import { nodesInFile } from '../../project/nodes';
import { scriptAt } from '../../project/scripts';
import { fileAt, type Workspace } from '../../project/workspace';
import type { Column } from '../columns/column';
import { columnOf, loadOf } from './load';
import { columnsOfReading } from './made-hashes';
import { hasQuery, readingOfScript } from './reading';
import { pathToHashes, recipesOf } from './recipe';
import { isColumn, type Value } from './values';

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
): { column: Value<Column>; span: Span } | undefined {
  const { text } = fileAt(workspace, path);
  const span = wordAt(text, offset);
  if (!span) return undefined;
  const name = text.slice(span.start, span.end).toLowerCase();
  const script = scriptAt(workspace, path);
  const loads = nodesInFile(workspace, path)
    .filter((node) => node.language === 'sql' && node.kind !== 'test' && hasQuery(node))
    .map(loadOf);
  const outputs = script ? columnsOfReading(readingOfScript(script)) : loads.flatMap(({ columns }) => columns);
  // A hash may have another name on its way through the file.
  const steps = outputs.flatMap((output) => pathToHashes(output, 'here')).filter(isColumn);
  const column = [
    ...steps.filter(({ of }) => of.name.toLowerCase() === name),
    ...loads.flatMap((load) => columnOf(load, name) ?? []),
  ].find((each) => recipesOf(each).length > 0);
  return column && { column, span };
}
