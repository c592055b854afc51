import { grouped } from '../../base/grouped';
import { styleText } from 'node:util';
import { lineNumberOf } from '../../base/line-index';
import type { Location } from '../../base/source-file';
import { counted, nameList } from '../../base/word-list';
import { shortened } from '../../rehearsal/not-run';
import {
  assumptionsOf,
  failuresOf,
  type Rehearsal,
  type Story,
  type StoryChange,
  type StoryRun,
} from '../../rehearsal/result';
import { briefAssumptionsOf } from '../../rehearsal/story/assumptions';
import { cellsText, dueText } from '../../rehearsal/story/cells';
import { clockText } from '../../analysis/time/calendar';
import { printableLine, shownPath } from '../output';

const MOST_OTHER_FAILURES = 3;

interface Options {
  /** Tell the story of each assumption and of each further failure too. */
  readonly stories?: boolean;
  readonly onlyNew?: boolean;
}

const WIDTH = 120;
const MOST_CHANGES_IN_A_RUN = 6;
const VERBS = { insert: '', update: 'now has ', delete: 'loses ' };

const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${printableLine(line)}`);

const placeText = (location: Location): string => `${shownPath(location.file.path)}:${lineNumberOf(location)}`;

function changeText({ kind, input, cells }: StoryChange, { inputs }: Rehearsal): string {
  const name = inputs.find(({ id }) => id === input)?.name ?? input;
  return `${name} ${VERBS[kind]}(${cellsText(cells)})`;
}

/** As many on a line as fit. */
function packed(parts: readonly string[], width: number): string[] {
  const lines: string[] = [];
  for (const part of parts) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + part.length + 3 <= width) lines[lines.length - 1] = `${last}   ${part}`;
    else lines.push(part);
  }
  return lines;
}

const isIdle = (run: StoryRun | undefined): boolean => run?.changes.length === 0 && run.due === undefined;

/** Runs with nothing new share a line, under the time of the last. */
function labelledRuns(runs: readonly StoryRun[]): { label: string; changes: readonly StoryChange[] }[] {
  const labelled = [];
  let first = 0;
  for (const [index, run] of runs.entries()) {
    if (isIdle(run) && isIdle(runs[index + 1])) continue;
    const { clock, due, changes } = run;
    const numbers = first === index ? `run ${index + 1},` : `runs ${first + 1}-${index + 1}, to`;
    labelled.push({ label: `${numbers} ${clockText(clock)}${dueText(due)}`, changes });
    first = index + 1;
  }
  return labelled;
}

function storyLines({ runs, summary, cause }: Story, rehearsal: Rehearsal): string[] {
  const labelled = labelledRuns(runs);
  const width = Math.max(...labelled.map(({ label }) => label.length)) + 3;
  const runLines = labelled.flatMap(({ label, changes }) => {
    const parts = changes.slice(0, MOST_CHANGES_IN_A_RUN).map((change) => changeText(change, rehearsal));
    if (changes.length > parts.length) parts.push(`and ${counted(changes.length - parts.length, 'more row')}`);
    const lines = packed(parts.length > 0 ? parts : ['nothing new'], WIDTH - width);
    return lines.map((line, position) => (position === 0 ? label : '').padEnd(width) + line);
  });

  return [...runLines, summary, `${placeText(cause.location)}  ${cause.message}`];
}

function notesOf({ verdict, scenarios, standIns, waived, omitted, inputs }: Rehearsal): string[] {
  const unsettled = scenarios.filter(({ result }) => result === 'not-run' && verdict === 'holds');
  const empty = inputs.filter(({ hasRows }) => !hasRows).map(({ name }) => name);
  return [
    ...[...grouped(unsettled, ({ reason }) => reason)].map(
      ([reason, alike]) => `No result for ${nameList([...new Set(alike.map(({ name }) => name))])}. ${reason}`,
    ),
    ...(standIns.length > 0 ? [`Stand-ins: ${standIns.join(', ')}.`] : []),
    ...(waived.length > 0 ? [`Taken to be true: ${nameList(waived.map(shortened))}.`] : []),
    ...(omitted.length > 0 ? [`Not rehearsed: ${nameList(omitted)}.`] : []),
    ...(empty.length > 0 ? [`Given no rows: ${nameList(empty)}.`] : []),
  ];
}

function paragraphOf(rehearsal: Rehearsal, { stories, onlyNew }: Options): string[] {
  const name = styleText('bold', printableLine(rehearsal.name));
  const [failure, ...otherFailures] = failuresOf(rehearsal).flatMap(({ story }) => story ?? []);
  const assumptions = assumptionsOf(rehearsal).flatMap(({ story }) => story ?? []);
  const told = (heading: string, story: Story): string[] => [
    heading,
    ...(stories ? storyLines(story, rehearsal).map((line) => `  ${line}`) : []),
  ];
  const assuming = (assumption: string): string => `It ${onlyNew ? 'now ' : ''}assumes that ${assumption}.`;
  const assumed = stories
    ? assumptions.flatMap((story) => told(assuming(story.assumption), story))
    : briefAssumptionsOf(rehearsal).map(assuming);
  if (!failure) {
    if (onlyNew && assumed.length === 0) return [];
    const verdict = rehearsal.verdict === 'holds' ? styleText('green', 'holds') : 'fails as it did before';
    return [`${name} ${verdict}`, ...indented([...assumed, ...notesOf(rehearsal)])];
  }
  const isTooMany = !stories && otherFailures.length > MOST_OTHER_FAILURES + 1;
  const shownFailures = isTooMany ? otherFailures.slice(0, MOST_OTHER_FAILURES) : otherFailures;
  const unshown = otherFailures.length - shownFailures.length;
  return [
    `${name} ${styleText('red', 'fails')} when ${printableLine(failure.when)}`,
    ...indented([
      ...storyLines(failure, rehearsal),
      ...shownFailures.flatMap((story) => told(`It also fails when ${story.when}.`, story)),
      ...(unshown > 0 ? [`It fails in ${unshown} more ways, which --stories lists.`] : []),
      ...(stories ? assumed : []),
      ...notesOf(rehearsal),
    ]),
  ];
}

/** Loads that are held back for one reason share a paragraph. Several scripts may load one table, so each has its place. */
function notRunParagraphsOf(rehearsals: readonly Rehearsal[]): string[][] {
  const heldBack = rehearsals.flatMap(({ name, location, notRun }) => (notRun ? { name, location, ...notRun } : []));
  const byReason = grouped(heldBack, ({ reason, remedy }) => `${reason}\n${remedy}`);
  return [...byReason.values()].flatMap((alike) => {
    const [first] = alike;
    if (!first) return [];
    const why = indented([first.reason, first.remedy]);
    if (alike.length === 1)
      return [[`${styleText('bold', printableLine(first.name))} ${styleText('yellow', 'was not run')}`, ...why]];
    const places = alike.map(({ name, location }) => `  ${name} (${placeText(location)})`);
    return [
      [
        `${styleText('bold', `${alike.length} loads`)} ${styleText('yellow', 'were not run')}`,
        ...why,
        ...indented(places),
      ],
    ];
  });
}

export function tallyOf(rehearsals: readonly Rehearsal[], silencedCount = 0): string {
  if (rehearsals.length === 0) return 'There is no incremental model, snapshot or load script to rehearse.';
  const count = (wanted: Rehearsal['verdict']): number => rehearsals.filter(({ verdict }) => verdict === wanted).length;
  const parts = [
    counted(count('fails'), 'fails', 'fail'),
    counted(count('holds'), 'holds', 'hold'),
    `${count('not-run')} not run`,
  ];
  const tally = `${counted(rehearsals.length, 'load')}: ${parts.join(', ')}.`;
  return silencedCount > 0 ? `${tally} ${counted(silencedCount, 'failure is', 'failures are')} silenced.` : tally;
}

/** Failures come last, where the eye falls when the command ends. */
export function printRehearsals(rehearsals: readonly Rehearsal[], summary: string, options: Options): void {
  const paragraphsOf = (wanted: Rehearsal['verdict']): string[][] =>
    rehearsals.filter(({ verdict }) => verdict === wanted).map((rehearsal) => paragraphOf(rehearsal, options));
  const paragraphs = [...paragraphsOf('holds'), ...notRunParagraphsOf(rehearsals), ...paragraphsOf('fails')]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'));
  process.stdout.write(`${[...paragraphs, printableLine(summary)].join('\n\n')}\n`);
}
