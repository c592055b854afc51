// The ways that rows take through a load, and the values that get them through its filters.
import { antiJoinsAmong } from '../../analysis/predicates/anti-joins';
import { comparisonsIn } from '../../analysis/predicates/comparisons';
import { conditionsAmong } from '../../analysis/predicates/conditions';
import { distinctBy } from '../../base/distinct';
import { conjunctsOf, isCall, numberIn, type Expr } from '../../semantic/expr';
import type { Value } from '../../semantic/follow';
import type { Lowered } from '../../semantic/lower/lower';
import type { Relation } from '../../semantic/relation';
import { exprsOf, findIn, inputsOf, subqueriesIn } from '../../semantic/walk';
import type { Operation } from '../../semantic/write';
import type { Cell } from '../engine';
import { constantIn, Demands } from './demands';
import type { Part } from './survey';
import { moverOf } from './timing';
import type { Tracer } from './trace';
import { hasNoTies, type Domain, type Input, type Pins, type Route } from './world';

/** Arms past this many get no rows. */
const MOST_ROUTES = 16;
const MOST_SHAPES = 6;
const MOST_ESCAPES = 2;

/** A route whose pins are still grouped by the filter that demands them. */
interface Draft {
  readonly inputs: ReadonlySet<Input>;
  readonly groups: ReadonlySet<Pins>;
}

const EMPTY: Draft = { inputs: new Set(), groups: new Set() };

/** Equal in each run of the template, wherever the condition stands in it. */
export const textOfCondition = ({ sql }: Lowered, { start, end }: Expr): string => sql.sql.slice(start, end);

export class RouteFinder {
  readonly waived = new Set<string>();
  readonly escapes: Pins[] = [];
  /** Rows then differ in a value that the real ones share. */
  waivesEquality = false;
  private readonly demands: Demands;
  private readonly pins = new Map<Relation, Pins>();
  private readonly drafts = new Map<Relation, readonly Draft[]>();

  /** With `waivesAll`, no filter on a row's own values is relied on to pass. */
  constructor(
    private readonly tracer: Tracer,
    private readonly waivesAll: boolean,
  ) {
    this.demands = new Demands(tracer);
    for (const part of tracer.survey.parts) this.meetFiltersOf(part);
    this.notePreferredValues();
  }

  routes(): Route[] {
    const { survey } = this.tracer;
    const roots = survey.rowsFilling(survey.outline.target);
    const routes = together(roots.map((root) => this.draftsOf(root))).map(({ inputs, groups }) => ({
      inputs,
      shapes: shapesOf(groups, inputs),
    }));
    // What only a hook or a query of the template reads has rows in every route.
    const all = new Set([...this.drafts.values()].flatMap((drafts) => drafts.flatMap(({ inputs }) => [...inputs])));
    const others = [...survey.inputs.values()].filter((input) => !all.has(input));
    return distinctBy(routes, describe).map((route) => ({ ...route, inputs: new Set([...route.inputs, ...others]) }));
  }

  /** The leading inputs whose rows reach the target in one kind of run. */
  leadingInputsOf(operations: readonly Operation[]): Input[] {
    const { survey } = this.tracer;
    const roots = operations.flatMap(({ target, rows }) => (target && rows && survey.isTarget(target) ? rows : []));
    const inputs = roots.flatMap((root) => this.draftsOf(root)).flatMap((draft) => [...draft.inputs]);
    return inputs.filter(({ isLeading }) => isLeading);
  }

  private meetFiltersOf(part: Part): void {
    const { lowered, relations, operation } = part;
    // The condition of a delete picks rows that are to go.
    const picksStoredRows = operation?.effect === 'delete' || operation?.effect === 'update';
    const antiJoins = new Set(antiJoinsAmong(relations).map(({ condition }) => condition?.expr));
    for (const { expr, relation } of conditionsAmong(relations)) {
      if (picksStoredRows) this.noteRejected(expr);
      if (picksStoredRows || antiJoins.has(expr)) continue;
      this.noteListed(expr);
      if (this.moves(lowered, expr)) {
        if (isCall(expr, 'or')) this.meetArms(lowered, expr.args, relation);
        continue;
      }
      const pins = new Map(this.pins.get(relation));
      const isMet = this.demands.meet(expr, true, pins);
      if ((this.waivesAll || !isMet) && !isNeverTrue(expr) && !isAsOfJoin(relation) && this.mayWaive(expr)) {
        this.waived.add(textOfCondition(lowered, expr));
        this.waivesEquality ||= isCall(expr, '=');
      } else this.pins.set(relation, pins);
    }
  }

