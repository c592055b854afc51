// Tells a counterexample: its runs, the values that bear on it, and how it ends.
import { TEXT, TIMESTAMP, type SqlType } from '../../semantic/types/type';
import { timestampText } from '../../analysis/time/calendar';
import { typeName } from '../duckdb/values';
import type { Change, History, Row } from '../histories/history';
import type { Scenario, Trial } from '../histories/scenario';
import { storedText } from '../input-tables';
import type { Difference } from '../oracles/outcome';
import type { Story, StoryCell, StoryChange, StoryRun } from '../result';
import type { Counterexample } from '../shrink';
import type { Slot } from '../world/world';
import { causeOf } from './cause';
import { cellText } from './cells';
import { bearingColumns, endingOf, summaryOf } from './ending';
import type { Setting } from './setting';

const MOST_CELLS = 6;

export function storyOf(
  setting: Setting,
  scenario: Scenario,
  trial: Trial,
  { history, difference }: Counterexample,
): Story {
  const ending = endingOf(difference, setting.outline);
  return {
    when: whenOf(scenario, trial, { history, difference }),
    assumption: trial.assumption,
    hazard: trial.hazard,
    runs: runsOf(difference.kind === 'error' ? { runs: history.runs.slice(0, difference.run + 1) } : history, [
      ...(trial.shows ?? []),
      ...slotsBehind(setting, difference),
    ]),
    ending,
    tolerance: trial.tolerance,
    summary: summaryOf(setting.subject.name, difference, ending),
    cause: causeOf(setting, scenario, difference),
  };
}

/** Shrinking may have taken away the very rows that the trial is named for. */
function whenOf({ name }: Scenario, { when }: Trial, { history, difference }: Counterexample): string {
  if (difference.kind === 'error' && difference.run === 0) return 'it is first run';
  const hasNewRows = history.runs.slice(1).some(({ changes }) => changes.length > 0);
  return name === 'new-rows' && !hasNewRows ? 'it runs again' : when;
}

/** Those that the wrong columns are made of come first. */
function slotsBehind({ outline, world }: Setting, difference: Difference): Slot[] {
  if (difference.kind === 'error') return [];
  const { marked, shown } = bearingColumns(difference, outline);
  return [...marked, ...shown].flatMap((position) => world.slotsBehind(difference.columns[position]?.key ?? ''));
}

function runsOf({ runs }: History, behind: readonly Slot[]): StoryRun[] {
  const latest = new Map<number, Row>();
  const edited = new Set<Slot>();
  const editsOf = new Map<Change, Slot[]>();
  for (const change of runs.flatMap(({ changes }) => changes)) {
    const { row } = change;
    const before = latest.get(row.id);
    const edits = before ? row.input.slots.filter((slot) => row.cells.get(slot) !== before.cells.get(slot)) : [];
    editsOf.set(change, edits);
    for (const slot of edits) if (slot.isFiltered) edited.add(slot);
    latest.set(row.id, row);
  }
  // Rows of one table that pass different filters are told apart by those.
  const filtered = [...latest.values()].flatMap((row, _, rows) =>
    row.input.slots.filter(
      (slot) =>
        slot.isFiltered &&
        rows.some(
          (other) =>
            other.event === row.event && other.input === row.input && other.cells.get(slot) !== row.cells.get(slot),
        ),
    ),
  );
  return runs.map(({ clock, due, changes }) => ({
    clock: timestampText(clock),
    due: due === undefined ? undefined : timestampText(due),
    changes: changes.map((change) => changeOf(change, [...filtered, ...behind, ...edited], editsOf.get(change) ?? [])),
  }));
}

function changeOf({ kind, row }: Change, bearing: readonly Slot[], edits: readonly Slot[]): StoryChange {
  const { id, slots, keys, columns } = row.input;
  const byPriority = [
    ...(keys[0] ?? []),
    ...slots.filter(
      (slot) => slot.isBounded || row.cells.get(slot) === null || slot.domain.rejected.has(row.cells.get(slot) ?? null),
    ),
    ...bearing,
    ...slots.filter(({ isJoined, isInTargetKey }) => isJoined || isInTargetKey),
  ];
  const chosen = [...new Set(byPriority.filter((slot) => slots.includes(slot)))].slice(0, MOST_CELLS);
  // An update must be seen to change something, and a row to hold something.
  if (!chosen.some((slot) => edits.includes(slot))) chosen.push(...edits.slice(0, 1));
  if (chosen.length === 0) chosen.push(...slots.slice(0, 1));
  const filled = columns.filter((column) => column.slots.length > 0);
  return {
    kind,
    input: id,
    row: row.id,
    cells: chosen.map((slot) => ({ ...cellOf(slot, row), isMarked: edits.includes(slot) })),
    columns: filled.map((column) => ({
      name: column.name,
      type: typeName(column.type ?? TEXT),
      value: storedText(column, row),
    })),
  };
}

const TYPE_OF_ROLE: Readonly<Record<string, SqlType>> = {
  time: TIMESTAMP,
  number: { family: 'integer' },
  boolean: { family: 'boolean' },
};

function cellOf(slot: Slot, row: Row): Omit<StoryCell, 'isMarked'> {
  const { column, path, domain } = slot;
  if (path.length === 0) return { name: column.name, text: cellText(storedText(column, row), column.type) };
  return {
    name: [column.name, ...path].join('.'),
    text: cellText(row.cells.get(slot) ?? null, TYPE_OF_ROLE[domain.role ?? 'text']),
  };
}
