// The tables that a load reads, and what rows must be like to get through it.
import type { Declared } from '../../analysis/declarations';
import type { Grain } from '../../analysis/time/grain';
import type { Location } from '../../base/source-file';
import type { Node } from '../../project/handles';
import type { ColumnName } from '../../semantic/column';
import type { Nullability } from '../../semantic/nullability';
import type { Table } from '../../semantic/table';
import type { SqlType } from '../../semantic/types/type';
import type { Cell } from '../engine';
import type { NotRun } from '../not-run';
import type { TimeFormat } from '../../analysis/time/time-format';
import type { Divisor } from './divisors';
import type { Summaries } from './summaries';
import type { MovingBound } from './timing';
import type { TwinViews } from './twin-views';

export interface World {
  readonly inputs: readonly Input[];
  /** The views and ephemeral models that are worked out, and not made up. */
  readonly views: ReadonlySet<Node>;
  readonly twins: TwinViews | undefined;
  /** The ways that rows take to the target: one for each arm of a union. */
  readonly routes: readonly Route[];
  /** For each arm of an OR that lets a row past the increment's filter, the values that it demands. */
  readonly escapes: readonly Pins[];
  readonly timing: Timing;
  /** The comparisons with a limit that moves from run to run. */
  readonly bounds: readonly MovingBound[];
  /** The filters that select the increment, in written order. */
  readonly filters: readonly IncrementFilter[];
  /** By their text, the conditions that made-up rows cannot meet, and that are taken to be true. */
  readonly waived: ReadonlySet<string>;
  /** The keys of the target's columns that only record the run. */
  readonly stamps: ReadonlySet<string>;
  /** Why a difference on these rows would prove nothing. */
  readonly doubt: NotRun | undefined;
  /** By name, the functions that a watermark, a partition or a value that is read back is made with, and those of the key. */
  readonly callsInIncrement: readonly string[];
  readonly callsInKey: readonly string[];
  readonly divisors: readonly Divisor[];
  readonly summaries: Summaries;
  /** The same key may come again, since an input is a log of changes to it. */
  readonly keyRecurs: boolean;
  /** The table's rows are grouped by these too, and its key lacks them. */
  readonly finerThanKey: readonly Slot[];
  /** The load sets a new row beside the one before or after it, so one run may bring several versions of a key. */
  readonly ordersVersions: boolean;
  /** A column of the target compares these with the clock. */
  readonly testedByClock: readonly Slot[];
  /** Each change of a source row adds a row on purpose, and readers take the latest. */
  readonly keepsVersions: boolean;
  /** Each run is given its period, as by a scheduler, which runs each once and leaves none out. */
  readonly runsOncePerPeriod: boolean;
  /** A model's var gives the end of that period. */
  readonly endsAtDateVar: boolean;
  /** Why new rows that go wrong may only show that the model has another schedule than a daily one. */
  readonly scheduleDoubt: NotRun | undefined;
  /** The time of the run is part of the target's key or partition. */
  readonly keyReadsClock: boolean;
  /** A full refresh starts at a time that moves, and is taken to start before all rows. */
  readonly hasBuildWindow: boolean;
  /** Whether the load itself reads the table. */
  reads(table: Table): boolean;
  /** By the key of a column of the target, the slots that it is made of. */
  slotsBehind(key: string): readonly Slot[];
}

/** A stored table whose rows are made up. */
export interface Input {
  /** A node's id, or `table.<name>`. */
  readonly id: string;
  readonly name: string;
  readonly table: Table;
  readonly columns: InputColumn[];
  readonly slots: Slot[];
  readonly declared: Declared;
  /** No two rows agree on all the slots of one of these. */
  keys: (readonly Slot[])[];
  hasDeclaredKey: boolean;
  /** One of its columns, read or not, is named for the time of a row's last change. */
  notesChanges: boolean;
  /** The workspace knows all its columns, and their order. */
  isComplete: boolean;
  /** It is the first table of a FROM clause all the way down, so that its rows become the target's. */
  isLeading: boolean;
  /** An outer join may find no row of it. */
  isOptional: boolean;
  /** Only a full refresh reads it, so its author holds it to be complete. */
  isFrozen: boolean;
}

export interface InputColumn extends ColumnName {
  type: SqlType | undefined;
  nullability: Nullability;
  /** Empty where nothing reads it. A column whose slots have paths holds JSON. */
  readonly slots: Slot[];
}

