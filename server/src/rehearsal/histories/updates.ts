// The scenario in which an old row of one input changes.
import { conventionsOf } from '../../analysis/conventions';
import { statedOf, type Stated } from '../../analysis/declarations';
import { MINUTE } from '../../analysis/time/calendar';
import type { Cell } from '../engine';
import type { Outline } from '../subject';
import { isBounded, isLookup, isPinned, isTime, type Input, type Slot, type World } from '../world/world';
import type { NewPlot } from './arrivals';
import {
  afterOldRows,
  asFurtherRow,
  eventsToEditIn,
  unexplainedWatermarksOf,
  UNUSED,
  updated,
  type Edit,
} from './edits';
import { timeIn, valueAt } from './events';
import type { History, Row } from './history';
import { LEAD } from './plot';
import type { Scenario, Trial } from './scenario';

const MOST_POINTERS = 2;
/** No more of the columns that a load compares than this are changed one at a time. */
const MOST_COMPARED = 3;

function otherValue(slot: Slot, row: Row): Cell {
  const { domain, isInTargetKey } = slot;
  const cell = row.cells.get(slot);
  if (domain.role === 'boolean') return String(cell !== 'true');
  if (isTime(slot)) return cell === null ? timeIn(slot, Date.UTC(2000, 0)) : null;
  if (isInTargetKey && domain.recurs === 'never') return valueAt(domain, UNUSED + row.id);
  return [valueAt(domain, 2), valueAt(domain, 1)].find((value) => value !== cell) ?? null;
}

/** In place of one that a filter demands: the usual other one, unless the filter lists that too. */
function unlistedValue(slot: Slot, row: Row): Cell {
  const { domain } = slot;
  const usual = otherValue(slot, row);
  if (domain.role === 'boolean' || usual === null || !domain.listed.has(usual)) return usual;
  const candidates = Array.from({ length: domain.listed.size + 1 }, (_, index) => valueAt(domain, index + 1));
  return candidates.find((value) => !domain.listed.has(value)) ?? usual;
}

/** Any update moves it, even that of a column which the load does not read. */
const isStamp = ({ notes }: Slot): boolean => notes === 'change' || notes === 'load';

const lists = (updates: Stated['updates'], { column }: Slot): boolean =>
  typeof updates === 'object' && updates.includes(column.name.toLowerCase());

export class Updates {
  private readonly stated: Stated;
  private readonly changeable: readonly Slot[];
  private readonly times: readonly Slot[];
  /** Those that the usual update changes. It leaves the row within its filters. */
  private readonly values: readonly Slot[];
  private readonly isExpected: boolean;
  /** Where a difference would fail the load, a watermark that nothing explains is given the benefit of the doubt. */
  private readonly watermarks: readonly Slot[];

  constructor(
    private readonly input: Input,
    private readonly world: World,
    private readonly outline: Outline,
    private readonly newPlot: NewPlot,
  ) {
    this.stated = input.table.node ? statedOf(input.table.node) : input.declared;
    this.isExpected = Boolean(input.declared.updates) || (outline.history !== undefined && input.isLeading);
    this.watermarks = this.isExpected ? unexplainedWatermarksOf(input, outline) : [];
    this.changeable = input.slots.filter((slot) => this.mayChange(slot));
    this.times = this.changeable.filter((slot) => isTime(slot) && !isStamp(slot) && !slot.isJoined);
    const plain = this.changeable.filter(
      (slot) =>
        !isPinned(slot, this.world.routes) && !isTime(slot) && (slot.domain.role !== 'boolean' || !slot.isFiltered),
    );
    // A history of nothing but times has only those to change.
    const tracked = this.trackedSlots();
    const times = tracked.filter((slot) => this.times.includes(slot) && !this.watermarks.includes(slot));
    this.values = plain.some((slot) => tracked.includes(slot)) ? plain : [...plain, ...times];
  }

  scenario(): Scenario | undefined {
    const { input, isExpected } = this;
    if (input.declared.updates === false) return undefined;
    const trials = [
      ...this.ofAllValues(),
      ...this.outOfFilters(),
      ...this.ofVersions(),
      ...this.ofVersionsInOneRun(),
      ...this.ofSomeValues(),
      ...this.ofTimes(),
      ...(isExpected ? [] : this.reassignments()),
    ];
    return trials.length > 0 ? { name: 'update', input, isExpected, trials } : undefined;
  }

