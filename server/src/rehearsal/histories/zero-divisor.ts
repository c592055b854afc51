// The scenario in which a divisor is zero, on an engine that stops there.
import { quotientsOf } from '../../dialects/quotients';
import { shortened } from '../not-run';
import type { Outline } from '../subject';
import type { World } from '../world/world';
import { forLoad, newRows, type NewPlot } from './arrivals';
import type { History } from './history';
import type { Scenario } from './scenario';

/** Zero is tried in the columns of no more divisors than this. */
const MOST_DIVISORS = 4;

export function zeroDivisor({ divisors }: World, { write }: Outline, newPlot: NewPlot): Scenario[] {
  const [first, second] = divisors;
  if (!first || quotientsOf(write.lowered.sql.dialect).byZero !== 'error') return [];
  const withoutNewRows = (): History => {
    const plot = newPlot();
    plot.open();
    return plot.age(false).finish();
  };
  const withZeros = divisors
    .filter(({ slots }) => slots.length > 0)
    .slice(0, MOST_DIVISORS)
    .map(({ slots }) => (): History => {
      const plot = newPlot();
      plot.open(undefined, { pins: new Map(slots.map(({ domain }) => [domain, '0'])) });
      return plot.finish();
    });
  const assumption = second || first.isConstant ? 'no divisor is zero' : `${shortened(first.text)} is never zero`;
  const histories = [() => newRows(newPlot()), withoutNewRows, ...withZeros];
  const trials = histories.map((history) => ({ when: 'a divisor is zero', assumption, history }));
  const isExpected = divisors.some(({ isSurelyMet }) => isSurelyMet);
  return [forLoad('zero-divisor', isExpected, ...trials)];
}
