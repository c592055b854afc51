// The values that a condition demands of a row.
import { isDeepStrictEqual } from 'node:util';
import { valueTraitsOf } from '../../dialects/value-traits';
import { isCall, numberIn, type Call, type Case, type Expr } from '../../semantic/expr';
import { definitionOf, type Value } from '../../semantic/follow';
import { stringIn } from '../duckdb/exact/literals';
import type { Cell } from '../engine';
import { piecesOfPattern, textMatching } from './like-patterns';
import type { Tracer } from './trace';
import { isNumber, type Domain, type Slot } from './world';

type Pins = Map<Domain, Cell>;

const NEGATIONS = new Map(
  [
    ['=', '<>'],
    ['<', '>='],
    ['>', '<='],
    ['in', 'not in'],
    ['like', 'not like'],
    ['ilike', 'not ilike'],
    ['between', 'not between'],
    ['is null', 'is not null'],
    ['is true', 'is not true'],
    ['is false', 'is not false'],
    ['is distinct from', 'is not distinct from'],
  ].flatMap(([a = '', b = '']) => [[a, b] as const, [b, a] as const]),
);

const MIRRORS = new Map([
  ['<', '>'],
  ['<=', '>='],
  ['>', '<'],
  ['>=', '<='],
]);

/** Values that must be in order within one event are all before those of the next. */
const STRIDE = 10;

export const numberBehind = (value: Value): number | undefined => numberIn(definitionOf(value) as Expr);

/** The text of a constant, through casts and changes of letter case. */
export function constantIn(value: Value | undefined): Cell | undefined {
  const expr = value && definitionOf(value);
  if (expr?.kind === 'literal')
    return expr.form === 'null' ? null : expr.form === 'number' ? expr.value.toLowerCase() : expr.value;
  if (expr?.kind === 'cast') return constantIn(expr.operand);
  if (expr?.kind !== 'call' || expr.args.length !== 1 || expr.definition?.role) return undefined;
  const inner = constantIn(expr.args[0]);
  return expr.name === 'lower' ? inner?.toLowerCase() : expr.name === 'upper' ? inner?.toUpperCase() : inner;
}

/** Of VALUES, or of a union of constants. */
function firstConstantIn(value: Value): Cell | undefined {
  const definition = definitionOf(value);
  const [first] = definition.kind === 'merged' ? definition.columns : [];
  return first ? firstConstantIn(first) : constantIn(definition);
}

export class Demands {
  constructor(private readonly tracer: Tracer) {}

  /** Adds the pins with which the condition has that truth. False where we cannot see how it would. */
  meet(condition: Value, truth: boolean, pins: Pins): boolean {
    const expr = definitionOf(condition);
    if (expr.kind === 'literal') return true;
    if (isCall(expr as Expr, 'not')) return this.meet((expr as Call).args[0] ?? expr, !truth, pins);
    if (expr.kind === 'call' && (expr.name === 'and' || expr.name === 'or')) return this.meetParts(expr, truth, pins);
    const met =
      expr.kind === 'call' ? this.meetComparison(expr, truth ? expr.name : NEGATIONS.get(expr.name), pins) : undefined;
    return met ?? this.equal(expr, String(truth), pins);
  }

  private meetParts({ name, args }: Call, truth: boolean, pins: Pins): boolean {
    if ((name === 'and') === truth) return args.map((arg) => this.meet(arg, truth, pins)).every(Boolean);
    // A test for NULL is the last resort, since a NULL tells little.
    const inOrder = args.toSorted((a, b) => Number(isCall(a, 'is null')) - Number(isCall(b, 'is null')));
    return inOrder.some((arg) => this.attempt(pins, (trial) => this.meet(arg, truth, trial)));
  }

  private attempt(pins: Pins, meet: (trial: Pins) => boolean): boolean {
    const trial = new Map(pins);
    if (!meet(trial)) return false;
    for (const [domain, value] of trial) pins.set(domain, value);
    return true;
  }

