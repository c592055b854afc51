// Says whether a history leaves the table as it should be.
import { isCoarser } from '../analysis/time/grain';
import { timeValueOf } from '../analysis/time/time-value-of';
import { signatureOf, type History } from './histories/history';
import type { Observer } from './observer';
import { withoutEarlierVersions, withoutMarkedRows } from './oracles/kept-rows';
import type { Contents, Difference, Observation } from './oracles/outcome';
import { compareRows, positionsOf, projected, repeatsKey, sameRows, unstableColumns } from './oracles/rows';
import { judgeVersions } from './oracles/versions';
import { DIVIDES_BY_ZERO } from './run-error';
import type { Stage } from './stage';
import { isBounded } from './world/world';

export interface Judgement {
  readonly difference: Difference | undefined;
  /** A full refresh of these rows breaks the model's own key or tests, so they are no rows that it could meet. */
  readonly isImplausible: boolean;
  /** The full refresh has a row whose key is partly NULL, which matches no stored row. */
  readonly hasNullInKey: boolean;
  /** Rows that came after the first run are in the full refresh. */
  readonly rowsFlow: boolean;
  readonly firstRunHasRows: boolean;
}

const NOTHING: Contents = { columns: [], types: [], rows: [] };

export class Judge {
  /** The keys of the columns that tell which run's state a row is of, in a table that logs the state of each day. */
  private readonly logStamps: readonly string[];
  private readonly judgements = new Map<string, Judgement>();

  constructor(
    private readonly stage: Stage,
    private readonly observer: Observer,
    private readonly seeks: 'wrong rows' | 'zero divisors' = 'wrong rows',
  ) {
    this.logStamps = logStampsOf(stage);
  }

  /** To this one any division by zero is a difference, even one that a full refresh makes too, and nothing else is. */
  ofZeroDivisors(): Judge {
    return new Judge(this.stage, this.observer, 'zero divisors');
  }

  async judge(history: History): Promise<Judgement> {
    const signature = signatureOf(history.runs);
    const judgement = this.judgements.get(signature) ?? (await this.examine(history));
    this.judgements.set(signature, judgement);
    return judgement;
  }

  /** A difference counts only if it is there with the rows in either order, in columns that the order does not decide. */
  private async examine(history: History): Promise<Judgement> {
    const { world, outline } = this.stage;
    let seen = await this.observer.observe(history, false);
    const reference = seen.references.at(-1) ?? NOTHING;
    let difference = this.differenceIn(history, seen, world.stamps);
    if (difference) {
      const again = await this.observer.observe(history, true);
      // The first look may not have sought it, and then has the stand-in for its quotient.
      if (again.zeroDivision?.isInFullRefresh === false && !seen.zeroDivision)
        seen = await this.observer.observe(history, false);
      const ignored = new Set([
        ...world.stamps,
        ...unstableColumns(reference, again.references.at(-1) ?? NOTHING, outline.key),
      ]);
      difference = this.differenceIn(history, again, ignored) && this.differenceIn(history, seen, ignored);
    }
    const [first = NOTHING] = seen.states;
    const compared = reference.columns.map(({ key }) => key).filter((key) => !world.stamps.has(key));
    const comparedKey = outline.key.filter((key) => compared.includes(key));
    const hasNullIn = (keys: readonly string[]): boolean =>
      projected(reference, keys).some((row) => row.includes(null));
    const breaksNotNull = hasNullIn(comparedKey.filter((key) => outline.neverNull.includes(key)));
    const hasOneRowPerKey = !outline.history?.validFrom || outline.write.effect === 'snapshot';
    return {
      difference,
      hasNullInKey: hasNullIn(comparedKey),
      isImplausible: breaksNotNull || (hasOneRowPerKey && repeatsKey(reference, outline.key)),
      rowsFlow:
        reference.rows.length > 0 &&
        (world.inputs.length === 0 || !sameRows(projected(first, compared), projected(reference, compared))),
      firstRunHasRows: first.rows.length > 0,
    };
  }

  /** For a history that is known to be like one that was judged. */
  async glance(history: History): Promise<Pick<Judgement, 'difference' | 'firstRunHasRows'>> {
    const seen = await this.observer.observe(history, false);
    return {
      difference: this.differenceIn(history, seen, this.stage.world.stamps),
      firstRunHasRows: (seen.states[0]?.rows.length ?? 0) > 0,
    };
  }

  private differenceIn({ runs }: History, seen: Observation, ignored: ReadonlySet<string>): Difference | undefined {
    const { history, remembered = [], deletionMarks = [] } = this.stage.outline;
    const zeroDivision = this.zeroDivisionIn(seen);
    if (zeroDivision || this.seeks === 'zero divisors') return zeroDivision;
    if (seen.error) return seen.error;
    if (history) return judgeVersions(seen, history, ignored);
    const stored = seen.states.at(-1) ?? NOTHING;
    const expected = seen.references.at(-1) ?? NOTHING;
    const latest = this.logStamps.length > 0 ? latestOf(stored, expected, this.logStamps) : stored;
    const leftOut = new Set([...ignored, ...remembered]);
    const changesRows = runs.some(({ changes }) => changes.some(({ kind }) => kind !== 'insert'));
    const difference = compareRows(withoutMarkedRows(latest, expected, deletionMarks, leftOut), expected, leftOut);
    return this.stage.world.keepsVersions && changesRows ? withoutEarlierVersions(difference) : difference;
  }

  /**
   * Where a full refresh divides by zero too, the made-up rows may be ones that the load never meets, so the stand-in
   * stays. A table of history has no full refresh that works out the same values.
   */
  private zeroDivisionIn({ zeroDivision }: Observation): Difference | undefined {
    if (!zeroDivision) return undefined;
    const { outline, stopsAtZeroDivisor, standIns } = this.stage;
    const isOfIncrement = !zeroDivision.isInFullRefresh && !outline.history;
    if (stopsAtZeroDivisor && (isOfIncrement || this.seeks === 'zero divisors'))
      return { kind: 'error', run: zeroDivision.run, because: DIVIDES_BY_ZERO };
    standIns.add('division by zero');
    return undefined;
  }
}

/** A load that takes all its input each time, and stores it under the time of the run. */
function logStampsOf({ world, outline }: Stage): string[] {
  const { write } = outline;
  if (world.inputs.some(isBounded) || outline.history) return [];
  const stamps = write.written.list.filter(
    (column) => world.stamps.has(column.key) && timeValueOf(write.lowered, column).base === 'clock',
  );
  const days = stamps.filter((column) => isCoarser(timeValueOf(write.lowered, column).floor ?? 'instant', 'minute'));
  const isLog =
    world.keyReadsClock ||
    (write.effect === 'append' &&
      (days.length > 0 || !(outline.looksBack ?? write.reads.some(({ table }) => table.isThis))));
  return isLog ? (days.length > 0 ? days : stamps).map(({ key }) => key) : [];
}

/** The rows that are stamped as the latest run's are. */
function latestOf(stored: Contents, expected: Contents, stamps: readonly string[]): Contents {
  const [latest] = projected(expected, stamps);
  const positions = positionsOf(stored, stamps);
  return {
    ...stored,
    rows: stored.rows.filter((row) => latest && positions.every((position, index) => row[position] === latest[index])),
  };
}