  /** A load with no watermark may count on a stage that holds only the latest version of each key. */
  keptVersions(): Scenario | undefined {
    const { input } = this;
    if (isBounded(input) || !this.mayHoldVersions()) return undefined;
    const history = (): History => {
      const plot = this.newPlot();
      afterOldRows(plot, input, [asFurtherRow(plot, this.changing(this.values))]);
      return plot.run(plot.clock + LEAD).finish();
    };
    const trial = {
      when: `a run is repeated while ${input.name} holds two versions of a key`,
      assumption: `${input.name} holds only the latest of a key's stored versions`,
      history,
    };
    return { name: 'rerun', input, isExpected: false, trials: [trial] };
  }

  private ofAllValues(): Trial[] {
    const { input, values } = this;
    const changesSomething = values.length > 0 || (input.declared.updates && input.slots.some(isStamp));
    return changesSomething ? this.onEachEvent(`a row of ${input.name} is updated`, this.changing(values)) : [];
  }

  private outOfFilters(): Trial[] {
    const { name } = this.input;
    const when = `an update takes a row of ${name} out of a filter`;
    const unjoined = this.changeable.filter(({ isJoined }) => !isJoined);
    const listed = unjoined.filter((slot) => isPinned(slot, this.world.routes) || slot.domain.rejected.size > 0);
    const limited = unjoined.filter(
      (slot) => !isPinned(slot, this.world.routes) && slot.domain.outOfRange !== undefined,
    );
    const leavingList = this.setting(listed, (slot, { row }) =>
      isPinned(slot, this.world.routes) ? unlistedValue(slot, row) : ([...slot.domain.rejected][0] ?? null),
    );
    const leavingRange = this.setting(limited, ({ domain }) => String(domain.outOfRange));
    const andBack = this.trial(`a row of ${name} leaves a filter and comes back`, [leavingList, this.changing([])]);
    return [
      ...(listed.length > 0 ? [...this.onEachEvent(when, leavingList), andBack] : []),
      ...(limited.length > 0 ? this.onEachEvent(when, leavingRange) : []),
    ];
  }

  private ofVersions(): Trial[] {
    const { input, values, outline } = this;
    if (values.length === 0 || !outline.history) return [];
    const changed = this.changing(values);
    // A closed version is only seen to stay as it is by a later run.
    const changedAndRerun: Trial = {
      when: `a run follows the one that stored a change of ${input.name}`,
      ...this.assumed,
      history: () => {
        const plot = this.newPlot();
        afterOldRows(plot, input, [changed]);
        return plot.run(plot.clock + plot.step).finish();
      },
    };
    return [
      this.trial(`a row of ${input.name} changes and changes back`, [changed, this.changing([])]),
      changedAndRerun,
    ];
  }

  private ofVersionsInOneRun(): Trial[] {
    const { input } = this;
    const tellsMinutes = this.startsOfVersions().every(({ grain }) => grain === 'instant');
    if (!isBounded(input) || !tellsMinutes || !this.mayHoldVersions()) return [];
    const history = (): History => {
      const plot = this.newPlot();
      const changed = asFurtherRow(plot, this.changing(this.values));
      const restored = asFurtherRow(plot, this.changing([]));
      const both: Edit = (row, time, newest) =>
        [changed(row, time - MINUTE, newest), restored(row, time, newest)].flat();
      return afterOldRows(plot, input, [both]);
    };
    const when = `${input.name} gets a change and its reversal between two runs, each as a row`;
    return [{ when, ...this.assumed, history }];
  }

  /** The input may be a log, with a row for each version of a key. */
  private mayHoldVersions(): boolean {
    const { input, world, values, watermarks } = this;
    const moves = (slot: Slot): boolean =>
      (isTime(slot) && isStamp(slot) && !slot.isJoined) || watermarks.includes(slot);
    const starts = this.startsOfVersions();
    const areInOrder = starts.length > 0 && starts.every(moves) && input.keys.every((key) => key.some(moves));
    return (
      world.ordersVersions && input.isLeading && input.declared.updates !== false && values.length > 0 && areInOrder
    );
  }

  private startsOfVersions(): Slot[] {
    const validFrom = this.outline.history?.validFrom;
    return validFrom === undefined ? [] : this.world.slotsBehind(validFrom).filter(({ input }) => input === this.input);
  }

  private trackedSlots(): Slot[] {
    const { history, write } = this.outline;
    if (!history) return [];
    const starts = this.startsOfVersions();
    return write.written.list
      .filter(({ key }) => history.isTracked(key) && !history.key.includes(key))
      .flatMap(({ key }) => this.world.slotsBehind(key))
      .filter((slot, index, all) => !starts.includes(slot) && all.indexOf(slot) === index);
  }