  /** Undefined for a call that compares nothing. */
  private meetComparison({ args, name }: Call, operator: string | undefined, pins: Pins): boolean | undefined {
    const [first, second, third] = args;
    if (!first || !operator || !(NEGATIONS.has(name) || name === 'exists')) return undefined;
    const isSwapped = second !== undefined && args.length === 2 && constantIn(first) !== undefined;
    const [subject, other] = isSwapped ? [second, first] : [first, second];
    const constant = constantIn(other);
    switch (isSwapped ? (MIRRORS.get(operator) ?? operator) : operator) {
      case 'is null':
        return this.equal(subject, null, pins);
      case 'is true':
      case 'is not false':
        return this.meet(subject, true, pins);
      case 'is false':
      case 'is not true':
        return this.meet(subject, false, pins);
      case '=':
      case 'is not distinct from':
        return constant === undefined ? this.meetListed(subject, other, pins) : this.equal(subject, constant, pins);
      case 'in':
        if (other?.kind === 'subquery') return this.meetListed(subject, other.query.columns.list[0], pins);
        return (
          constant === undefined ||
          args
            .slice(1)
            .some((item) => this.attempt(pins, (trial) => this.equal(subject, constantIn(item) ?? null, trial)))
        );
      case 'like':
      case 'ilike':
        return typeof constant === 'string' && this.match(subject, stringIn(other) ?? constant, third, pins);
      case '<>':
      case 'not in':
      case 'is distinct from':
        return this.differ(subject, isSwapped ? [first] : args.slice(1), pins);
      case '>':
      case '>=':
        return other !== undefined && this.order(other, subject, operator.endsWith('='));
      case '<':
      case '<=':
        return other !== undefined && this.order(subject, other, operator.endsWith('='));
      case 'between':
        return (
          second !== undefined &&
          third !== undefined &&
          this.order(second, first, true) &&
          this.order(first, third, true)
        );
      default:
        return true;
    }
  }

  private match(subject: Expr, pattern: string, escape: Expr | undefined, pins: Pins): boolean {
    const { dialect } = this.tracer.survey.outline.write.lowered.sql;
    const usualEscape = valueTraitsOf(dialect).backslashEscapesInLike ? '\\' : undefined;
    const pieces = piecesOfPattern(pattern, escape ? stringIn(escape) : usualEscape);
    const domains = this.tracer.copiesIn(subject).map(({ domain }) => domain);
    if (pieces.length === 1 || !domains.some(isWholeKey)) return this.equal(subject, textMatching(pieces), pins);
    // One value for a key would leave its table with one row.
    const [prefix = '', ...rest] = pieces;
    const affixes = { prefix, suffix: rest.join('') };
    const isFree = (domain: Domain): boolean =>
      domain.role === 'text' && !pins.has(domain) && isDeepStrictEqual(domain.affixes ?? affixes, affixes);
    if (!domains.every(isFree)) return false;
    for (const domain of domains) domain.affixes = affixes;
    return true;
  }

  /** Where one side is a list that the SQL itself holds, the other takes its first value. */
  private meetListed(left: Value, right: Value | undefined, pins: Pins): true {
    for (const [subject, list] of [
      [left, right],
      [right, left],
    ]) {
      const constant = list && this.tracer.trace(list).length === 0 ? firstConstantIn(list) : undefined;
      if (subject && typeof constant === 'string') this.attempt(pins, (trial) => this.equal(subject, constant, trial));
    }
    return true;
  }

  private equal(subject: Value, constant: Cell, pins: Pins): boolean {
    const expr = definitionOf(subject);
    if (constantIn(expr) !== undefined) return true;
    if (expr.kind === 'case') return this.chooseBranch(expr, constant, pins);
    // The first row has none before it, and the last none after it.
    if (constant === null && expr.kind === 'call' && isCall(expr, 'lag', 'lead')) return true;
    const isTruth = expr.kind === 'call' && expr.type?.family === 'boolean' && NEGATIONS.has(expr.name);
    if (isTruth && constant !== null) return this.meet(expr, constant === 'true' || constant === '1', pins);
    const traces = this.tracer.trace(expr).filter(({ isStored }) => !isStored);
    const domains = new Set(this.tracer.copiesIn(expr).map(({ domain }) => domain));
    // Nothing that we make up decides it: a rank, a count, or the constants of a union's arms.
    if (traces.length === 0) return true;
    if (
      domains.size === 0 ||
      [...domains].some(
        (domain) =>
          (pins.has(domain) && pins.get(domain) !== constant) || (domain.role === 'time' && constant !== null),
      )
    )
      return false;
    for (const domain of domains) pins.set(domain, constant);
    markFiltered(traces.map(({ slot }) => slot));
    return true;
  }

  private chooseBranch({ operand, branches, otherwise }: Case, constant: Cell, pins: Pins): boolean {
    const gives = (result: Expr, trial: Pins): boolean => {
      const own = constantIn(result);
      return own === undefined ? this.equal(result, constant, trial) : own === constant;
    };
    const takes = (when: Expr, truth: boolean, trial: Pins): boolean => {
      if (!operand) return this.meet(when, truth, trial);
      return truth ? this.equal(operand, constantIn(when) ?? null, trial) : this.differ(operand, [when], trial);
    };
    return (
      branches.some(({ when, result }) =>
        this.attempt(pins, (trial) => gives(result, trial) && takes(when, true, trial)),
      ) ||
      this.attempt(
        pins,
        (trial) =>
          (otherwise ? gives(otherwise, trial) : constant === null) &&
          branches.every(({ when }) => takes(when, false, trial)),
      )
    );
  }

