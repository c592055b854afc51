import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { trailOf } from '../../server/src/analysis/lineage/trail';
import { Cell } from '../../server/src/base/graph';
import { query } from '../../server/src/base/query';
import { SourceMap } from '../../server/src/base/source-map';
import { checkWorkspace } from '../../server/src/lint/check-workspace';
import { referableNodesOf } from '../../server/src/project/names';
import { Columns } from '../../server/src/semantic/columns';
import { loweredOf } from '../../server/src/semantic/lowered';
import { schemaOf } from '../../server/src/semantic/schema';
import { nodeOf, projectOf, workspaceOf } from '../support/workspace';

function filesOf(folder) {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /\.(sql|yml|csv)$/.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, 'utf8')]));
}

function retainedResultsOf({ files }) {
  const cells = new Set(files.cells.values());
  for (const cell of cells) for (let edge = cell.firstReader; edge; edge = edge.nextReader) cells.add(edge.reader);
  return [...cells].filter((cell) => cell.recipe?.retain);
}

const isExpression = (value) => 'nullability' in value && 'start' in value;

function holdsTree({ outcome }) {
  const reached = new Set([outcome]);
  for (const value of reached) {
    if (typeof value !== 'object' || value === null || value instanceof Cell) continue;
    if (value instanceof SourceMap || value instanceof Columns || isExpression(value)) return true;
    const parts = value instanceof Map || value instanceof Set ? [...value] : Object.values(value);
    if (!('files' in value)) for (const part of parts) reached.add(part);
  }
  return false;
}

const offendersIn = (workspace) => [
  ...new Set(
    retainedResultsOf(workspace)
      .filter(holdsTree)
      .map(({ recipe }) => String(recipe.compute)),
  ),
];

test('no retained result of a checked and edited project holds a tree', () => {
  const files = filesOf('examples/warehouse');
  const edit = Object.fromEntries(
    Object.entries(files)
      .filter(([path]) => /^models.*\.sql$/.test(path))
      .map(([path, text]) => [path, text.replace(/^select\b/m, 'select 1 as added,')]),
  );
  const workspace = workspaceOf(files, { edit });
  expect(checkWorkspace(workspace).findings).not.toEqual([]);
  for (const node of referableNodesOf(projectOf(workspace))) {
    for (const { key } of schemaOf(node).columns) trailOf(node, key);
  }
  expect(retainedResultsOf(workspace).length).toBeGreaterThan(100);
  expect(offendersIn(workspace)).toEqual([]);
});

test('no retained result of checked scripts holds a tree', () => {
  const workspace = workspaceOf(filesOf('examples/load-scripts'));
  checkWorkspace(workspace);
  expect(retainedResultsOf(workspace).length).toBeGreaterThan(0);
  expect(offendersIn(workspace)).toEqual([]);
});

test('one column of a tree is enough to be found out', () => {
  const workspace = workspaceOf({ 'models/a.sql': 'select 1 + 1 as two' });
  query((node) => loweredOf(node, 'first').query.columns.list, { retain: true })(nodeOf(workspace, 'a'));
  expect(offendersIn(workspace)).toHaveLength(1);
});
