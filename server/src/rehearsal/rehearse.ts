// Rehearses one load: finds rows that get through it, tries each scenario, and gives the verdict.
import { finished, type Steps } from '../base/steps';
import { castRows, NO_ROWS } from './casting';
import { EngineError, type Database, type Engine } from './engine';
import { untriedThresholdsOf } from './histories/thresholds';
import { Judge } from './judge';
import { NotRun } from './not-run';
import { Observer } from './observer';
import type { Rehearsal } from './result';
import { RunError } from './run-error';
import { Stage } from './stage';
import type { Outline, Subject } from './subject';
import { DEPENDS_ON_TIMETABLE, HAS_INTERVALS, isRightAlsoWhenLate } from './timetables';
import { Trials, type Shrinking } from './trials';
import { withVerdict } from './verdict';
import type { World } from './world/world';
import { worldInSteps, type Approach } from './world/world-of';

export interface RehearsalOptions {
  /** Which differences are cut down to their fewest rows. */
  readonly shrinks?: Shrinking;
  /** Does the long work that comes before the first run. It may pause between its steps, or start it again. */
  readonly prepare?: <Value>(start: () => Steps<Value>) => Promise<Value>;
  /** Leaves out the scenarios that cannot change the verdict. */
  readonly onlyExpected?: boolean;
}

/** Each is tried if the one before lets no row through, or meets SQL that cannot be run. */
const APPROACHES: readonly Approach[] = [
  { seesThroughViews: true, waivesFilters: false },
  { seesThroughViews: true, waivesFilters: true },
  { seesThroughViews: false, waivesFilters: false },
  { seesThroughViews: false, waivesFilters: true },
];

const atOnce = <Value>(start: () => Steps<Value>): Promise<Value> => Promise.resolve(finished(start()));

export async function rehearse(subject: Subject, engine: Engine, options: RehearsalOptions = {}): Promise<Rehearsal> {
  const rehearsal = await rehearseAsItIs(subject, engine, options);
  const { withoutInterval } = subject;
  if (!withoutInterval || rehearsal.verdict === 'not-run') return rehearsal;
  if (rehearsal.verdict === 'fails') {
    const other = await (options.prepare ?? atOnce)(function* () {
      yield;
      return withoutInterval();
    });
    const otherwise =
      other && (await rehearseAsItIs(other, engine, { ...options, shrinks: 'none', onlyExpected: false }));
    if (otherwise && isRightAlsoWhenLate(otherwise)) return notRehearsed(subject, DEPENDS_ON_TIMETABLE);
  }
  return { ...rehearsal, waived: [...rehearsal.waived, HAS_INTERVALS] };
}

async function rehearseAsItIs(subject: Subject, engine: Engine, options: RehearsalOptions): Promise<Rehearsal> {
  const prepare = options.prepare ?? atOnce;
  const tried = new Set<string>();
  let obstacle: NotRun | undefined;
  for (const approach of APPROACHES) {
    if (approach.waivesFilters && obstacle?.kind !== 'no-rows') continue;
    try {
      const { outline, world } = await prepare(function* () {
        const outline = subject.outline();
        yield;
        return { outline, world: yield* worldInSteps(outline, approach) };
      });
      const signature = JSON.stringify([world.views.size, [...world.waived]]);
      if (tried.has(signature)) continue;
      tried.add(signature);
      return await engine.withDatabase((database) => rehearseIn(database, subject, outline, world, options));
    } catch (error) {
      obstacle = asNotRun(error);
      if (['engine', 'no-engine', 'unsupported-strategy'].includes(obstacle.kind)) break;
    }
  }
  return notRehearsed(subject, obstacle ?? NO_ROWS);
}

export function notRehearsed({ id, name, location }: Subject, { kind, reason, remedy }: NotRun): Rehearsal {
  return {
    id,
    name,
    location,
    verdict: 'not-run',
    notRun: { kind, reason, remedy },
    inputs: [],
    scenarios: [],
    standIns: [],
    omitted: [],
    waived: [],
  };
}

export function asNotRun(error: unknown): NotRun {
  if (error instanceof NotRun) return error;
  if (error instanceof RangeError)
    return new NotRun('limit', 'Its SQL is nested too deeply.', 'Split it into several loads.');
  if (error instanceof RunError)
    return new NotRun(
      'repeated-keys',
      `A full refresh of made-up rows is an error, because ${error.because}.`,
      'Give each input a `unique` test on its key.',
    );
  if (!(error instanceof EngineError)) throw error;
  switch (error.kind) {
    case 'sql':
      return new NotRun(
        'unsupported-sql',
        `DuckDB refused its translation: ${error.message}`,
        'Check that the SQL runs on its own engine.',
      );
    case 'time':
    case 'memory':
      return new NotRun(
        'engine',
        `It ran out of ${error.kind} on a few rows, and was stopped.`,
        'Look for a recursion with no end, or a join that multiplies rows.',
      );
    case 'crash':
      return new NotRun('engine', 'DuckDB stopped while it ran this load.', 'Try it again.');
    case 'unavailable':
      return new NotRun(
        'no-engine',
        `DuckDB cannot be loaded here: ${error.message}`,
        'Install the build of Refresh Lens for this platform.',
      );
  }
}

async function rehearseIn(
  database: Database,
  subject: Subject,
  outline: Outline,
  world: World,
  options: RehearsalOptions,
): Promise<Rehearsal> {
  const stage = new Stage(database, world, outline);
  const judge = new Judge(stage, new Observer(stage, subject.playerOn(stage)));
  const { newPlot, mayRepeatKeys } = await castRows(judge, world, outline);
  const trials = new Trials(
    { subject, outline, world },
    judge,
    newPlot,
    mayRepeatKeys,
    options.shrinks ?? 'first failure',
  );
  const { id, name, location } = subject;
  const found: Rehearsal = {
    id,
    name,
    location,
    verdict: 'holds',
    inputs: world.inputs.map((input) => ({
      id: input.id,
      name: input.name,
      hasRows: world.routes.some(({ inputs }) => inputs.has(input)),
    })),
    scenarios: await trials.run(options.onlyExpected ?? false),
    standIns: [...stage.standIns].sort(),
    omitted: [...stage.doubts],
    waived: [...world.waived].map((text) => text.replace(/\s+/g, ' ')),
  };
  // These come after the verdict, since a total that was not tried casts no doubt on a failure.
  return { ...withVerdict(found, world), omitted: [...found.omitted, ...untriedThresholdsOf(world, newPlot)] };
}