  /** Of an OR that selects the increment. The usual rows pass by an arm that moves, and each other arm is an escape. */
  private meetArms(lowered: Lowered, arms: readonly Expr[], relation: Relation): void {
    const pinsFor = (arm: Expr): Pins => {
      const pins = new Map<Domain, Cell>();
      for (const condition of conjunctsOf(arm).filter((each) => !this.moves(lowered, each) && asksForValues(each)))
        this.demands.meet(condition, true, pins);
      return new Map([...pins].filter(([domain, value]) => value !== null && isFree(domain, value)));
    };
    const moving = arms.filter((arm) => this.moves(lowered, arm));
    const ofMoving = moving.map(pinsFor);
    const [first] = ofMoving;
    if (first && ofMoving.every(({ size }) => size > 0))
      this.pins.set(relation, new Map([...first, ...(this.pins.get(relation) ?? [])]));
    const ofOthers = arms.filter((arm) => !moving.includes(arm)).map(pinsFor);
    this.escapes.push(...ofOthers.filter(({ size }) => size > 0).slice(0, MOST_ESCAPES - this.escapes.length));
  }

  private noteListed(condition: Expr): void {
    for (const call of findIn(condition, 'call').filter((each) => isCall(each, '=', 'in'))) {
      const constants = call.args.flatMap((arg) => constantIn(arg) ?? []);
      const slots = constants.length > 0 ? call.args.flatMap((arg) => this.tracer.copiesIn(arg)) : [];
      for (const { domain } of slots) for (const constant of constants) domain.listed.add(constant);
    }
  }

  private moves(lowered: Lowered, condition: Expr): boolean {
    const mover = moverOf(this.tracer, lowered, condition);
    return mover === 'unknown' ? !isCall(condition, '=', 'in', '<>', 'not in') : mover !== undefined;
  }

  /** It tests one row by its own values, so taking it for true only adds rows like those that pass. */
  private mayWaive(condition: Expr): boolean {
    const upstream = [...this.tracer.upstreamOf(condition)];
    const looksAtOtherRows = upstream.some(
      (value) => (value.kind === 'call' && value.over !== undefined) || value.kind === 'subquery',
    );
    const sources = new Set(findIn(condition, 'column').map(({ source }) => source));
    const joins =
      sources.size > 1 &&
      comparisonsIn([condition]).some(
        ({ operator, left, right }) =>
          (operator === '=' || operator === '<>') && [left, right].every((each) => findIn(each, 'column').length > 0),
      );
    return !looksAtOtherRows && !joins;
  }

  private noteRejected(condition: Expr): void {
    const reject = (value: Expr, constant: Cell): void => {
      for (const { slot, isCopy } of this.tracer.trace(value)) if (isCopy) slot.domain.rejected.add(constant);
    };
    const flag = isCall(condition, 'is true') ? condition.args[0] : condition;
    if (flag?.kind === 'column' || isCall(flag, 'coalesce')) reject(flag, 'true');
    for (const { operator, left, right } of comparisonsIn([condition])) {
      const constant = constantIn(right);
      if (operator === '=' && constant !== undefined) reject(left, constant);
    }
  }

  /** A total of `CASE WHEN kind = 'sale' …` is worth comparing only if some row is a sale. So is a pivot's column. */
  private notePreferredValues(): void {
    for (const value of this.tracer.survey.values) {
      for (const { operator, left, right } of comparisonsIn(branchTestsOf(value)))
        if (operator === '=') this.prefer(left, right);
    }
    for (const relation of this.tracer.survey.parts.flatMap(({ relations }) => relations))
      if (relation.kind === 'pivot') this.prefer(relation.keys[0], relation.items[0]);
  }

  private prefer(subject: Expr | undefined, value: Expr | undefined): void {
    const constant = constantIn(value);
    if (!subject || typeof constant !== 'string') return;
    for (const { domain } of this.tracer.copiesIn(subject)) if (isFree(domain, constant)) domain.preferred ??= constant;
  }

  private draftsOf(relation: Relation): readonly Draft[] {
    const known = this.drafts.get(relation);
    if (known) return known;
    // A table that the load fills may be read by what fills it.
    this.drafts.set(relation, [EMPTY]);
    const drafts = this.findDrafts(relation);
    this.drafts.set(relation, drafts);
    return drafts;
  }

