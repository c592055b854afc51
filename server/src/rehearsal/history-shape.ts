import { keptHistoryOf } from '../analysis/history/kept-history';
import type { Write } from '../semantic/write';
import type { HistoryShape } from './subject';

/** Undefined for a table that should equal a full refresh, and for versions whose order is not known. */
export function historyShapeOf(write: Write): HistoryShape | undefined {
  const kept = keptHistoryOf(write);
  if (!kept) return undefined;
  const { kind, key, tracked, validTo, currentFlag } = kept;
  if (kind === 'hub' || kind === 'link')
    return { key, validFrom: undefined, validTo: undefined, isTracked: () => false };
  const validFrom = kept.validFrom ?? kept.loadTime;
  if (validFrom === undefined && validTo === undefined && currentFlag === undefined) return undefined;
  return { key, validFrom, validTo, currentFlag, isTracked: (each) => tracked.includes(each) };
}
