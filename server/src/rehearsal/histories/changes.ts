// Scenarios in which a row of one input is deleted, comes twice or late, or holds a NULL.
import { wordList } from '../../base/word-list';
import type { Outline } from '../subject';
import { isLookup, type Input, type Slot } from '../world/world';
import { newRows, type NewPlot } from './arrivals';
import {
  afterOldRows,
  asFurtherRow,
  eventsToEditIn,
  stamped,
  unexplainedWatermarksOf,
  updated,
  withCells,
  type Edit,
} from './edits';
import { rowsOf } from './events';
import type { Change, History, Row } from './history';
import { LEAD } from './plot';
import type { Scenario, Trial } from './scenario';

/** NULL is tried in no more columns of one input than this. */
const MOST_NULLS = 3;

export class InputChanges {
  constructor(
    private readonly input: Input,
    private readonly outline: Outline,
    private readonly newPlot: NewPlot,
  ) {}

  delete(): Scenario | undefined {
    const { input } = this;
    const { deletes } = input.declared;
    const trials = eventsToEditIn(input).map((event) => ({
      when: `a row of ${input.name} is deleted`,
      assumption: `no row of ${input.name} is deleted`,
      hazard: 'deletes',
      history: () => afterOldRows(this.newPlot(), input, [(row) => ({ kind: 'delete', row })], event),
    }));
    return deletes === false ? undefined : { name: 'delete', input, isExpected: deletes === true, trials };
  }

  duplicate(): Scenario | undefined {
    const { input } = this;
    const { duplicates } = input.declared;
    if (input.hasDeclaredKey && !duplicates) return this.sharedPartOfKey();
    if (duplicates === false) return undefined;
    const history = (): History => {
      const plot = this.newPlot();
      const again = (row: Row, time: number): Change => ({
        kind: 'insert',
        row: { ...stamped(row, time, ['load']), id: plot.maker.newRowId() },
      });
      return afterOldRows(plot, input, [again]);
    };
    const trial = {
      when: `a row of ${input.name} is delivered again`,
      assumption: `no row of ${input.name} is delivered twice`,
      hazard: 'duplicates',
      history,
    };
    return { name: 'duplicate', input, isExpected: duplicates === true, trials: [trial] };
  }

  /** The input's key has more columns than the load matches by, so two of its rows may be one of the target's. */
  private sharedPartOfKey(): Scenario | undefined {
    const { input, outline } = this;
    const [key = [], otherKey] = input.keys;
    const shared = input.slots.filter(({ isInTargetKey }) => isInTargetKey);
    const rest = key.filter((slot) => !shared.includes(slot));
    const isPlainPart = ({ isJoined, isFiltered, domain }: Slot): boolean =>
      !isJoined && !isFiltered && !domain.isGrouping;
    const isNarrower = shared.length > 0 && rest.length > 0 && shared.every((slot) => key.includes(slot));
    if (otherKey || !isNarrower || !rest.every(isPlainPart)) return undefined;
    if (outline.history || outline.write.effect !== 'upsert' || isLookup(input)) return undefined;
    const history = (): History => {
      const plot = this.newPlot();
      const watermarks = input.slots.filter((slot) => slot.isBounded && !shared.includes(slot));
      const sibling: Edit = (row, time) => updated(row, time, [], [...rest, ...watermarks]);
      return afterOldRows(plot, input, [asFurtherRow(plot, sibling)]);
    };
    const names = wordList(shared.map(({ name }) => name));
    const trial = {
      when: `two rows of ${input.name} have the same ${names}`,
      assumption: `no two rows of ${input.name} have the same ${names}, though its key allows it`,
      history,
    };
    return { name: 'duplicate', input, isExpected: false, trials: [trial] };
  }

