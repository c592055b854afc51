// What is known of a time's columns beyond the SQL at hand: from parents, types, and what a write stores in its target.
import { isDeepStrictEqual } from 'node:util';
import { once } from '../../base/query';
import { configOf } from '../../compile/config';
import { textOf } from '../../plan/config-values';
import type { Node } from '../../project/handles';
import type { Column, Stored } from '../../semantic/column';
import { columnQuery } from '../../semantic/column-query';
import { columnNamed } from '../../semantic/declared-columns';
import { schemaOf } from '../../semantic/schema';
import { mayBeSameTable, type TableIdentity } from '../../semantic/table';
import { isTemporal, type SqlType } from '../../semantic/types/type';
import { writtenType } from '../../semantic/types/written-type';
import { writtenColumn, type Operation } from '../../semantic/write';
import type { Conventions } from '../conventions';
import { linkId } from '../lineage/links';
import { coarser, commonGrain, GRAINS, type Grain } from './grain';
import { outputTimeOf, type TimeShape } from './output-times';
import type { TimeValue } from './time-value';
import { timeValueOf } from './time-value-of';
import type { ZoneConversion } from './zones';

export interface Timeline {
  readonly grain: Grain | undefined;
  /** The columns that it is made of, in every table on the way, the nearest first. */
  readonly roots: readonly Root[];
  /** It was only copied, cut and moved, all the way from the first table. */
  readonly isExact: boolean;
  /** It is a reading of the clock, here or in a parent. */
  readonly isClock: boolean;
  /** There may be more roots than those. */
  readonly hasUnknownPart: boolean;
  /** Those on its way from the first table. Absent unless all else that was done to it is followed. */
  readonly conversions: readonly ZoneConversion[] | undefined;
}

export interface Root {
  readonly id: string;
  readonly table: TableIdentity;
  readonly name: string;
  readonly isTime: boolean;
  /** It is its source's `loaded_at_field`. */
  readonly isLoadedAt: boolean;
}

const MOST_ROOTS = 50;

function grainOfType(type: SqlType | undefined): Grain | undefined {
  if (type?.family === 'date') return 'day';
  return type?.family === 'timestamp' ? 'instant' : undefined;
}

const grainsByNameFor = once<Conventions, Map<string, readonly Grain[]>>(() => new Map());

/** `date_hour` is an hour and `order_month_date` a month, but `day_started_at` is an instant. */
export function grainNamedBy(conventions: Conventions, name: string): Grain | undefined {
  const known = grainsByNameFor(conventions);
  const named =
    known.get(name) ?? GRAINS.filter((grain) => conventions.suggests(grain === 'instant' ? 'timestamp' : grain, name));
  known.set(name, named);
  return named.find((grain) => grain !== 'day') ?? named[0];
}

/** A union of a hundred tables has thousands, so it stops when it has enough. */
function nearestRootsOf(lines: readonly Timeline[]): Root[] {
  const byId = new Map<string, Root>();
  for (const { roots } of lines) {
    for (const root of roots) {
      if (byId.size === MOST_ROOTS) return [...byId.values()];
      if (!byId.has(root.id)) byId.set(root.id, root);
    }
  }
  return [...byId.values()];
}

/** Of the value, given those of its columns. */
function timelineAlong(value: TimeShape, ofColumns: readonly Timeline[]): Timeline {
  const { floor, ceiling, isExact, base } = value;
  const [first, ...rest] = ofColumns.map(({ grain }) => grain);
  const own = isExact ? rest.reduce((a, b) => a && b && commonGrain(a, b), first) : undefined;
  const raised = own && floor ? coarser(own, floor) : (own ?? floor);
  return {
    grain: raised && ceiling ? commonGrain(raised, ceiling) : raised,
    roots: nearestRootsOf(ofColumns),
    isExact: isExact && ofColumns.every((line) => line.isExact),
    isClock: base === 'clock' || (ofColumns.length > 0 && ofColumns.every((line) => line.isClock)),
    hasUnknownPart: value.hasUnknownPart === true || ofColumns.some((line) => line.hasUnknownPart),
    conversions: conversionsAlong(value, ofColumns),
  };
}

function conversionsAlong(value: TimeShape, [only, another]: readonly Timeline[]): Timeline['conversions'] {
  const own = value.isExact ? [] : value.conversions;
  if (!own || another) return undefined;
  return only ? only.conversions && [...only.conversions, ...own] : own;
}

const OF_FIRST_TABLE: Timeline = {
  grain: undefined,
  roots: [],
  isExact: true,
  isClock: false,
  hasUnknownPart: false,
  conversions: [],
};

