// Renders a script's template, with the user's vars, Airflow's names and the files that it includes.
import type { SourceFile } from '../base/source-file';
import { STRING_METHODS } from '../jinja/library/string-methods';
import { render, type Rendered } from '../jinja/render';
import { parseTemplate } from '../jinja/syntax/parse';
import type { Template } from '../jinja/syntax/tree';
import { walk } from '../jinja/syntax/walk';
import type { Environment } from '../jinja/values/render-state';
import type { Value } from '../jinja/values/value';
import type { Script, Timetable } from '../project/handles';
import { fileConfigOf } from '../project/lens-config';
import { varOverridesOf } from '../project/vars';
import { field, type Yaml } from '../project/yaml/tree';
import { airflowValue, FILTERS, type Occasion } from './airflow/context';
import {
  choosesRun,
  dailyRunEndingAt,
  givenRun,
  givenTimetable,
  latestDailyRun,
  runEndingAt,
  triggeredAfter,
  type DagRun,
} from './airflow/dag-run';
import { givenValue, unknownNamed } from './airflow/given';
import { includedFile } from './airflow/includes';

const JINJA_GLOBALS = new Set(['range', 'dict', 'namespace', 'cycler', 'joiner']);

export interface RenderedScript {
  readonly rendered: Rendered;
  /** Absent where the template reads no date of Airflow's. */
  readonly run: DagRun | undefined;
  readonly isRunGiven: boolean;
  /** Absent where neither the settings nor the vars say. Its runs are then taken to have intervals. */
  readonly timetable: Timetable | undefined;
  /** It reads the run's date or the clock, and has a branch or another file's text. */
  readonly mayBranchOnDate: boolean;
  /** For the run that starts when this one's interval ends. It reads nothing of the workspace, so it may be called at any time. */
  readonly renderFor: (run: DagRun) => Rendered;
}

/** `occasion` is absent for a template that is not Airflow's. */
function environmentOf(
  vars: Yaml | undefined,
  occasion: Occasion | undefined,
  templateFile: Environment['templateFile'],
): Environment {
  const global = (name: string): Value | undefined => {
    const given = field(vars, name);
    const isOverridden = given !== undefined && given.kind !== 'map' && !choosesRun(vars, name);
    const ofAirflow = occasion && !isOverridden ? airflowValue(name, occasion, vars) : undefined;
    if (ofAirflow !== undefined) return ofAirflow;
    if (given) return givenValue(name, given);
    return JINJA_GLOBALS.has(name) ? undefined : unknownNamed(name);
  };
  return { global, missing: unknownNamed, filters: occasion && FILTERS, templateFile };
}

/** In `ds.name`, it is some other renderer's object, and no date. */
function hasOwnDs({ body }: Template): boolean {
  let isFound = false;
  walk(body, (node) => {
    if (node.kind === 'attribute' && node.object.kind === 'name' && ['ds', 'ts'].includes(node.object.name))
      isFound ||= !STRING_METHODS.has(node.name.name);
    return !isFound;
  });
  return isFound;
}

function hasBranch({ body }: Template): boolean {
  let isFound = false;
  walk(body, ({ kind }) => {
    isFound ||= kind === 'if' || kind === 'conditional';
    return !isFound;
  });
  return isFound;
}

/** `now` is called only if the template needs the time. */
export function renderScript(script: Script, file: SourceFile, now: () => Date): RenderedScript {
  const { workspace } = script;
  const template = parseTemplate(file);
  const vars = varOverridesOf(workspace).root;
  const included = new Map<string, SourceFile | undefined>();
  const include = (name: string): SourceFile | undefined => {
    if (!included.has(name)) included.set(name, includedFile(script, name));
    return included.get(name);
  };

  const timetable = script.variant?.timetable ?? givenTimetable(vars) ?? fileConfigOf(workspace, script.path).timetable;
  const isTriggered = timetable === 'trigger';
  const byTimetable = (each: DagRun): DagRun => (isTriggered ? triggeredAfter(each) : each);
  const given = givenRun(vars);
  const chooseRun = (): DagRun => {
    if (given) return isTriggered ? triggeredAfter(runEndingAt(given)) : given;
    const end = script.variant?.startsAt;
    return byTimetable(end === undefined ? latestDailyRun(now()) : dailyRunEndingAt(end));
  };
  let run: DagRun | undefined;
  let clock: Date | undefined;
  const occasion = { now: () => (clock ??= now()), run: () => (run ??= chooseRun()) };
  const renderFor = (other: DagRun): Rendered => {
    const then = { run: () => byTimetable(other), now: () => new Date(other.end) };
    return render(
      template,
      environmentOf(vars, then, (name) => included.get(name)),
    );
  };
  const isRunGiven = given !== undefined;
  const rendered = hasOwnDs(template) ? undefined : render(template, environmentOf(vars, occasion, include));
  if (rendered?.errors.length === 0) {
    const mayBranchOnDate = (run !== undefined || clock !== undefined) && (included.size > 0 || hasBranch(template));
    return { rendered, run, isRunGiven, timetable, mayBranchOnDate, renderFor };
  }

  // A DAG or another renderer may give these names other values, so an error that rests on ours is none of the user's.
  const plain = render(template, environmentOf(vars, undefined, include));
  return { rendered: plain, run: undefined, isRunGiven, timetable, mayBranchOnDate: false, renderFor };
}
