// All that a load assumes, in few sentences.
import { grouped } from '../../base/grouped';
import { alternatives, wordList } from '../../base/word-list';
import { assumptionsOf, type Rehearsal } from '../result';

/** More inputs or assumptions would make a line that nobody reads to its end. */
const MOST_IN_A_SENTENCE = 3;

function inChunks<Item>(items: readonly Item[], size: number): Item[][] {
  const count = Math.ceil(items.length / size);
  return Array.from({ length: count }, (_, index) => items.slice(index * size, (index + 1) * size));
}

/** Each completes "assumes that". One tells all that must not befall an input, and inputs that are alike share it. */
export function briefAssumptionsOf(rehearsal: Rehearsal): string[] {
  const assumed = assumptionsOf(rehearsal).flatMap(({ input, story }) => (story ? { input, ...story } : []));
  const ofInputs = rehearsal.inputs.flatMap(({ id, name }) => {
    const hazards = assumed.flatMap(({ input, hazard }) => (input === id && hazard !== undefined ? hazard : []));
    return hazards.length > 0 ? { name, hazards: alternatives(hazards) } : [];
  });
  const shared = [...grouped(ofInputs, ({ hazards }) => hazards)].flatMap(([hazards, alike]) =>
    inChunks(alike, MOST_IN_A_SENTENCE).map((inputs) => {
      const names = wordList(inputs.map(({ name }) => name));
      return `${names} ${inputs.length === 1 ? 'has' : 'have'} no ${hazards}`;
    }),
  );
  const others = assumed.filter(({ hazard }) => hazard === undefined);
  const rare = others.filter(({ input }) => input !== undefined).map(({ assumption }) => assumption);
  const ofRuns = others.filter(({ input }) => input === undefined).map(({ assumption }) => assumption);
  return [...shared, ...new Set(rare), ...inChunks(ofRuns, MOST_IN_A_SENTENCE).map(wordList)];
}
