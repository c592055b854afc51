// One story of a rehearsal as small tables, with what the user can declare about it.
import { grouped } from '../../base/grouped';
import { positionAt } from '../../base/line-index';
import { uriOf } from '../../base/uri';
import { mayBecomeTest } from '../../execution/new-tests/counterexample';
import { fileName } from '../../project/paths';
import { clockText } from '../../analysis/time/calendar';
import type { Ending, Rehearsal, ScenarioResult, Story, StoryCell, StoryChange } from '../../rehearsal/result';
import { dueText } from '../../rehearsal/story/cells';
import type { Declaration } from '../declarations/declaration';
import { differenceIdOf } from './grid';
import type { DeclareAction, DifferenceView, RowTable } from './views';

const CHANGES: Readonly<Record<StoryChange['kind'], string>> = { insert: 'new', update: 'updated', delete: 'deleted' };

export const inputNameIn = ({ inputs }: Rehearsal, id: string): string =>
  inputs.find((input) => input.id === id)?.name ?? id;

function tableOf(title: string, rows: readonly { change?: string; cells: readonly StoryCell[] }[]): RowTable {
  const columns = [...new Set(rows.flatMap(({ cells }) => cells.map(({ name }) => name)))];
  const cellIn = (cells: readonly StoryCell[], column: string) => {
    const { text = '', isMarked = false } = cells.find(({ name }) => name === column) ?? {};
    return { text, isMarked };
  };
  return {
    title,
    columns,
    rows: rows.map((row) => ({ ...row, cells: columns.map((name) => cellIn(row.cells, name)) })),
  };
}

/** Where no cell is wrong by itself, the whole row is: it is missing, or should not be there. */
function endingTablesOf(table: string, ending: Ending): RowTable[] {
  if (ending.kind === 'error') return [];
  const rowsOf = (rows: readonly (readonly StoryCell[])[]) =>
    rows.map((cells) => ({
      cells: cells.some(({ isMarked }) => isMarked) ? cells : cells.map((cell) => ({ ...cell, isMarked: true })),
    }));
  return [
    tableOf(`Only in ${table}`, rowsOf(ending.stored)),
    tableOf(`Only in ${ending.reference}`, rowsOf(ending.expected)),
  ];
}

function actionsOf({ name, input, isExpected, story }: ScenarioResult, rehearsal: Rehearsal): DeclareAction[] {
  if (isExpected || input === undefined) return [];
  const rows = `Rows of ${inputNameIn(rehearsal, input)}`;
  const action = (title: string, key: Declaration['key'], value: Declaration['value']): DeclareAction => ({
    title,
    declaration: { input, key, value },
  });
  const neverOrSo = (key: Declaration['key'], never: string, so: string): DeclareAction[] => [
    action(`${rows} ${never}`, key, false),
    action(so, key, true),
  ];
  if (name === 'update') return neverOrSo('updates', 'never change', 'They do');
  if (name === 'delete') return neverOrSo('deletes', 'are never deleted', 'They are');
  if (name === 'duplicate') return neverOrSo('duplicates', 'are never delivered twice', 'They are');
  if (name !== 'late-row') return [];
  const tolerance = story?.tolerance;
  return [
    action(`${rows} are never late`, 'late', false),
    ...(tolerance ? [action(`They are up to ${tolerance} late`, 'late', tolerance)] : []),
    {
      ...action(tolerance ? 'They are later…' : 'They are…', 'late', tolerance ?? '1 day'),
      // It names no table, since an editor may render links in it.
      question: 'How late can a row be? Write it as 40 hours or 3 days.',
    },
  ];
}

export function differenceViewOf(scenario: ScenarioResult, story: Story, rehearsal: Rehearsal): DifferenceView {
  const { file, start } = story.cause.location;
  const position = positionAt(file, start);
  return {
    id: differenceIdOf(scenario),
    isFailure: scenario.isExpected,
    title: scenario.isExpected ? `It fails when ${story.when}` : `It assumes that ${story.assumption}`,
    runs: story.runs.map(({ clock, due, changes }, index) => ({
      title: `Run ${index + 1}, ${clockText(clock)}${dueText(due)}`,
      tables: [...grouped(changes, ({ input }) => input)].map(([input, ofInput]) =>
        tableOf(
          inputNameIn(rehearsal, input),
          ofInput.map(({ kind, cells }) => ({ change: CHANGES[kind], cells })),
        ),
      ),
    })),
    summary: story.summary,
    ending: endingTablesOf(rehearsal.name, story.ending),
    cause: {
      label: `${fileName(file.path)}:${position.line + 1}`,
      uri: uriOf(file.path),
      ...position,
      message: story.cause.message,
    },
    actions: actionsOf(scenario, rehearsal),
    mayBecomeTest: mayBecomeTest(story),
  };
}
