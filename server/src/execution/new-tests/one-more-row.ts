// Carries a story on, where its last run brings nothing new and yet overwrites a right row with a wrong one.
//
// That run makes no test, since a repair may select the right row or none. One more row in it leaves a repair no choice.
import { timeOfText, timestampText } from '../../analysis/time/calendar';
import { grouped } from '../../base/grouped';
import type { Cell } from '../../rehearsal/engine';
import type { StoryChange, StoryRun } from '../../rehearsal/result';
import { isNumeric } from '../../semantic/types/type';
import { writtenType } from '../../semantic/types/written-type';

/** What two rows share stays, so that the next row falls into their group. What tells them apart takes another step. */
function nextCell(earlier: Cell | undefined, latest: Cell, typeName: string): Cell {
  if (earlier === undefined || earlier === null || latest === null || earlier === latest) return latest;
  const type = writtenType(typeName);
  if (isNumeric(type)) return String(Math.max(Number(earlier), Number(latest)) + 1);
  if (type.family === 'timestamp') return timestampText(2 * timeOfText(latest) - timeOfText(earlier));
  return type.family === 'text' ? earlier + latest : latest;
}

function rowAfter(earlier: StoryChange, latest: StoryChange, row: number): StoryChange {
  const columns = latest.columns.map((column, index) => ({
    ...column,
    value: nextCell(earlier.columns[index]?.value, column.value, column.type),
  }));
  return { ...latest, row, columns };
}

/** The runs once for each input that has two rows to go on from. */
export function withOneMoreRow(runs: readonly StoryRun[]): StoryRun[][] {
  const last = runs.at(-1);
  if (!last || last.changes.length > 0) return [];
  const inserts = runs.flatMap(({ changes }) => changes).filter(({ kind }) => kind === 'insert');
  const unusedRow = Math.max(...inserts.map(({ row }) => row)) + 1;
  return [...grouped(inserts, ({ input }) => input).values()].flatMap((ofInput) => {
    const [earlier, latest] = ofInput.slice(-2);
    if (!earlier || !latest) return [];
    return [[...runs.slice(0, -1), { ...last, changes: [rowAfter(earlier, latest, unusedRow)] }]];
  });
}