  private findDrafts(relation: Relation): readonly Draft[] {
    const { survey } = this.tracer;
    if (relation.kind === 'scan') {
      const input = survey.inputOf(relation.table);
      if (input) return [{ ...EMPTY, inputs: new Set([input]) }];
      const fillers = survey.isTarget(relation.table) ? [] : (survey.fillersOf(relation.table) ?? []);
      return either(fillers.flatMap(({ rows }) => (rows ? [this.draftsOf(rows)] : [])));
    }
    if (relation.kind === 'filter' && conjunctsOf(relation.condition).some(isNeverTrue)) return [];
    const below = inputsOf(relation).map((input) => this.draftsOf(input));
    if (relation.kind === 'set operation' && relation.operator === 'union') return either(below);
    const pins = this.pins.get(relation);
    const own = pins?.size ? [[{ ...EMPTY, groups: new Set([pins]) }]] : [];
    const consulted = exprsOf(relation)
      .flatMap(subqueriesIn)
      .map((query) => this.draftsOf(query));
    return together([...below, ...consulted, ...own]);
  }
}

/** The conditions of a CASE, of `if`, and of an aggregate's FILTER. */
function branchTestsOf(value: Value): Expr[] {
  if (value.kind === 'case') return value.operand ? [] : value.branches.map(({ when }) => when);
  if (value.kind !== 'call') return [];
  const condition = value.name === 'if' ? value.args[0] : undefined;
  return [value.filter, condition].filter((test) => test !== undefined);
}

/** To meet any other comparison would change the values of every row. */
const asksForValues = (condition: Expr): boolean =>
  comparisonsIn([condition]).every(({ operator }) => operator === '=');

const isAsOfJoin = (relation: Relation): boolean =>
  relation.kind === 'join' &&
  relation.steps.some(({ right }) => right.kind !== 'join' && right.modifiers.includes('asof'));

/** Templates turn an arm off with `1 = 2`. */
function isNeverTrue(condition: Expr): boolean {
  if (condition.kind === 'literal') return condition.value === 'false';
  const [left, right] = isCall(condition, '=') ? condition.args.map(numberIn) : [];
  return left !== undefined && right !== undefined && left !== right;
}

const isFree = (domain: Domain, value: string): boolean =>
  domain.role !== 'time' && domain.recurs === 'never' && !domain.rejected.has(value) && hasNoTies(domain);

/** Rows take any one of these ways. */
function either(ways: readonly (readonly Draft[])[]): readonly Draft[] {
  const drafts = ways.flat().filter(({ inputs }) => inputs.size > 0);
  return drafts.length > 0 ? drafts.slice(0, MOST_ROUTES) : [EMPTY];
}

/** Rows need one way of each. Pairing them off tries every way once, where all combinations would be too many. */
function together(ways: readonly (readonly Draft[])[]): readonly Draft[] {
  const [first] = ways;
  if (first && (ways.length === 1 || first.length === 0)) return first;
  return Array.from({ length: Math.max(1, ...ways.map(({ length }) => length)) }, (_, index) => {
    const drafts = ways.map((way) => way[index % way.length] ?? EMPTY);
    return {
      inputs: new Set(drafts.flatMap(({ inputs }) => [...inputs])),
      groups: new Set(drafts.flatMap(({ groups }) => [...groups])),
    };
  });
}

/** The fewest sets of pins of which one meets each filter. */
function shapesOf(groups: Iterable<Pins>, inputs: ReadonlySet<Input>): Pins[] {
  const shapes = [new Map<Domain, Cell>()];
  for (const group of groups) {
    const pins = [...group].filter(([{ slots }]) => slots.some(({ input }) => inputs.has(input)));
    const fitting = shapes.filter((shape) =>
      pins.every(([domain, value]) => !shape.has(domain) || shape.get(domain) === value),
    );
    for (const shape of fitting) for (const [domain, value] of pins) shape.set(domain, value);
    if (fitting.length === 0 && shapes.length < MOST_SHAPES) shapes.push(new Map([...(shapes[0] ?? []), ...pins]));
  }
  return shapes;
}

function describe({ inputs, shapes }: Route): string {
  const pinsOf = (shape: Pins): string[] =>
    [...shape]
      .map(
        ([
          {
            slots: [slot],
          },
          value,
        ]) => `${slot?.input.id} ${slot?.column.key} ${slot?.path.join()} ${value}`,
      )
      .sort();
  return JSON.stringify([[...inputs].map(({ id }) => id).sort(), shapes.map(pinsOf)]);
}
