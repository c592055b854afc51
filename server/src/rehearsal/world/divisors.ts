// The divisors of a load that may be zero.
import { distinctBy } from '../../base/distinct';
import { reachable } from '../../base/reachable';
import type { Location } from '../../base/source-file';
import { quotientsOf } from '../../dialects/quotients';
import { isCall, type Call } from '../../semantic/expr';
import { definitionOf, type Value } from '../../semantic/follow';
import { findIn } from '../../semantic/walk';
import { constantIn } from './demands';
import type { Survey } from './survey';
import type { Tracer } from './trace';
import { isNumber, type Slot } from './world';

export interface Divisor {
  readonly text: string;
  readonly location: Location;
  /** The numbers of the inputs that it is made of. */
  readonly slots: readonly Slot[];
  /** The functions that it is made with, as they are spelled. */
  readonly calls: readonly string[];
  readonly isConstant: boolean;
  /** It is the constant zero, and no condition keeps a stored value from being divided by it. */
  readonly isSurelyMet: boolean;
}

const isDivision = (value: Value): value is Call => value.kind === 'call' && isCall(value, '/', '%', 'div', 'mod');

function constantOf(value: Value | undefined): number | undefined {
  const text = constantIn(value);
  return typeof text === 'string' ? Number(text) : undefined;
}

function mayBeZero(divisor: Value | undefined): boolean {
  if (!divisor) return false;
  const constant = constantOf(divisor);
  if (constant !== undefined) return constant === 0;
  const value = definitionOf(divisor);
  if (value.kind === 'cast' && value.type.family !== 'integer') return mayBeZero(value.operand);
  if (value.kind !== 'call') return true;
  if (value.name === 'nullif') return constantOf(value.args[1]) !== 0;
  if (value.name === 'power') return mayBeZero(value.args[0]);
  return value.name !== '*' || value.args.some(mayBeZero);
}

const callsBehind = (divisor: Value, survey: Survey): string[] =>
  [...reachable([divisor], (value) => survey.partsOf(value))].flatMap((value) =>
    value.kind === 'call' ? value.spelling : [],
  );

/** All that is worked out for each stored row, whatever its values. */
function unconditionalValuesOf(survey: Survey): Set<Value> {
  return reachable<Value>(survey.outline.write.written.list, (value) => {
    if (value.kind === 'case') return [];
    const picksOne = value.kind === 'call' && ['chosen', 'first-known'].includes(value.definition?.nulls ?? '');
    return picksOne ? value.args.slice(0, 1) : survey.partsOf(value);
  });
}

/** None where the engine gives NULL, as a rehearsal then does. */
export function divisorsOf(tracer: Tracer): Divisor[] {
  const { survey } = tracer;
  const { byZero, zeroMayStopWrites } = quotientsOf(survey.outline.write.lowered.sql.dialect);
  const givesNull = byZero === 'null' && !zeroMayStopWrites;
  if (givesNull || ![...survey.values].some(isDivision)) return [];
  const unconditional = unconditionalValuesOf(survey);
  const divisors = survey.parts.flatMap(({ lowered: { sql }, exprs }) =>
    exprs
      .flatMap((expr) => findIn(expr, 'call'))
      .filter(isDivision)
      .flatMap(({ args }) => args.slice(1).filter(mayBeZero))
      .map((divisor) => {
        const isConstant = constantOf(divisor) === 0;
        return {
          text: sql.sql.slice(divisor.start, divisor.end),
          location: sql.map.originOf(divisor).site,
          slots: tracer.slotsOf(divisor).filter(isNumber),
          calls: callsBehind(divisor, survey),
          isConstant,
          isSurelyMet: isConstant && unconditional.has(divisor),
        };
      }),
  );
  return distinctBy(divisors, ({ text, isSurelyMet }) => `${isSurelyMet} ${text}`);
}
