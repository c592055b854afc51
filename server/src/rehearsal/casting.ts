// Chooses rows that get through a load, and on which its full refresh is sound.
import { newRows, type NewPlot } from './histories/arrivals';
import type { Variety } from './histories/events';
import { Plot } from './histories/plot';
import { thresholdTrials } from './histories/thresholds';
import type { Judgement, Judge } from './judge';
import { NotRun } from './not-run';
import type { Outline } from './subject';
import type { World } from './world/world';

export interface Casting {
  readonly newPlot: NewPlot;
  /** A full refresh that repeats the table's key is then no sign of rows that the load could never meet. */
  readonly mayRepeatKeys: boolean;
}

export const NO_ROWS = new NotRun(
  'no-rows',
  'No made-up row got through its joins and filters.',
  'Join and filter on plain columns, or work such values out in a table before this one.',
);

const UNSOUND_KEYS = new NotRun(
  'repeated-keys',
  'A full refresh of the made-up rows repeats its key, or leaves part of it NULL.',
  'Declare the keys of its inputs with `unique` tests.',
);

const EMPTY_START = new NotRun(
  'no-rows',
  'No made-up row got into the table in its first run, which leaves its watermark with no value.',
  'Filter on plain columns, or move such filters into a table before this one.',
);

/** Enough for a row to have others before it in its group, as a load that looks for changes needs. */
const WARM_UP_EVENTS = 3;

/** A first run that stores nothing is a scenario of its own, so it must not be why the others differ. */
async function tryRows(
  judge: Judge,
  world: World,
  outline: Outline,
  variety: Variety,
): Promise<Judgement & { newPlot: NewPlot }> {
  // A script's own first run takes the watermark of an empty table, so there it is to blame.
  const needsFirstRows = world.timing.hasWatermark && outline.write.model !== undefined;
  for (const warmUp of [0, WARM_UP_EVENTS]) {
    const newPlot = (): Plot => new Plot(world, variety, warmUp);
    const judgement = await judge.judge(newRows(newPlot()));
    const startsEmpty = needsFirstRows && !judgement.firstRunHasRows && judgement.difference?.kind === 'rows';
    if (!startsEmpty || !judgement.rowsFlow) return { ...judgement, newPlot };
  }
  throw EMPTY_START;
}

/** A HAVING may turn away all the usual groups. To waive it would hide a fault that larger ones show. */
async function differsAtAThreshold(judge: Judge, world: World, newPlot: NewPlot): Promise<boolean> {
  for (const trial of thresholdTrials(world, newPlot)) {
    const { difference, isImplausible, firstRunHasRows } = await judge.judge(trial.history());
    if (difference && !isImplausible && (firstRunHasRows || !trial.needsFirstRows)) return true;
  }
  return false;
}

/** Values recur if they can, since that is what splits a group between runs. */
export async function castRows(judge: Judge, world: World, outline: Outline): Promise<Casting> {
  const first = await tryRows(judge, world, outline, 'recurring');
  const isError = first.difference?.kind === 'error' && !first.isImplausible;
  if (!first.rowsFlow && !isError) {
    if (await differsAtAThreshold(judge, world, first.newPlot)) return { newPlot: first.newPlot, mayRepeatKeys: false };
    throw NO_ROWS;
  }
  if (first.difference && first.hasNullInKey && !writesNullInKey(outline, world)) throw UNSOUND_KEYS;
  if (!first.isImplausible || world.keyRecurs) return { newPlot: first.newPlot, mayRepeatKeys: world.keyRecurs };
  if (!first.difference && !outline.needsUniqueKey) return { newPlot: first.newPlot, mayRepeatKeys: true };

  const recurring = world.inputs.flatMap(({ slots }) => slots).filter(({ domain }) => domain.recurs === 'freely');
  const partitions = recurring.filter(({ domain }) => domain.isPartition);
  if (partitions.length > 0 && partitions.length < recurring.length) {
    const second = await tryRows(judge, world, outline, 'partitioned');
    if (second.rowsFlow && !second.isImplausible) return { newPlot: second.newPlot, mayRepeatKeys: false };
  }

  const { newPlot, rowsFlow, isImplausible } = await tryRows(judge, world, outline, 'distinct');
  if (!rowsFlow) throw NO_ROWS;
  if (!isImplausible) return { newPlot, mayRepeatKeys: false };
  if (!outline.needsUniqueKey || repeatsKeysItself(world)) return { newPlot, mayRepeatKeys: true };
  throw UNSOUND_KEYS;
}

/** Any other NULL comes from an outer join that the rows were not made to meet, or from a number too large to hold. */
function writesNullInKey({ write, key }: Outline, { inputs }: World): boolean {
  const isNullable = write.written.list.some(
    (column) => key.includes(column.key) && column.nullability.kind === 'sometimes',
  );
  return isNullable && !inputs.some(({ isOptional }) => isOptional);
}

/** With one plain table, it is the SQL that gives two rows one key, and not the way in which we made them up. */
function repeatsKeysItself({ inputs, routes, waived }: World): boolean {
  const isPlain = inputs.length === 1 && routes.length === 1 && routes[0]?.shapes.length === 1 && waived.size === 0;
  return isPlain && inputs.some(({ slots }) => slots.some(({ domain }) => domain.isGrouping));
}
