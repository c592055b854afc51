// From what has changed about a table to what must be done about it.
import { grouped } from '../../../base/grouped';
import { nameList } from '../../../base/word-list';
import type { ColumnName } from '../../../semantic/column';
import { UNLISTED } from '../../terms/expr-terms';
import {
  anyOf,
  changesContent,
  type ColumnDifference,
  type ContentChange,
  type Difference,
} from '../content/difference';
import type { HistoryAtRisk } from './history';

/** From the lightest. */
export const ACTIONS = ['run', 'full-refresh', 'migrate'] as const;

export type Action = (typeof ACTIONS)[number];

export interface Reason extends Difference {
  /** A sentence for the user. */
  readonly text: string;
  /** An ordinary run leaves the stored rows wrong, or fails. */
  readonly outlastsRun: boolean;
}

export interface ImpactVerdict {
  readonly action: Action;
  /** Those that call for the action come first. */
  readonly reasons: readonly Reason[];
  /** For `migrate`. */
  readonly history?: HistoryAtRisk | undefined;
  /** What an ordinary run does to its history, unless it is migrated first. Absent where that run leaves it whole. */
  readonly endangersHistory?: 'restarted' | 'replaced' | 'misread';
}

export const reason = ({ origins, doubt }: Difference, text: string, outlastsRun: boolean): Reason => ({
  origins,
  doubt,
  text,
  outlastsRun,
});

export const shownName = ({ name, key }: ColumnName): string =>
  key === UNLISTED.key ? 'the columns behind its star' : name;

interface Storage {
  /** Rows stay from one run to the next. */
  readonly keepsRows: boolean;
  /** What becomes of a column that is no longer selected. */
  readonly onRemoval: 'dropped' | 'stays' | 'fails';
  /** Its cells are written out, as a seed's are, and no logic makes them. */
  readonly isData?: boolean;
}

const POSSIBLE = { changed: 'have new logic for', retyped: 'have a new type for', added: 'gain', removed: 'lose' };

function columnSentence(what: ColumnDifference['what'], names: string, storage: Storage, isCertain: boolean): string {
  const { keepsRows, onRemoval } = storage;
  if (!isCertain) return `It may ${POSSIBLE[what]} ${names}.`;
  switch (what) {
    case 'changed':
      if (storage.isData) return `It has other values in ${names}.`;
      return keepsRows ? `Stored rows keep the old logic for ${names}.` : `It has new logic for ${names}.`;
    case 'retyped':
      return keepsRows ? `The stored table keeps the old type of ${names}.` : `It has a new type for ${names}.`;
    case 'added':
      return keepsRows ? `Stored rows lack ${names}.` : `It gains ${names}.`;
    case 'removed':
      if (onRemoval === 'fails') return `Its next run fails for lack of ${names}.`;
      return onRemoval === 'stays'
        ? `It no longer fills ${names}, which the stored table keeps.`
        : `It loses ${names}.`;
  }
}

function rowSentence({ doubt }: Difference, { keepsRows }: Storage): string {
  if (doubt !== undefined) return 'It may have other rows.';
  return keepsRows ? 'Its stored rows were chosen by the old logic.' : 'It has other rows.';
}

function columnReasons({ rows, columns }: ContentChange, storage: Storage): Reason[] {
  // Where the rows differ, any column may, so a guess at some would add nothing.
  const told = columns.filter(({ doubt, what }) => doubt === undefined || what !== 'changed' || !rows);
  return [...grouped(told, ({ what, doubt }) => `${what} ${doubt === undefined}`).values()].flatMap((alike) => {
    const [first] = alike;
    const difference = anyOf(alike);
    if (!first || !difference) return [];
    const text = columnSentence(first.what, nameList(alike.map(shownName)), storage, first.doubt === undefined);
    return reason(difference, text, first.what === 'removed' ? storage.onRemoval === 'fails' : storage.keepsRows);
  });
}

export function reasonsInContent(change: ContentChange, storage: Storage): Reason[] {
  const { rows, increment } = change;
  const picks = increment?.doubt === undefined ? 'picks' : 'may pick';
  const picking = `An incremental run ${picks} other rows. If this repairs a fault, the rows that it has spoilt need a full refresh.`;
  return [
    ...(rows ? [reason(rows, rowSentence(rows, storage), storage.keepsRows)] : []),
    ...columnReasons(change, storage),
    ...(increment && !changesContent(change) ? [reason({ ...increment, doubt: undefined }, picking, false)] : []),
  ];
}

/** Undefined where there is no reason. `historyOf` is asked only where a rebuild is needed. */
export function verdictOf(
  reasons: readonly Reason[],
  historyOf: () => HistoryAtRisk | undefined,
): ImpactVerdict | undefined {
  if (reasons.length === 0) return undefined;
  const lasting = reasons.filter(({ outlastsRun }) => outlastsRun);
  if (lasting.length === 0) return { action: 'run', reasons };
  const history = historyOf();
  const ordered = [...lasting, ...reasons.filter(({ outlastsRun }) => !outlastsRun)];
  return { action: history ? 'migrate' : 'full-refresh', reasons: ordered, history };
}

/** Where the reasons for the action began. It has a doubt where the action may be more than is needed. */
export const anyOfReasons = ({ action, reasons }: ImpactVerdict): Difference | undefined =>
  anyOf(reasons.filter(({ outlastsRun }) => outlastsRun || action === 'run'));