/** A date is a whole day whatever it was made of. A timestamp is any instant, unless the SQL shows it to be cut. */
function withType(line: Timeline, type: SqlType | undefined): Timeline {
  const typed = grainOfType(type);
  return { ...line, grain: line.grain && typed ? coarser(line.grain, typed) : (line.grain ?? typed) };
}

/** Of a column of an input, with no guess from its name. */
export function timelineInTable(column: Stored): Timeline {
  const { table, key, name, type } = column;
  const line = withType(table.node && !table.isThis ? timelineOfColumn(table.node, key) : OF_FIRST_TABLE, type);
  const loadedAt = table.node?.kind === 'source' ? textOf(configOf(table.node).get('loaded_at_field')) : undefined;
  const isLoadedAt = loadedAt !== undefined && columnNamed([column], loadedAt) !== undefined;
  const identity = { name: table.name, node: table.node };
  const root = { id: linkId(column), table: identity, name, isTime: isTemporal(type), isLoadedAt };
  return { ...line, roots: [root, ...line.roots] };
}

const timelineOfColumn: (node: Node, key: string) => Timeline = columnQuery((node, key): Timeline => {
  const time = outputTimeOf(node, key);
  return time ? withType(timelineAlong(time, time.columns.map(timelineInTable)), time.type) : OF_FIRST_TABLE;
}, isDeepStrictEqual);

/** The nearest name that says anything may make the grain coarser than its type does. */
function withNames(line: Timeline, conventions: Conventions, names: readonly string[]): Timeline {
  for (const name of names) {
    const named = grainNamedBy(conventions, name);
    if (named) return { ...line, grain: coarser(named, line.grain ?? named) };
  }
  return line;
}

/** Conventions last for one check, so no file changes while they hold a timeline. */
const sourceTimelinesFor = once<Conventions, Map<Stored, Timeline>>(() => new Map());

function timelineOfSource(column: Stored, conventions: Conventions): Timeline {
  const timelines = sourceTimelinesFor(conventions);
  const known = timelines.get(column);
  if (known) return known;
  const line = timelineInTable(column);
  const named = withNames(line, conventions, line.isExact ? line.roots.map(({ name }) => name) : [column.name]);
  timelines.set(column, named);
  return named;
}

/** What the operation puts into a column of its target. */
export function storedValueOf(operation: Operation, name: string): TimeValue | undefined {
  const column = writtenColumn(operation, name);
  return column && timeValueOf(operation.lowered, column);
}

function typeInTarget({ model, partitioning }: Operation, { type, key }: Stored): SqlType | undefined {
  const [partition] = partitioning?.exprs ?? [];
  const dataType = partition?.kind === 'column' && partition.column.key === key ? partitioning?.dataType : undefined;
  const declared = type ?? (model && schemaOf(model).columns.find((column) => column.key === key)?.type);
  return declared ?? (dataType === undefined ? undefined : writtenType(dataType));
}

function timelineInTarget(operation: Operation, column: Stored, conventions: Conventions): Timeline {
  const stored = storedValueOf(operation, column.name);
  const ofColumns = stored?.columns.map((each) => timelineOfSource(each, conventions)) ?? [];
  const line = stored
    ? timelineAlong(stored, ofColumns)
    : { ...OF_FIRST_TABLE, isExact: false, conversions: undefined };
  return withType(line.grain ? line : withNames(line, conventions, [column.name]), typeInTarget(operation, column));
}

/** Each arm of a union may have its own watermark, and the target's column is made of all the arms. */
const targetTimelinesFor = once<Conventions, Map<Column, Timeline>>(() => new Map());

function rememberedTimelineInTarget(operation: Operation, column: Stored, conventions: Conventions): Timeline {
  const known = targetTimelinesFor(conventions);
  const written = writtenColumn(operation, column.name) ?? column;
  const line = known.get(written) ?? timelineInTarget(operation, column, conventions);
  known.set(written, line);
  return line;
}

export function timelineOf(operation: Operation, value: TimeValue, conventions: Conventions): Timeline {
  const { target } = operation;
  const ofColumns = value.columns.map((column) =>
    target && mayBeSameTable(column.table, target)
      ? rememberedTimelineInTarget(operation, column, conventions)
      : timelineOfSource(column, conventions),
  );
  return timelineAlong(value, ofColumns);
}

/** Whether the two are made of one column, in any table on the way. */
export const shareRoot = (a: Timeline, b: Timeline): boolean =>
  a.roots.some((root) => b.roots.some(({ id }) => id === root.id));
