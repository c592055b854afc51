// The scenarios of a rehearsal, laid out by input.
import type { Declared } from '../../analysis/declarations';
import { SCENARIO_NAMES, type ScenarioName } from '../../rehearsal/histories/scenario';
import type { InputSummary, Rehearsal, ScenarioResult } from '../../rehearsal/result';
import type { GridCell, ScenarioGrid } from './views';

export const SCENARIOS: Readonly<Record<ScenarioName, ScenarioGrid['scenarios'][number]>> = {
  'new-rows': { title: 'New rows', meaning: 'Rows arrive in order, within a day and across days and months.' },
  rerun: { title: 'Rerun', meaning: 'A run is repeated with nothing new.' },
  'time-passes': { title: 'Time passes', meaning: 'Runs go on, and no row arrives.' },
  'lagging-input': { title: 'Lag', meaning: 'One arm of a union is some hours behind the others.' },
  update: { title: 'Update', meaning: 'A row changes.' },
  delete: { title: 'Delete', meaning: 'A row is removed.' },
  'late-row': { title: 'Late row', meaning: 'A row arrives after rows with a later time.' },
  duplicate: { title: 'Duplicate', meaning: 'A row is delivered again.' },
  'null-value': { title: 'NULL', meaning: 'A key, a watermark or a compared column is NULL.' },
  'late-match': { title: 'Late match', meaning: 'A joined row arrives after its partner.' },
  tie: {
    title: 'Tie',
    meaning: "A row arrives with the watermark's own value, or at the instant between two periods.",
  },
  'empty-start': { title: 'Empty start', meaning: 'The first run finds no rows.' },
  'missed-runs': { title: 'Missed runs', meaning: 'There is no run for some days.' },
  'late-run': { title: 'Late run', meaning: 'A scheduled run comes a period late, as a retry or a backfill does.' },
  'zero-divisor': { title: 'Zero divisor', meaning: 'A divisor is zero, which is an error on this engine.' },
};

export const differenceIdOf = ({ name, input, isExpected }: ScenarioResult): string =>
  JSON.stringify([name, input, isExpected]);

function ruledOutBy({ updates, deletes, duplicates, lateHours }: Declared): ScenarioName[] {
  return [
    ...(updates === false ? (['update'] as const) : []),
    ...(deletes === false ? (['delete'] as const) : []),
    ...(duplicates === false ? (['duplicate'] as const) : []),
    ...(lateHours === 0 ? (['late-row'] as const) : []),
  ];
}

/** A scenario may have been tried in an expected way and in another. The worse result counts. */
function cellOf(results: readonly ScenarioResult[]): GridCell {
  const differing = results.filter(({ result }) => result === 'differs');
  const worst = differing.find(({ isExpected }) => isExpected) ?? differing[0];
  if (worst) return { outcome: worst.isExpected ? 'fails' : 'assumed', difference: differenceIdOf(worst) };
  if (results.length === 0) return { outcome: 'untried' };
  return { outcome: results.every(({ result }) => result === 'same') ? 'same' : 'not-run' };
}

/** One for the scenarios that befall the whole load, and one of inputs by scenarios. */
export function gridsOf(rehearsal: Rehearsal, declaredOf: (input: InputSummary) => Declared): ScenarioGrid[] {
  const resultsOf = (name: ScenarioName, input?: string): ScenarioResult[] =>
    rehearsal.scenarios.filter((each) => each.name === name && each.input === input);
  const inputs = rehearsal.inputs.filter(({ hasRows }) => hasRows);
  const cellAt = (name: ScenarioName, input: InputSummary): GridCell => {
    const results = resultsOf(name, input.id);
    const isRuledOut = results.length === 0 && ruledOutBy(declaredOf(input)).includes(name);
    return isRuledOut ? { outcome: 'ruled-out' } : cellOf(results);
  };
  const ofLoad = SCENARIO_NAMES.filter((name) => resultsOf(name).length > 0);
  const ofInputs = SCENARIO_NAMES.filter((name) => inputs.some((input) => cellAt(name, input).outcome !== 'untried'));
  const grids = [
    {
      title: 'Load',
      scenarios: ofLoad.map((name) => SCENARIOS[name]),
      rows: [{ name: rehearsal.name, cells: ofLoad.map((name) => cellOf(resultsOf(name))) }],
    },
    {
      title: 'Input',
      scenarios: ofInputs.map((name) => SCENARIOS[name]),
      rows: inputs.map((input) => ({ name: input.name, cells: ofInputs.map((name) => cellAt(name, input)) })),
    },
  ];
  return grids.filter(({ scenarios }) => scenarios.length > 0);
}