  /** A load that looks for changes may see one only when it comes with another. */
  private ofSomeValues(): Trial[] {
    const { input, values } = this;
    const compared = values.filter(({ isCompared }) => isCompared);
    if (compared.length === 0 || values.length === 1) return [];
    const mayChangeUnseen = !this.isKnownOnlyFromHistory && !this.mayStandForRow(compared);
    const others = mayChangeUnseen ? values.filter(({ isCompared }) => !isCompared) : [];
    const sets = [others, ...compared.slice(0, MOST_COMPARED).map((slot) => [slot])];
    return sets.flatMap((slots) => {
      const [first] = slots;
      if (!first) return [];
      const which = slots.length === 1 ? `the ${first.name}` : 'the columns that are not compared';
      return this.trial(`an update changes only ${which} of a row of ${input.name}`, [this.changing(slots)]);
    });
  }

  /** A checksum or a version's number changes with every update, and a column that is compared alone may be one. */
  private mayStandForRow(compared: readonly Slot[]): boolean {
    const conventions = conventionsOf(this.outline.write.lowered.sql);
    const isDigest = ({ name }: Slot): boolean =>
      conventions.suggests('hashdiff', name) || conventions.suggests('hash', name);
    return compared.some(isDigest) || (compared.length === 1 && typeof this.input.declared.updates !== 'object');
  }

  private ofTimes(): Trial[] {
    const { input, times } = this;
    if (times.length === 0 || this.isKnownOnlyFromHistory) return [];
    return [this.trial(`an update moves a time of a row of ${input.name}`, [this.changing(times)])];
  }

  /** With no key declared, the part of the target's key that only points to another table may be no part of the row's own. */
  private reassignments(): Trial[] {
    const { input } = this;
    const ofKey = input.slots.filter((slot) => slot.isInTargetKey && !slot.isBounded);
    const pointers = ofKey.filter(({ domain }) => domain.slots.some((slot) => isLookup(slot.input)));
    if (input.hasDeclaredKey || isLookup(input) || pointers.length === ofKey.length) return [];
    return pointers.slice(0, MOST_POINTERS).map((slot) => {
      const reassigned = this.setting([slot], (_, { newest }) => newest.cells.get(slot) ?? null);
      return {
        ...this.trial(`a row of ${input.name} gets another ${slot.name}`, [reassigned]),
        assumption: `the ${slot.name} of a row of ${input.name} never changes`,
        hazard: `updates of ${slot.name}`,
      };
    });
  }

  /** That its rows change is then sure, but not which of their columns do. */
  private get isKnownOnlyFromHistory(): boolean {
    const { updates } = this.input.declared;
    return this.isExpected && (!updates || (updates === true && this.stated.isBySnapshot === true));
  }

  private get assumed(): Pick<Trial, 'assumption' | 'hazard'> {
    return { assumption: `the rows of ${this.input.name} never change`, hazard: 'updates' };
  }

  private trial(when: string, edits: readonly Edit[]): Trial {
    return { when, ...this.assumed, history: () => afterOldRows(this.newPlot(), this.input, edits) };
  }

  private onEachEvent(when: string, edit: Edit): Trial[] {
    const { input, assumed } = this;
    return eventsToEditIn(input).map((event) => ({
      when,
      ...assumed,
      history: () => afterOldRows(this.newPlot(), input, [edit], event),
    }));
  }

  /** A joined column takes a value that has a partner. With no slots, the row gets its first values back. */
  private changing(slots: readonly Slot[]): Edit {
    return this.setting(slots, (slot, { row, time, newest }) => {
      if (slot.isJoined) return newest.cells.get(slot) ?? null;
      return isTime(slot) ? timeIn(slot, time) : otherValue(slot, row);
    });
  }

  private setting(
    slots: readonly Slot[],
    valueOf: (slot: Slot, at: { row: Row; time: number; newest: Row }) => Cell,
  ): Edit {
    return (row, time, newest) => {
      const cells = slots.map((slot) => [slot, valueOf(slot, { row, time, newest })] as const);
      return updated(row, time, cells, this.watermarks);
    };
  }

  private mayChange(slot: Slot): boolean {
    const { declared, keys, hasDeclaredKey } = this.input;
    const { updates } = declared;
    if (keys.flat().includes(slot)) return false;
    // A list that a model inherits from `updates: true` has every column in it, also the time of an event.
    const isTimeOfEvent = isTime(slot) && (slot.isBounded || slot.notes === 'event');
    if (isTimeOfEvent) return lists(this.stated.updates, slot);
    if (slot.isBounded) return false;
    if (typeof updates === 'object') return lists(updates, slot);
    // With no key declared, a joined column may well be the key.
    if (slot.isJoined && !(updates && hasDeclaredKey)) return false;
    // With no key of its own, what the target's key is made of is taken for it.
    const isOwnKey = slot.isInTargetKey && (!hasDeclaredKey || this.outline.history !== undefined);
    return !isOwnKey && slot.notes === undefined;
  }
}