  /** Made-up rows mostly fall through to the ELSE. Where that gives a value that is turned away, they must take an arm. */
  private avoidBranches(
    { operand, branches, otherwise }: Case,
    unwanted: readonly (Cell | undefined)[],
    pins: Pins,
  ): void {
    const isUnwanted = (result: Expr | undefined): boolean => {
      const constant = result ? constantIn(result) : null;
      return constant === null || (constant !== undefined && unwanted.includes(constant));
    };
    if (!isUnwanted(otherwise)) return;
    for (const { when } of branches.filter(({ result }) => !isUnwanted(result))) {
      const takesArm = (trial: Pins): boolean =>
        operand ? this.equal(operand, constantIn(when) ?? null, trial) : this.meet(when, true, trial);
      if (this.attempt(pins, takesArm)) return;
    }
  }

  private differ(subject: Expr, others: readonly Expr[], pins: Pins): boolean {
    const slots = this.tracer.copiesIn(subject);
    const definition = definitionOf(subject);
    if (definition.kind === 'case') this.avoidBranches(definition, others.map(constantIn), pins);
    for (const other of others) {
      const constant = constantIn(other);
      if (constant === 'true' || constant === 'false') return this.equal(subject, String(constant === 'false'), pins);
      if (constant !== undefined) for (const { domain } of slots) domain.rejected.add(constant);
      else if (other.kind !== 'subquery') this.order(subject, other, false);
    }
    markFiltered(slots);
    return true;
  }

  /** One row then passes a test of its group's sum. False where the value is no sum of a column. */
  private raiseSum(value: Value, floor: number): boolean {
    const total = definitionOf(value);
    if (total.kind !== 'call' || total.name !== 'sum') return false;
    const summed = total.args.flatMap((arg) => this.tracer.copiesIn(arg)).filter(isNumber);
    for (const { domain, accepted } of summed)
      if (!accepted) domain.sumOffset = Math.max(domain.sumOffset ?? 0, Math.floor(floor));
    return summed.length > 0;
  }

  /** Numbers start at 1 and grow, and the times of one event are equal, unless this moves them. */
  private order(low: Expr, high: Expr, mayEqual: boolean): boolean {
    const [floor, ceiling] = [low, high].map(numberBehind);
    const lows = this.tracer.copiesIn(low).map(({ domain }) => domain);
    const highs = this.tracer.copiesIn(high).map(({ domain }) => domain);
    if (floor !== undefined)
      for (const domain of highs.filter(({ role }) => role !== 'time')) {
        domain.offset = Math.max(domain.offset, Math.floor(floor));
        domain.outOfRange ??= mayEqual ? Math.ceil(floor) - 1 : Math.floor(floor);
      }
    const isSumRaised = floor !== undefined && floor > 0 && this.raiseSum(high, floor);
    if (ceiling !== undefined)
      for (const domain of lows.filter(({ role }) => role !== 'time')) {
        domain.ceiling = Math.min(domain.ceiling ?? Infinity, Math.ceil(ceiling) - (mayEqual ? 0 : 1));
        domain.outOfRange ??= mayEqual ? Math.floor(ceiling) + 1 : Math.ceil(ceiling);
      }
    const lowest = Math.max(...lows.map(({ offset }) => offset));
    for (const domain of lows.length > 0 && !mayEqual ? highs : []) {
      if (lows.includes(domain)) continue;
      domain.offset = Math.max(domain.offset, lowest + 1);
      for (const each of [...lows, domain]) each.stride = STRIDE;
    }
    // A value that is worked out from numbers is seldom far from them.
    const isNear = (limit: number | undefined, side: Expr, holds: boolean): boolean =>
      limit === undefined || holds || this.tracer.slotsOf(side).length === 0;
    return (
      (highs.length > 0 || isSumRaised || isNear(floor, high, (floor ?? 0) <= 0)) &&
      (lows.length > 0 || isNear(ceiling, low, (ceiling ?? 0) >= 1e6))
    );
  }
}

const isWholeKey = ({ slots }: Domain): boolean =>
  slots.some((slot) => slot.input.keys.some((key) => key.length === 1 && key[0] === slot));

function markFiltered(slots: readonly Slot[]): void {
  for (const slot of slots) slot.isFiltered = true;
}
