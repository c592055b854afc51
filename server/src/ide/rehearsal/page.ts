import { assumptionsOf, failuresOf, type Rehearsal } from '../../rehearsal/result';
import type { Subject } from '../../rehearsal/subject';
import { declaredOfInput } from '../declarations/inputs';
import { differenceViewOf, inputNameIn } from './difference';
import { gridsOf, SCENARIOS } from './grid';
import { verdictTextOf, type Standing } from './standing';
import type { RehearsalPage, RehearsalReport } from './views';

const UNTRUSTED: RehearsalReport = {
  verdict: 'not-run',
  headline: 'was not run',
  notRun: {
    reason: "A rehearsal runs the project's SQL, and this workspace is not trusted.",
    remedy: 'Trust the workspace.',
  },
  grids: [],
  differences: [],
  notes: [],
};

function notesOf(rehearsal: Rehearsal): RehearsalReport['notes'] {
  const skipped = rehearsal.scenarios.flatMap(({ name, input, result, reason = '' }) => {
    const where = input === undefined ? '' : ` in ${inputNameIn(rehearsal, input)}`;
    return result === 'not-run' ? `${SCENARIOS[name].title}${where}. ${reason}` : [];
  });
  const notes = [
    { title: 'Functions that had a stand-in', items: rehearsal.standIns },
    { title: 'Conditions that were taken to be true', items: rehearsal.waived },
    { title: 'What was not rehearsed', items: rehearsal.omitted },
    {
      title: 'Inputs that were given no rows',
      items: rehearsal.inputs.flatMap(({ name, hasRows }) => (hasRows ? [] : name)),
    },
    { title: 'Scenarios that were not run', items: [...new Set(skipped)] },
  ];
  return notes.filter(({ items }) => items.length > 0);
}

function reportOf(subject: Subject, rehearsal: Rehearsal): RehearsalReport {
  const { verdict, notRun } = rehearsal;
  return {
    verdict,
    headline: verdictTextOf(rehearsal),
    notRun: notRun && { reason: notRun.reason, remedy: notRun.remedy },
    grids: notRun ? [] : gridsOf(rehearsal, ({ id }) => declaredOfInput(subject.owner, id)),
    differences: [...failuresOf(rehearsal), ...assumptionsOf(rehearsal)].flatMap((scenario) =>
      scenario.story ? differenceViewOf(scenario, scenario.story, rehearsal) : [],
    ),
    notes: notesOf(rehearsal),
  };
}

export function rehearsalPageOf(subject: Subject, siblings: readonly Subject[], standing: Standing): RehearsalPage {
  const page = { id: subject.id, name: subject.name, loads: siblings.map(({ id, name }) => ({ id, name })) };
  if (standing.kind === 'untrusted') return { ...page, report: UNTRUSTED, progress: undefined };
  if (standing.kind !== 'done') return { ...page, report: undefined, progress: 'Rehearsing…' };
  const progress = standing.isShrinking ? 'Cutting each story down to its fewest rows…' : undefined;
  return { ...page, report: reportOf(subject, standing.rehearsal), progress };
}
