// A value as a point in time, or in any other order: what it starts from, and how it was cut and moved since.
import { holdsPlaceholder } from '../../../base/unknown';
import { wordSet } from '../../../base/word-set';
import type { Call, ColumnReference, Expression, Literal, Query } from '../../../sql/tree';
import { forEachChild, type SqlNode } from '../../../sql/walk';
import { bindingOf } from '../../columns/binding';
import type { Column, ColumnName } from '../../columns/column';
import type { Names } from '../../columns/names';
import { resultOf } from '../../columns/results';
import { DeepMemo } from '../../../base/deep-memo';
import type { Table } from '../../../semantic/table';
import { subqueryNamedBy } from '../flow';
import { coarser, common, type Grain } from './grain';
import { clockOf, timeOperationOf, type TimeOperation } from './operations';
import { settingOf } from './variables';

export interface TableColumn extends ColumnName {
  readonly table: Table;
}

/** From the weakest: a value that is made of several has the strongest base among them. */
const BASES = ['constant', 'parameter', 'clock', 'lookup', 'unknown', 'row'] as const;

export interface Moment {
  /** `row` differs from row to row, and `lookup` is one value that was read from a table. */
  readonly base: (typeof BASES)[number];
  readonly columns: readonly TableColumn[];
  /** The call that reads the clock, or the `max` of a lookup. */
  readonly reading?: Call | undefined;
  /** How far it was moved. Undefined where that is not known. */
  readonly days: number | undefined;
  /** Its grain is that of its columns, but no finer than `floor` and no coarser than `ceiling`. */
  readonly floor?: Grain | undefined;
  readonly ceiling?: Grain | undefined;
  /** False once it has passed through something that we do not follow. */
  readonly isExact: boolean;
  /** Another value takes the place of NULL. */
  readonly hasFallback?: boolean;
  /** Part of it is a placeholder or unread SQL, which may be made of any column. */
  readonly hasUnknownPart?: boolean;
}

const startingAt = (base: Moment['base'], grain?: Grain): Moment => ({
  base,
  columns: [],
  days: 0,
  floor: grain,
  ceiling: grain,
  isExact: base !== 'unknown',
});

const UNKNOWN = startingAt('unknown');
const FALLBACKS = wordSet('coalesce ifnull nvl isnull');
const PICKS_ONE = wordSet('max min maxornull any any_value arbitrary');

export function applied(moment: Moment, { grain, distance }: Omit<TimeOperation, 'operand'>): Moment {
  const { floor, ceiling, days } = moment;
  if (grain === 'week') return { ...moment, floor: grain, ceiling: grain };
  if (grain) return { ...moment, floor: coarser(floor ?? grain, grain), ceiling: ceiling && coarser(ceiling, grain) };
  if (!distance) return moment;
  const { unit } = distance;
  return {
    ...moment,
    days: days === undefined || distance.days === undefined ? undefined : days + distance.days,
    floor: floor && common(floor, unit),
    ceiling: common(ceiling ?? unit, unit),
  };
}

/** Of a value that is any one of these. It is exact only where they were all cut and moved alike. */
function anyOf(moments: readonly Moment[]): Moment {
  const varying = moments.filter(({ base }) => base !== 'constant');
  const [first = moments[0] ?? startingAt('constant')] = varying.toSorted(
    (a, b) => BASES.indexOf(b.base) - BASES.indexOf(a.base),
  );
  const isAlike = ({ base, days, floor, isExact }: Moment): boolean =>
    isExact && base === first.base && days === first.days && floor === first.floor;
  return {
    ...first,
    columns: [...new Set(varying.flatMap(({ columns }) => columns))],
    isExact: varying.every(isAlike),
    hasUnknownPart: varying.some(({ hasUnknownPart }) => hasUnknownPart),
  };
}

const asLookup = (moment: Moment): Moment => (moment.base === 'row' ? { ...moment, base: 'lookup' } : moment);

export class MomentReader {
  private readonly memo = new DeepMemo();
  private readonly known = new Map<Column | Expression, Moment>();

  /** `given` holds the values of names that the SQL uses and does not define. */
  constructor(
    private readonly names: Names,
    private readonly given: ReadonlyMap<string, Moment> = new Map(),
  ) {}

