// Makes up the rows of one event: a row of each input that a route needs, with values that join and pass its filters.
import { cutTo, DAY, MINUTE, SECOND, timestampText } from '../../analysis/time/calendar';
import type { Cell } from '../engine';
import { isTime, type Domain, type Input, type Pins, type Route, type Slot, type World } from '../world/world';
import type { Change, Row } from './history';

/** What the rows of different events have in common: all that they are grouped by, what windows are partitioned by, or nothing. */
export type Variety = 'recurring' | 'partitioned' | 'distinct';

export interface EventPlan {
  /** When it took place. */
  readonly time: number;
  /** When its rows reached the warehouse, if that was later. */
  readonly arrival?: number;
  /** Orders it among the events, if that is not the order in which they are made. */
  readonly rank?: number;
  /** Takes the values that filters turn away. */
  readonly isOdd?: boolean;
  /** Values that only a name says are new in each event recur too. */
  readonly sharesEventIds?: boolean;
  readonly routes?: readonly Route[];
  /** The position of each value that recurs, where it is not to be the usual one. */
  readonly recurring?: number;
  /** A frozen input that has a row in it all the same. */
  readonly thaws?: Input;
  /** Values in place of those that its route demands. */
  readonly pins?: Pins;
  /** Times that lie two days after it, as that of an expiry does. */
  readonly ahead?: readonly Slot[];
  /** Its timestamps have a fraction of a second. */
  readonly hasFraction?: boolean;
}

/** Rounding takes as much from it as cutting does, to any number of digits. */
const FRACTION = '.111111';

const LETTERS = 'abcdefghijklmnopqrstuvwxyz';

/** `a` to `z`, and then `za`, `zb` and on, so that they sort as their numbers do. */
const textFor = (number: number): string =>
  number <= 26
    ? LETTERS.charAt(Math.max(number, 1) - 1)
    : `z${LETTERS.charAt(Math.floor(number / 26) % 26)}${LETTERS.charAt(number % 26)}${number >= 676 ? number : ''}`;

/** The nth value of a domain that no filter turns away. */
export function valueAt(domain: Domain, position: number): string {
  const { role, sumOffset = 0, stride, ceiling, rejected, affixes } = domain;
  const offset = sumOffset < (ceiling ?? Infinity) ? Math.max(domain.offset, sumOffset) : domain.offset;
  if (role === 'boolean') return String(!rejected.has('true'));
  const { prefix = '', suffix = '' } = affixes ?? {};
  const textOf = (number: number): string => (role === 'number' ? String(number) : prefix + textFor(number) + suffix);
  const isCapped = ceiling !== undefined && (ceiling > offset || offset === 0);
  const uncapped = (position - 1) * stride + 1 + offset;
  const number = isCapped ? Math.min(uncapped, ceiling) : uncapped;
  return rejected.has(textOf(number)) ? textOf(number + 10_000) : textOf(number);
}

export const timeIn = (slot: Slot, time: number): string =>
  timestampText(cutTo(time + Math.min(slot.domain.offset, 5) * MINUTE, slot.grain));

/** Two events in three share the first value, and the third brings a new one. */
const recurringPosition = (rank: number): number => (rank % 3 === 2 ? (rank + 4) / 3 : 1);

export class EventMaker {
  private events = 0;
  private rows = 0;
  private readonly keysTaken = new Set<string>();

  constructor(
    private readonly world: World,
    private readonly variety: Variety,
  ) {}

  newRowId(): number {
    return ++this.rows;
  }

  /** Keeps a place in the order for an event that is made later. */
  reserveRank(): number {
    return ++this.events;
  }

  make(plan: EventPlan): Change[] {
    const rank = plan.rank ?? ++this.events;
    const { routes } = this.world;
    return (plan.routes ?? routes).flatMap((route) => {
      const place = routes.indexOf(route);
      const serial = (rank - 1) * routes.length + place + 1;
      // Each arm of a union has its own instant, so that no two rows tie.
      const own = { ...plan, time: plan.time + place * SECOND, arrival: (plan.arrival ?? plan.time) + place * SECOND };
      return [...route.inputs].flatMap((input) =>
        shapesFor(input, route).flatMap((pins, shape) => {
          const cellOf = (slot: Slot): Cell =>
            this.cellOf(slot, own, pins, { rank, serial, shape, shapes: route.shapes.length });
          const row = {
            id: this.newRowId(),
            event: serial,
            input,
            cells: new Map(input.slots.map((slot) => [slot, cellOf(slot)])),
          };
          return this.takesKeys(row) ? { kind: 'insert' as const, row } : [];
        }),
      );
    });
  }

  private cellOf(
    slot: Slot,
    plan: EventPlan,
    pins: Pins,
    { rank, serial, shape, shapes }: Record<'rank' | 'serial' | 'shape' | 'shapes', number>,
  ): Cell {
    const { domain } = slot;
    const pinned = (plan.pins?.has(domain) ? plan.pins : pins).get(domain);
    const mayBeOdd = plan.isOdd && domain.slots.every(({ isJoined, isInTargetKey }) => !isJoined && !isInTargetKey);
    if (mayBeOdd && domain.rejected.size > 0) return [...domain.rejected][0] ?? null;
    if (pinned !== undefined) return pinned;
    if (isTime(slot)) {
      const time = slot.notes === 'load' ? (plan.arrival ?? plan.time) : plan.time;
      const text = timeIn(slot, plan.ahead?.includes(slot) ? time + 2 * DAY : time);
      const holdsFraction = slot.grain === 'instant' && slot.column.type?.family === 'timestamp';
      return plan.hasFraction && holdsFraction ? text + FRACTION : text;
    }
    if (domain.preferred !== undefined) return domain.preferred;
    const recurs = domain.recurs === 'freely' || (domain.recurs === 'together' && plan.sharesEventIds);
    if (recurs && (this.variety === 'recurring' || (this.variety === 'partitioned' && domain.isPartition)))
      return valueAt(domain, plan.isOdd ? 1 : (plan.recurring ?? recurringPosition(rank)));
    // Rows of one event in one table share what they are joined and ordered by, and differ in all else.
    const isShared =
      domain.isGrouping || domain.slots.some(({ isJoined, isBounded }) => isJoined || isBounded) || domain.isSelfJoined;
    const most = Math.max(...this.world.routes.map((route) => route.shapes.length), shapes);
    return valueAt(domain, (serial - 1) * most + (isShared ? 0 : shape) + 1);
  }

  /** False where an earlier row has one of its keys. That row then serves this event too. */
  private takesKeys({ input, cells }: Row): boolean {
    const keys = input.keys.map((key, index) => JSON.stringify([input.id, index, key.map((slot) => cells.get(slot))]));
    if (keys.some((key) => this.keysTaken.has(key))) return false;
    for (const key of keys) this.keysTaken.add(key);
    return true;
  }
}

/** Those that differ in a slot of this input. */
function shapesFor({ slots }: Input, { shapes }: Route): Pins[] {
  const seen = new Set<string>();
  return shapes.filter((pins) => {
    const values = JSON.stringify(slots.map(({ domain }) => [pins.has(domain), pins.get(domain)]));
    const isNew = !seen.has(values);
    seen.add(values);
    return isNew;
  });
}

export const rowsOf = (changes: readonly Change[], input: Input): Row[] =>
  changes.map(({ row }) => row).filter((row) => row.input === input);
