// What still names a column that a node has lost.
import { query } from '../../base/query';
import type { Location } from '../../base/source-file';
import { settingsOf } from '../../compile/config';
import { childrenOf } from '../../compile/graph';
import type { Node } from '../../project/handles';
import { genericTestOf } from '../../project/test-nodes';
import { itemsOf, textOf } from '../../project/yaml/tree';
import type { ColumnName } from '../../semantic/column';
import { columnNamed } from '../../semantic/declared-columns';
import { loweredOf } from '../../semantic/lowered';
import { runsOf } from '../../semantic/runs';
import { hasSql, sqlOf } from '../../semantic/sql';
import { columnChangeOf } from './column-change';
import { twinOf } from './twins';

interface BrokenRead {
  readonly column: ColumnName;
  readonly reader: Node;
  readonly location: Location;
}

/** By key, the first place where the node's SQL names a column that is certainly not there. */
const missingColumnsOf = query((node: Node): ReadonlyMap<string, Location> => {
  const places = new Map<string, Location>();
  for (const run of runsOf(node)) {
    const { sql, references } = loweredOf(node, run);
    const missing = references.filter(({ column }) => column.kind === 'unresolved' && column.cause === 'missing');
    for (const { column, nameSpan } of missing.sort((a, b) => a.start - b.start)) {
      if (!places.has(column.key)) places.set(column.key, sql.map.originOf(nameSpan).site);
    }
  }
  return places;
});

function readInSql(reader: Node, { key }: ColumnName): Location | undefined {
  const location = missingColumnsOf(reader).get(key);
  const twin = location && twinOf(reader);
  return twin && missingColumnsOf(twin).has(key) ? undefined : location;
}

/** A test whose macro is in a package that is not installed is taken to read the column that it stands under. */
function readByTest(reader: Node, node: Node, column: ColumnName): Location | undefined {
  const generic = genericTestOf(reader);
  if (!generic) return undefined;
  const { test, subject } = generic;
  const standsUnder = subject === node && test.column !== undefined && columnNamed([column], test.column);
  const isBroken = readInSql(reader, column) ?? (standsUnder && sqlOf(reader, 'first').unknowns.length > 0);
  return isBroken ? test.location : undefined;
}

/** A snapshot's config names columns of its own query. */
function readBySnapshot(node: Node, column: ColumnName): Location | undefined {
  return ['updated_at', 'check_cols', 'unique_key']
    .flatMap((key) => settingsOf(node, key).at(-1)?.value ?? [])
    .flatMap((value) => [value, ...itemsOf(value)])
    .find((value) => columnNamed([column], textOf(value) ?? ''));
}

function readBy(reader: Node, node: Node, column: ColumnName): Location | undefined {
  if (reader === node) return node.kind === 'snapshot' ? readBySnapshot(node, column) : undefined;
  if (reader.kind === 'analysis') return undefined;
  return hasSql(reader) ? readInSql(reader, column) : readByTest(reader, node, column);
}

/** One for each column and reader. A child that only passes the column on has lost it too, and has its own. */
export function brokenReadsOf(node: Node): BrokenRead[] {
  const { lists, removed = [] } = columnChangeOf(node) ?? {};
  return (lists ? removed : []).flatMap((column) =>
    [node, ...childrenOf(node)].flatMap((reader) => {
      const location = readBy(reader, node, column);
      return location ? [{ column, reader, location }] : [];
    }),
  );
}
