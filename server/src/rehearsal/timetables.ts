// What a rehearsal may say of an Airflow script whose timetable is not known.
import { NotRun } from './not-run';
import { assumptionsOf, type Rehearsal } from './result';

export const HAS_INTERVALS = "Airflow's runs have a data interval (`timetable: interval`)";

export const DEPENDS_ON_TIMETABLE = new NotRun(
  'unknown-value',
  "It fails if its DAG's runs have a data interval, as in Airflow 2, and holds if they have none, as by default in Airflow 3.",
  'Set `timetable` in refresh-lens.yml to `interval` or `trigger`.',
);

/** A load that mixes its run's date with the clock goes wrong with either timetable, if only in a retry. */
export const isRightAlsoWhenLate = (rehearsal: Rehearsal): boolean =>
  rehearsal.verdict === 'holds' && !assumptionsOf(rehearsal).some(({ name }) => name === 'late-run');
