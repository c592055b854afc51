// How a node's columns differ from those that it has in the baseline.
import { isDeepStrictEqual } from 'node:util';
import { flatMapQuery } from '../../base/batches';
import { query, sameItems, sameMembers } from '../../base/query';
import { reachable } from '../../base/reachable';
import type { Node } from '../../project/handles';
import { assumesOutput } from '../columns/assumptions';
import type { ColumnName } from '../columns/column';
import { linkId } from '../columns/lineage';
import { namesOf } from '../columns/names';
import { outputOf, resultOf } from '../columns/results';
import { shapeOf } from '../columns/shape';
import { trailOf } from '../columns/trail';
import { hasSql } from '../../semantic/sql';
import { passageOf } from './column-passage';
import type { Edit } from './edit';
import { payloadNotIn } from './payload-change';
import { builtChildrenOf, nodesTouchedBy } from './reach';
import { builderOfStoredTable } from './stored-table';
import { twinOf } from './twins';

export interface ColumnChange {
  readonly added: readonly ColumnName[];
  readonly removed: readonly ColumnName[];
  /** Both in order. Absent where a star also lets through columns that only the warehouse knows. */
  readonly lists?: { readonly before: readonly ColumnName[]; readonly now: readonly ColumnName[] };
}

export const keysOf = (columns: readonly ColumnName[]): string[] => columns.map(({ key }) => key);

/** A column whose name the engine makes up cannot be told from another. */
export function columnsNotIn(others: readonly ColumnName[], columns: readonly ColumnName[]): ColumnName[] {
  const known = new Set(['', ...keysOf(others)]);
  return columns.filter(({ key }) => !known.has(key));
}

/** No column has this key, so its trail ends at the tables whose unlisted columns a node passes on. */
const UNLISTED = '\0';

function opensSameTables(node: Node, twin: Node): boolean {
  const [now, before] = [trailOf(node, UNLISTED), trailOf(twin, UNLISTED)];
  return now.gaps.length + before.gaps.length === 0 && sameItems(now.links.map(linkId), before.links.map(linkId));
}

/** Whether it is named beside an open star, which would repeat the name if its table had it too. */
function isBesideStar(node: Node, name: ColumnName): boolean {
  const { names, columns } = passageOf(node, name.key).at(-1) ?? {};
  const column = columns?.at(-1);
  if (!names || column?.kind !== 'selected') return false;
  const select = column.scope?.owner;
  if (select?.kind !== 'select' || !select.items.some((item) => item === column.item)) return false;
  const { gap } = resultOf(names, select);
  return !gap || gap.suppose(name) !== undefined;
}

function changeBetween(node: Node, twin: Node): ColumnChange | undefined {
  const [now, before] = [shapeOf(node), shapeOf(twin)];
  if (now.columns.length + before.columns.length === 0 && hasSql(node) && hasSql(twin)) {
    const [added, removed] = [payloadNotIn(twin, node), payloadNotIn(node, twin)];
    return added.length + removed.length > 0 ? { added, removed } : undefined;
  }
  if (sameItems(keysOf(now.columns), keysOf(before.columns))) return undefined;
  const [added, removed] = [columnsNotIn(before.columns, now.columns), columnsNotIn(now.columns, before.columns)];
  if (!now.gap && !before.gap) return { added, removed, lists: { now: now.columns, before: before.columns } };
  if (!now.gap || !before.gap || !opensSameTables(node, twin)) return undefined;
  return {
    added: added.filter((column) => isBesideStar(node, column)),
    removed: removed.filter((column) => isBesideStar(twin, column)),
  };
}

/** Undefined for a new node, and where the columns are as they were or cannot be compared. */
export const columnChangeOf = query((node: Node): ColumnChange | undefined => {
  const twin = twinOf(node);
  return twin && changeBetween(node, twin);
}, isDeepStrictEqual);

/** Those of an incremental run, where they are known to differ from a first run's. */
function divergentColumnsOf(node: Node): ColumnName[] | undefined {
  if (!hasSql(node) || shapeOf(node).gap) return undefined;
  const names = namesOf(node, 'incremental');
  const { list, gap } = outputOf(names);
  if (gap || names.sql.errors.length > 0 || assumesOutput(names)) return undefined;
  return sameItems(keysOf(list), keysOf(shapeOf(node).columns))
    ? undefined
    : list.map(({ name, key }) => ({ name, key }));
}

/** The same for what the next run loads into a stored table, which may be another select than a first run's. */
export const loadChangeOf = query((node: Node): ColumnChange | undefined => {
  const twin = builderOfStoredTable(node);
  if (!twin) return undefined;
  const [selected, selectedBefore] = [divergentColumnsOf(node), divergentColumnsOf(twin)];
  if (!selected && !selectedBefore) return columnChangeOf(node);
  const [built, stored] = [shapeOf(node), shapeOf(twin)];
  const [now, before] = [selected ?? built.columns, selectedBefore ?? stored.columns];
  if (built.gap ?? stored.gap ?? sameItems(keysOf(now), keysOf(before))) return undefined;
  return {
    added: columnsNotIn([...stored.columns, ...before], now),
    removed: columnsNotIn([...now, ...columnsNotIn(before, stored.columns)], stored.columns),
    lists: { now, before: stored.columns },
  };
}, isDeepStrictEqual);

const isReshaped = (node: Node): boolean => (columnChangeOf(node) ?? loadChangeOf(node)) !== undefined;

/** A new node has no columns to compare, and may still change those of its children. */
const mayReshapeChildren = (node: Node): boolean => !twinOf(node) || isReshaped(node);

const startsOfChange = flatMapQuery(nodesTouchedBy, (node) => (mayReshapeChildren(node) ? [node] : []));

/** The nodes whose columns the edit may have changed. Nothing below an unchanged node is compiled. */
export const nodesReshapedBy = query((edit: Edit): ReadonlySet<Node> => {
  const reached = reachable(startsOfChange(edit), (node) => builtChildrenOf(node).filter(mayReshapeChildren));
  return new Set([...reached].filter(isReshaped));
}, sameMembers);
