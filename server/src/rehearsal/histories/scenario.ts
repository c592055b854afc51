import type { Input, Slot } from '../world/world';
import type { History } from './history';

export const SCENARIO_NAMES = [
  'new-rows',
  'rerun',
  'time-passes',
  'lagging-input',
  'update',
  'delete',
  'late-row',
  'duplicate',
  'null-value',
  'late-match',
  'tie',
  'empty-start',
  'missed-runs',
  'late-run',
  'zero-divisor',
] as const;

export type ScenarioName = (typeof SCENARIO_NAMES)[number];

/** One thing that may happen to a load, or to one of its inputs. */
export interface Scenario {
  readonly name: ScenarioName;
  readonly input: Input | undefined;
  /** The load fails if it differs. Otherwise a difference is an assumption that the load makes. */
  readonly isExpected: boolean;
  /** The ways in which it is tried. It differs if any does. */
  readonly trials: readonly Trial[];
  /** For a limit that is found by search: the lengths to try, ascending, and the trial of each. */
  readonly search?: { readonly lengths: readonly number[]; trialOf(length: number, safe: number): Trial };
}

export interface Trial {
  /** Completes "fails when". */
  readonly when: string;
  /** Completes "assumes that". */
  readonly assumption: string;
  /** The assumption in a word or two that complete "the input has no", where it can be put so. */
  readonly hazard?: string | undefined;
  /** How late a row may be and do no harm, as `3 days`. */
  readonly tolerance?: string | undefined;
  /** Its point is that a full refresh repeats the table's key. */
  readonly repeatsKey?: boolean;
  /** Its story shows these, though no wrong column may be made of them. */
  readonly shows?: readonly Slot[];
  /** If its first run stores nothing, it is the empty watermark that makes the difference. */
  readonly needsFirstRows?: boolean;
  history(): History;
  /** The same without what the trial is about. If that differs too, the trial shows nothing. */
  readonly control?: () => History;
}
