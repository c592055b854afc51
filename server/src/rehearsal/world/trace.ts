// Follows a value back to the slots that it is made of.
import { coarser, type Grain } from '../../analysis/time/grain';
import { startingAt } from '../../analysis/time/time-value';
import { timeStepOf } from '../../analysis/time/time-value-of';
import { reachable } from '../../base/reachable';
import { wordSet } from '../../base/word-set';
import type { Generated } from '../../semantic/column';
import { isCall, type Call, type Expr } from '../../semantic/expr';
import type { Value } from '../../semantic/follow';
import { hasTranslation } from '../duckdb/calls';
import { pathOf } from '../duckdb/paths';
import { varyingOperandsOf } from '../duckdb/stand-ins';
import { isPosition } from '../duckdb/unnest';
import type { Survey } from './survey';
import type { Slot } from './world';

/** What happened to a slot's value on its way. */
interface Way {
  /** It is unchanged, or as good as unchanged for the values that we make up. */
  readonly isCopy: boolean;
  readonly grain: Grain;
  /** It was stored in the target, and is read back from there. */
  readonly isStored: boolean;
  /** It is the result of an aggregate, a window or a subquery. */
  readonly isSummary: boolean;
}

export interface Trace extends Way {
  readonly slot: Slot;
}

interface ValueToTrace {
  readonly value: Value;
  readonly path: readonly string[];
  readonly way: Way;
}

/** The operands that a result is made of, and what is done to them. */
interface Passage {
  readonly operands: readonly Expr[];
  readonly change: Partial<Way>;
}

// These change real values, but give the small numbers and single letters that we make up back as they are.
const KEEPS_FIRST = wordSet(`lower upper trim ltrim rtrim nullif abs round floor ceil zeroifnull parse_json
  min max any_value max_by min_by first_value last_value nth_value lag lead array_agg unnest`);
const KEEPS_ANY = wordSet('greatest least array');
const KEEPS_LAST = wordSet('timezone convert_timezone');

/** A path that is read and built again and again could otherwise grow for ever. */
const LONGEST_PATH = 8;

export class Tracer {
  private readonly known = new Map<Value, readonly Trace[]>();

  constructor(readonly survey: Survey) {}

  trace(start: Value): readonly Trace[] {
    const known = this.known.get(start);
    if (known) return known;
    const traces: Trace[] = [];
    const seen = new Map<Value, Set<string>>();
    const waiting: ValueToTrace[] = [
      { value: start, path: [], way: { isCopy: true, grain: 'instant', isStored: false, isSummary: false } },
    ];
    for (const step of waiting) {
      const { value, path, way } = step;
      const mark = `${path.join()} ${Object.values(way).join()}`;
      const marks = seen.get(value) ?? new Set();
      if (marks.has(mark) || path.length > LONGEST_PATH) continue;
      seen.set(value, marks.add(mark));
      const slot = value.kind === 'stored' ? this.survey.slotOf(value, path) : undefined;
      if (slot) traces.push({ slot, ...way });
      else for (const next of this.stepsBack(step)) waiting.push(next);
    }
    this.known.set(start, traces);
    return traces;
  }

  /** The slots of this run's own rows that the value is made of. */
  slotsOf(value: Value): Slot[] {
    return [...new Set(this.trace(value).flatMap(({ slot, isStored }) => (isStored ? [] : slot)))];
  }

  /** The slots that the value is a plain copy of. */
  copiesIn(value: Value): Slot[] {
    return [...new Set(this.trace(value).flatMap(({ slot, isCopy, isStored }) => (isCopy && !isStored ? slot : [])))];
  }

  /** All that has a part in it, conditions too, as far back as the inputs and the target. */
  upstreamOf(...values: Value[]): Set<Value> {
    const { survey } = this;
    return reachable(values, (each) =>
      each.kind === 'stored' && survey.isTarget(each.table) ? [] : survey.partsOf(each),
    );
  }

  private stepsBack({ value, path, way }: ValueToTrace): ValueToTrace[] {
    const to = (
      values: readonly (Value | undefined)[],
      change: Partial<Way> = {},
      keys: readonly string[] = [],
    ): ValueToTrace[] =>
      values.flatMap((each) =>
        each
          ? { value: each, path: change.isCopy === false ? [] : [...keys, ...path], way: { ...way, ...change } }
          : [],
      );
    switch (value.kind) {
      case 'stored':
        return to(this.survey.partsOf(value), { isStored: way.isStored || this.survey.isTarget(value.table) });
      case 'generated':
        return isPosition(value)
          ? []
          : to(value.from.slice(0, value.by === 'element' ? 1 : undefined), {}, fieldOfElement(value));
      case 'field':
        return to([value.operand], {}, [value.key.toLowerCase()]);
      case 'cast':
        return to([value.operand], throughTimeStep(value, way)?.change);
      case 'case':
        return to([...value.branches.map(({ result }) => result), value.otherwise]);
      case 'subquery':
        return to(value.query.columns.list.slice(0, 1), { isSummary: true });
      case 'call': {
        const keys = pathOf(value);
        if (keys)
          return to(
            value.args.slice(0, 1),
            {},
            keys.map((key) => key.toLowerCase()),
          );
        const [key, ...rest] = path;
        if (key !== undefined && isCall(value, 'struct', 'row', 'json_object'))
          return to([memberOf(value, key)]).map((step) => ({ ...step, path: rest }));
        const { operands, change } = throughTimeStep(value, way) ?? throughCall(value);
        return to(operands, {
          ...change,
          isSummary: way.isSummary || value.definition?.role === 'aggregate' || value.over !== undefined,
        });
      }
      default:
        return to(this.survey.partsOf(value));
    }
  }
}

/** A name that the SQL does not list is a field of the element. */
const fieldOfElement = ({ by, name, key, nameSpan }: Generated): string[] =>
  by !== 'element' || nameSpan || ['value', 'this'].includes(name.toLowerCase()) ? [] : [key.toLowerCase()];

function memberOf({ name, args }: Call, key: string): Expr | undefined {
  const isNamed = (arg: Expr): boolean =>
    (arg.kind === 'named' ? arg.key : arg.kind === 'column' ? arg.column.key : '').toLowerCase() === key;
  if (name !== 'json_object') return args.find(isNamed);
  return args.find((_, index) => {
    const before = args[index - 1];
    return index % 2 === 1 && before?.kind === 'literal' && before.value.toLowerCase() === key;
  });
}

/** A cast, or a call that cuts or moves a time. Adding to a number or taking a part of a time makes another value. */
function throughTimeStep(expr: Expr, { grain }: Way): Passage | undefined {
  const step = isCall(expr, '+', '-', 'extract') ? undefined : timeStepOf(expr);
  if (!step) return undefined;
  const { floor = 'instant' } = step.apply(startingAt('row'));
  return { operands: [step.operand], change: { grain: coarser(grain, floor) } };
}

function throughCall(call: Call): Passage {
  const { name, args, definition } = call;
  if (definition?.nulls === 'chosen') return { operands: args.slice(1), change: {} };
  if (definition?.nulls === 'first-known' || KEEPS_ANY.has(name)) return { operands: args, change: {} };
  if (KEEPS_FIRST.has(name) || isCall(call, 'date_add', 'at time zone'))
    return { operands: args.slice(0, 1), change: {} };
  if (KEEPS_LAST.has(name)) return { operands: args.slice(-1), change: {} };
  const operands = varyingOperandsOf(call);
  const isStandIn = !hasTranslation(call) && definition?.role !== 'aggregate';
  return { operands, change: isStandIn && operands.length === 1 ? {} : { isCopy: false } };
}