  /** What the SQL or the DDL makes possible comes first, and is a scenario of its own. */
  nullValues(): Scenario[] {
    const { input } = this;
    const decisive = input.slots.filter(
      (slot) => slot.isInTargetKey || slot.isBounded || slot.isCompared || slot.isSparse,
    );
    const nullable = decisive.filter(
      (slot) => slot.column.nullability.kind !== 'never' && !(input.hasDeclaredKey && input.keys[0]?.includes(slot)),
    );
    // A NULL literal upstream may only stand for a column that a template could not look up.
    const isPossible = ({ column, isSparse }: Slot): boolean =>
      isSparse ||
      (column.nullability.kind === 'sometimes' && column.nullability.because === 'nullif') ||
      this.outline.allowsNull?.(input.table, column) === true;
    const unmatched =
      input.isOptional && !input.isLeading && decisive.some(({ isJoined }) => !isJoined) ? [this.unmatched()] : [];
    const possible = [
      ...unmatched,
      ...nullable
        .filter(isPossible)
        .slice(0, MOST_NULLS)
        .map((slot) => this.nullIn(slot)),
    ];
    const others = nullable
      .filter((slot) => !isPossible(slot))
      .slice(0, MOST_NULLS)
      .map((slot) => this.nullIn(slot));
    return [
      { name: 'null-value' as const, input, isExpected: true, trials: possible },
      { name: 'null-value' as const, input, isExpected: false, trials: others },
    ].filter(({ trials }) => trials.length > 0);
  }

  lateMatch(): Scenario | undefined {
    const { input } = this;
    const shared = input.slots.find(({ domain }) => domain.recurs === 'together');
    const trials: Trial[] = [];
    if (!input.isLeading && input.slots.some(({ isJoined }) => isJoined)) {
      const history = (): History => {
        const plot = this.newPlot();
        const rows = rowsOf(plot.open((changes) => changes.filter(({ row }) => row.input !== input)).older, input);
        const clock = plot.age().clock + plot.step;
        plot.add(rows.map((row) => ({ kind: 'insert', row: stamped(row, clock - LEAD / 2, ['load', 'change']) })));
        return plot.loadAt(clock).finish();
      };
      trials.push({
        when: `a row of ${input.name} arrives after the row that it joins`,
        assumption: `each row of ${input.name} arrives no later than the row that it joins`,
        hazard: 'rows that arrive after those they join',
        history,
      });
    }
    if (shared && input.isLeading) {
      trials.push({
        when: `rows of ${input.name} with one ${shared.name} arrive in different runs`,
        assumption: `the rows of ${input.name} with one ${shared.name} arrive together`,
        history: () => newRows(this.newPlot(), { sharesEventIds: true }),
      });
    }
    return trials.length > 0 ? { name: 'late-match', input, isExpected: false, trials } : undefined;
  }

  private unmatched(): Trial {
    const { name } = this.input;
    const history = (): History =>
      this.afterNewRows((changes) => changes.filter(({ row }) => row.input !== this.input));
    return {
      when: `an outer join finds no row of ${name}`,
      assumption: `each outer join finds a row of ${name}`,
      history,
    };
  }

  private nullIn(slot: Slot): Trial {
    const { input } = this;
    const cleared = (row: Row): Row => (row.input === input ? withCells(row, [[slot, null]]) : row);
    const clearing: Edit = (row, time) =>
      updated(row, time, [[slot, null]], unexplainedWatermarksOf(input, this.outline));
    const history = (): History =>
      slot.isCompared && !slot.isInTargetKey
        ? afterOldRows(this.newPlot(), input, [clearing])
        : this.afterNewRows((changes) => changes.map(({ kind, row }) => ({ kind, row: cleared(row) })));
    return {
      when: `${input.name}.${slot.name} is NULL`,
      assumption: `${input.name}.${slot.name} is never NULL`,
      hazard: `NULL ${slot.name}`,
      history,
    };
  }

  /** The run is repeated, since a NULL key does its harm when its row is read again. */
  private afterNewRows(edit: (changes: readonly Change[]) => readonly Change[]): History {
    const plot = this.newPlot();
    plot.open();
    const clock = plot.age().clock + plot.step;
    plot.add(edit(plot.maker.make({ time: clock - LEAD })));
    return plot
      .run(clock)
      .run(clock + LEAD)
      .finish();
  }
}