  of(value: Column | Expression): Moment {
    return this.memo.get(this.known, value, UNKNOWN, () =>
      'key' in value ? this.column(value) : this.expression(value),
    );
  }

  private column(column: Column): Moment {
    switch (column.kind) {
      case 'selected':
        return this.of(column.expression);
      case 'passed':
        return this.of(column.column);
      case 'merged':
        return anyOf(column.columns.map((each) => this.of(each)));
      case 'stored':
        return { ...startingAt('row'), columns: [column] };
      case 'unresolved':
        return column.candidates.length > 0 ? anyOf(column.candidates.map((each) => this.of(each))) : UNKNOWN;
      case 'generated':
        return column.by === 'variable' ? startingAt('parameter') : UNKNOWN;
    }
  }

  private expression(expression: Expression): Moment {
    const operation = timeOperationOf(expression);
    if (operation) return applied(this.of(operation.operand), operation);
    switch (expression.kind) {
      case 'literal':
        return this.literal(expression);
      case 'column':
        return this.reference(expression);
      case 'parameter':
        return this.variable(expression) ?? startingAt('parameter');
      case 'query':
        return this.subquery(expression);
      case 'call':
        return this.call(expression);
      case 'placeholder':
        return { ...startingAt('parameter'), isExact: false, hasUnknownPart: true };
      case 'opaque':
        return { ...UNKNOWN, hasUnknownPart: true };
      default:
        return this.madeOf(expression);
    }
  }

  private literal(literal: Literal): Moment {
    const kinds = this.names.sql.map.marksIn(literal).map(({ kind }) => kind);
    if (kinds.includes('clock')) {
      const grain = /^\d{4}-\d\d-(?:0[2-9]|[1-3]\d)$/.test(literal.value) ? 'day' : undefined;
      return { ...startingAt('clock', grain), days: undefined };
    }
    const isParameter = holdsPlaceholder(literal.value) || /^[$&{]/.test(literal.value);
    return startingAt(isParameter || kinds.includes('var') || kinds.includes('env') ? 'parameter' : 'constant');
  }

  private reference(reference: ColumnReference): Moment {
    const [only, more] = reference.parts;
    const name = only && !more ? only : undefined;
    const isVariable = name && this.names.scopes.variables.has(this.names.keyOf(name));
    const named = name && (this.given.get(name.name.toLowerCase()) ?? this.variable(reference));
    if (named) return named;
    if (isVariable) return startingAt('parameter');
    const query = subqueryNamedBy(this.names, reference);
    if (query) return this.subquery(query);
    const { column, part } = bindingOf(this.names, reference);
    return part < reference.parts.length - 1 ? { ...this.of(column), isExact: false } : this.of(column);
  }

  private variable(use: Expression): Moment | undefined {
    const value = this.names.sql.node ? undefined : settingOf(this.names.sql, use)?.value;
    return value && asLookup(this.of(value));
  }

  private subquery(query: Query): Moment {
    const [only] = resultOf(this.names, query).list;
    return only ? asLookup(this.of(only)) : UNKNOWN;
  }

  private call(call: Call): Moment {
    const { name, args } = call;
    const clock = clockOf(call);
    if (clock) return { ...startingAt('clock', clock.grain), reading: call, days: clock.days };
    const [first] = args;
    if (name === 'greatest') return { ...anyOf(args.map((each) => this.of(each))), hasFallback: true };
    if (first && FALLBACKS.has(name)) {
      const moment = this.of(first);
      return { ...(moment.base === 'row' ? anyOf(args.map((each) => this.of(each))) : moment), hasFallback: true };
    }
    if (!first || !PICKS_ONE.has(name) || call.over) return this.madeOf(call);
    const moment = this.of(first);
    return name.startsWith('max') && moment.base === 'row' ? { ...moment, reading: call } : moment;
  }

  private madeOf(node: SqlNode): Moment {
    const parts: Moment[] = [];
    forEachChild(node, (child) =>
      parts.push(
        child.kind === 'window' || child.kind === 'ordering' ? this.madeOf(child) : this.of(child as Expression),
      ),
    );
    return { ...anyOf(parts), days: undefined, floor: undefined, ceiling: undefined, isExact: false };
  }
}