/** A column of an input, or a path into one. */
export interface Slot {
  readonly input: Input;
  readonly column: InputColumn;
  readonly path: readonly string[];
  /** The last key of its path, or else the column's name. */
  readonly name: string;
  domain: Domain;
  /** A time in it is cut down to this. */
  grain: Grain;
  /** A time in it is held in this form, such as the number of its month. */
  format?: TimeFormat;
  /** A time in it is held as a number with so many for each second. One where it is left out. */
  ticksPerSecond?: number;
  /** All that an `accepted_values` test allows. */
  accepted?: readonly string[];
  /** What a time in it notes. Absent where nothing tells. */
  notes: 'load' | 'change' | 'event' | undefined;
  /** It surely holds the time of the row's arrival: the table says so, or its SQL reads the clock. */
  isArrival: boolean;
  /** A filter compares it with a limit that moves from run to run. */
  isBounded: boolean;
  isJoined: boolean;
  /** The target's key, or its partition, is made of it. */
  isInTargetKey: boolean;
  /** The load looks for a change in it. */
  isCompared: boolean;
  isFiltered: boolean;
  /** The SQL skips its NULLs with IGNORE NULLS, so it has some. */
  isSparse: boolean;
}

export type Role = 'text' | 'boolean' | 'number' | 'time';

/** Slots that joins make equal. Within one event they have one value. */
export interface Domain {
  readonly slots: Slot[];
  role: Role | undefined;
  /** Rows are grouped by it, so it is worth giving one value to several events. */
  isGrouping: boolean;
  /** A window is partitioned by it. */
  isPartition: boolean;
  /** A table is joined to itself on it. */
  isSelfJoined: boolean;
  /** `together` is where only a name or the key says that rows which share a value arrive at once. */
  recurs: 'never' | 'together' | 'freely';
  /** Added to each number, or in minutes to each time, so that a comparison holds. */
  offset: number;
  /** The offset with which one row passes a test of its group's sum. It gives way to the ceiling. */
  sumOffset?: number;
  /** Between the numbers of two events. Above one, it leaves room for the offsets within an event. */
  stride: number;
  /** No number is above it. */
  ceiling: number | undefined;
  /** A value that a CASE looks for, and one that a filter turns away. */
  preferred: string | undefined;
  /** What stands around each text, so that a key passes a LIKE and still differs from row to row. */
  affixes?: { readonly prefix: string; readonly suffix: string };
  readonly rejected: Set<Cell>;
  /** Every constant that a filter sets it against. */
  readonly listed: Set<Cell>;
  /** The nearest number that a filter such as `amount > 0` turns away. */
  outOfRange: number | undefined;
}

/** The values that filters demand. */
export type Pins = ReadonlyMap<Domain, Cell>;

export interface Route {
  readonly inputs: ReadonlySet<Input>;
  /** An input that is joined to itself under two filters needs a row for each. */
  readonly shapes: readonly Pins[];
}

/** Lengths of time are in milliseconds. */
export interface Timing {
  /** The latest date that the SQL names. */
  readonly after: number;
  /** How far back from the clock or the watermark the filters reach, ascending. */
  readonly lookbacks: readonly number[];
  /** The longest of those that end within a day, and so may part the rows of that day. */
  readonly raggedLookback: number | undefined;
  /** Set where each run takes only a stretch of time, so that none may be left out: how often it must run. */
  readonly cadence: number | undefined;
  /** How long a row may have to wait for the run that takes it. */
  readonly delay: number;
  /** The inputs hold whole days and nothing finer, so rows come once a day. */
  readonly isDaily: boolean;
  /** A limit is cut to the start of a week. */
  readonly goesByWeeks: boolean;
  readonly hasWatermark: boolean;
  /** Airflow gives a run the date on which it starts, whose rows have not all arrived. */
  readonly isTriggered: boolean;
  /** The stored watermark keeps less of a second than the time that it is compared with. */
  readonly cutsFractions: boolean;
  readonly hasClockWindow: boolean;
  /** A range of new or of stored rows ends at a time of the run's period, and takes that time in. */
  readonly hasClosedEnd: boolean;
}

export interface IncrementFilter {
  readonly location: Location;
  readonly inputs: ReadonlySet<Input>;
  /** It is a window by the clock that a model's full refresh has too. */
  readonly isInFullRefresh: boolean;
}

export const isBounded = ({ slots }: Input): boolean => slots.some((slot) => slot.isBounded);

/** Its rows are only looked up, so an old one can serve a new event. */
export const isLookup = (input: Input): boolean => !input.isLeading && !isBounded(input);

export const isTime = ({ domain }: Slot): boolean => domain.role === 'time';

export const isNumber = ({ domain }: Slot): boolean => domain.role === 'number';

/** Ascending. Undefined where no test limits its values. */
export function acceptedIn({ slots, role }: Domain): string[] | undefined {
  const accepted = role === 'number' || role === 'text' ? slots.find((slot) => slot.accepted)?.accepted : undefined;
  return role === 'number' ? accepted?.toSorted((a, b) => Number(a) - Number(b)) : accepted?.toSorted();
}

/** No join, key or moving limit depends on its value. */
export const hasNoTies = ({ slots }: Domain): boolean =>
  slots.every(
    (slot) => !slot.isJoined && !slot.isBounded && !slot.isInTargetKey && !slot.input.keys.flat().includes(slot),
  );

/** A filter on some route demands a value of it. */
export const isPinned = ({ domain }: Slot, routes: readonly Route[]): boolean =>
  routes.some(({ shapes }) => shapes.some((pins) => pins.has(domain)));
