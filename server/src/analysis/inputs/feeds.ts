// Feeds that move one watermark on together, so that the slower loses rows.
import { isDeepStrictEqual } from 'node:util';
import type { Node } from '../../project/handles';
import type { Stored } from '../../semantic/column';
import { columnQuery, outputColumn } from '../../semantic/column-query';
import { isIncremental } from '../../semantic/effect';
import { isCall, isNo, numberIn, type Call } from '../../semantic/expr';
import { upstreamOf } from '../../semantic/follow';
import type { Relation, SetOperation } from '../../semantic/relation';
import { tableId } from '../../semantic/table';
import type { Write } from '../../semantic/write';
import { rereads } from '../increments/guards';
import { conditionsAmong } from '../predicates/conditions';
import { flowInto, flowOf, readsTarget, relationsOf } from '../predicates/flow';
import { targetWatermarksOf, type RowBound } from '../predicates/row-bounds';
import { outputTimeOf } from '../time/output-times';
import { storedValueOf, timelineOf } from '../time/timeline';
import { nameOfTable, rootsOf, type InputBehaviour } from './behaviour';
import { lookBackOf, ownBoundsOf, type OwnBound } from './missed-rows';
import { routesOf, type Route } from './routes';
import { aloneAddsRows, mirrorsItsInputs } from './upkeep';

export interface SharedWatermark {
  /** Each feed that may fall behind, with its bound. */
  readonly feeds: readonly OwnBound[];
  /** Of all the tables that move the watermark on. */
  readonly names: readonly string[];
  /** Absent where it is in a model that this one reads. */
  readonly union: SetOperation | undefined;
}

/** Whether the maximum is that of all stored rows, and not of one feed's. */
function isOverAllRows(write: Write, max: Call | undefined): boolean {
  const aggregate = relationsOf(write).find((each) => each.kind === 'aggregate' && max && each.calls.includes(max));
  if (aggregate?.kind !== 'aggregate' || aggregate.groups.length > 0 || max?.filter) return false;
  return ![...flowInto(aggregate.input)].some(({ kind }) => kind === 'filter' || kind === 'join');
}

const armOf = ({ steps }: Route, union: SetOperation): Relation | undefined => steps[steps.indexOf(union) - 1];

/** As by `where 1 = 2`, for an arm that only a first run reads. */
const isSwitchedOff = ({ steps }: Route): boolean =>
  conditionsAmong(steps).some(({ expr }) => {
    const [left, right] = isCall(expr, '=') ? expr.args.map(numberIn) : [];
    return (
      (expr.kind === 'literal' && isNo(expr.value)) || (left !== undefined && right !== undefined && left !== right)
    );
  });

/** Tables that are built from one table keep in step. */
function areIndependent(a: Stored, b: Stored): boolean {
  const behind = new Set(rootsOf(a).map(({ table }) => tableId(table)));
  return !rootsOf(b).some(({ table }) => behind.has(tableId(table)));
}

/** The tables in other arms of the union whose times go into the same column of the target. */
function rivalsOf(write: Write, { route, bound, column }: OwnBound, union: SetOperation): string[] {
  const stored = storedValueOf(write, bound.limit.columns[0]?.name ?? '');
  const arm = armOf(route, union);
  if (!arm || !stored?.isExact || !stored.columns.includes(column)) return [];
  const others = routesOf(write).filter((other) => {
    const otherArm = armOf(other, union);
    if (!otherArm || otherArm === arm || isSwitchedOff(other)) return false;
    // A table that is joined to stored rows, to fill them in, is no feed.
    return other.isLeading || ![...flowInto(otherArm)].some((each) => readsTarget(write, each));
  });
  const tables = new Set(others.map(({ scan }) => scan.table));
  return stored.columns
    .filter((each) => tables.has(each.table) && areIndependent(each, column))
    .map(({ table }) => nameOfTable(table));
}

/** The tables whose times a union puts into a column of a view, or of another model that is built anew. */
const feedsOfColumn: (node: Node, key: string) => readonly string[] = columnQuery((node, key): readonly string[] => {
  const time = mirrorsItsInputs(node) ? outputTimeOf(node, key) : undefined;
  const [first, ...others] = time?.columns ?? [];
  if (!first || !time?.isExact || time.hasFallback) return [];
  if (others.length === 0) return first.table.node ? feedsOfColumn(first.table.node, first.key) : [];
  const output = outputColumn(node, key);
  const kinds = [...upstreamOf(output ? [output.column] : [])].map((value) =>
    value.kind === 'merged' ? value.by : value.kind,
  );
  const rivals = others.filter((each) => areIndependent(each, first));
  if (!kinds.includes('union') || kinds.includes('unresolved') || rivals.length === 0) return [];
  return [first, ...rivals].map(({ table }) => nameOfTable(table));
}, isDeepStrictEqual);

/** A look-back gives a slower feed time to catch up, and so does starting from a whole day. */
function leavesNoSlack(write: Write, inputs: InputBehaviour, bound: RowBound): boolean {
  if (lookBackOf(write, bound) !== 0) return false;
  const { grain } = timelineOf(write, bound.limit, inputs.conventions);
  return grain === undefined || grain === 'instant' || rereads(write, bound, inputs.conventions) === false;
}

function sharedAmong(write: Write, exposed: readonly OwnBound[]): SharedWatermark | undefined {
  for (const union of flowOf(write).filter((each) => each.kind === 'set operation')) {
    const feeds = union.operator === 'union' ? exposed.filter((own) => rivalsOf(write, own, union).length > 0) : [];
    const [first] = feeds;
    if (first) return { feeds, names: [nameOfTable(first.column.table), ...rivalsOf(write, first, union)], union };
  }
  for (const own of exposed) {
    const { route, bound, column } = own;
    // A filter of its own may keep the rows of just one feed.
    const takesAllRows = conditionsAmong(route.steps).every(({ expr }) => expr === bound.condition.expr);
    const isStored = storedValueOf(write, bound.limit.columns[0]?.name ?? '')?.columns.includes(column);
    const names = column.table.node && takesAllRows && isStored ? feedsOfColumn(column.table.node, column.key) : [];
    if (names.length > 0) return { feeds: [own], names, union: undefined };
  }
  return undefined;
}

export function sharedWatermarkOf(write: Write, inputs: InputBehaviour): SharedWatermark | undefined {
  if (!isIncremental(write.effect) || !targetWatermarksOf(write).some((bound) => lookBackOf(write, bound) === 0))
    return undefined;
  const exposed = ownBoundsOf(write).filter(
    ({ bound, column }) =>
      bound.from === 'target' &&
      leavesNoSlack(write, inputs, bound) &&
      isOverAllRows(write, bound.limit.reading) &&
      !inputs.notesArrival(column),
  );
  const shared = sharedAmong(write, exposed);
  return shared && aloneAddsRows(write) ? shared : undefined;
}
