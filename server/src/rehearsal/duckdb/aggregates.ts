// Prints an aggregate or a window function. Its spelling is one call, so that DISTINCT and the rest have a place.
import { valueTraitsOf } from '../../dialects/value-traits';
import type { Call } from '../../semantic/expr';
import { NULL_TYPE, type SqlType } from '../../semantic/types/type';
import { saysNullable } from '../../semantic/types/written-type';
import { filledIn, inOwnType, printArguments, spellingOf, type PrintedArguments } from './catalogued';
import { exactTotal } from './exact/decimals';
import { guarded } from './exact/macros';
import { orDefault, printCondition, printExpr, printSortKeys } from './expression';
import { collated, tieDirectionOf, type Printer } from './printer';
import { aggregateStandIn } from './stand-ins';
import type { Printed } from './values';
import { printWindow, seesTies } from './windows';

const PICKS = ['max_by', 'min_by', 'first_value', 'last_value'];
const MAY_FIND_NO_ROW = [...PICKS, 'any_value', 'lag', 'lead'];
const EXTREMES = ['min', 'max', 'min_by', 'max_by'];

/** The function that DuckDB calls. */
interface Callee {
  readonly name: string;
  readonly argumentList: string;
  readonly type: SqlType;
  /** Absent where it is a stand-in. */
  readonly translated?: PrintedArguments;
}

export function printAggregate(printer: Printer, call: Call): Printed {
  const callee = translationOf(printer, call) ?? standInFor(printer, call);
  const callWith = callMaker(printer, call, callee);
  const printed =
    printer.surroundings.exact && callee.translated
      ? printOnRealRows(printer, call, callee, callWith)
      : inOwnType(callWith(callee.argumentList), callee.type);
  return givesDefaultOverNoRows(printer, call) ? orDefault(printed) : printed;
}

/** As in BigQuery's `array_agg(x limit 1)`, which is translated for real rows only. */
const limitOf = ({ surroundings }: Printer, { name, modifiers }: Call): string | undefined =>
  surroundings.exact && name === 'array_agg' ? /^limit (\d+)$/.exec(modifiers.join())?.[1] : undefined;

function picksPastNull({ surroundings }: Printer, { name }: Call): boolean {
  const { picksSkipNull, maxBySkipsNull } = valueTraitsOf(surroundings.dialect);
  return PICKS.includes(name) && Boolean(picksSkipNull || (maxBySkipsNull && name.endsWith('_by')));
}

function translationOf(printer: Printer, call: Call): Callee | undefined {
  if (call.modifiers.length > 0 && limitOf(printer, call) === undefined) return undefined;
  const [, name, spelledArguments = ''] = /^(\w+)\((.*)\)$/.exec(spellingOf(call) ?? '') ?? [];
  if (!call.definition || name === undefined) return undefined;
  const translated = printArguments(printer, call, call.definition);
  return {
    name: picksPastNull(printer, call) ? name.replace(/_null$/, '') : name,
    argumentList: filledIn(spelledArguments, collatedArguments(printer, call, translated)),
    type: translated.type,
    translated,
  };
}

function standInFor(printer: Printer, call: Call): Callee {
  const { name, args, type } = aggregateStandIn(printer, call);
  return { name, argumentList: args.join(', '), type };
}

/** With DISTINCT, DuckDB sorts only by an argument, so that needs the collation of the sort key. */
function collatedArguments(printer: Printer, call: Call, { sqls, values }: PrintedArguments): string[] {
  const isExtreme = EXTREMES.includes(call.name);
  const isSortedDistinct = call.isDistinct && call.orderBy.length > 0;
  return sqls.map((sql, index) => {
    const isOrdered = isExtreme || (isSortedDistinct && index === 0);
    return isOrdered ? collated(printer, sql, values[index]?.type ?? NULL_TYPE) : sql;
  });
}

const firstArgumentOf = ({ translated }: Callee): string => translated?.sqls[0] ?? 'null';

function printOrder(printer: Printer, { orderBy, isDistinct, over }: Call, callee: Callee): string | undefined {
  if (!callee.translated) return undefined;
  if (orderBy.length > 0 && (!isDistinct || printer.surroundings.exact)) return printSortKeys(printer, orderBy);
  // With no order of its own, a list takes that of its values, so that it is the same in each run.
  const collects = ['list', 'string_agg'].includes(callee.name) && !over;
  return collects ? firstArgumentOf(callee) + tieDirectionOf(printer) : undefined;
}

function printFilter(printer: Printer, { filter, ignoresNulls }: Call, callee: Callee): string | undefined {
  const { dialect, exact } = printer.surroundings;
  const conditions = filter ? [printCondition(printer, filter)] : [];
  const leavesNullOut = exact && callee.name === 'list' && (ignoresNulls || valueTraitsOf(dialect).listsSkipNull);
  if (leavesNullOut) conditions.push(`${firstArgumentOf(callee)} is not null`);
  return conditions.length > 0 ? `filter (where ${conditions.join(' and ')})` : undefined;
}

/** Gives the whole call, with all its clauses, for a list of arguments. */
function callMaker(printer: Printer, call: Call, callee: Callee): (argumentList: string) => string {
  const order = printOrder(printer, call, callee);
  const filter = printFilter(printer, call, callee);
  const over = call.over && `over (${printWindow(printer, call, call.over)})`;
  const ignoresNulls = call.ignoresNulls || (picksPastNull(printer, call) && call.name.endsWith('_value'));
  return (argumentList) => {
    const inside = [
      call.isDistinct && !argumentList.startsWith('distinct') && 'distinct',
      argumentList,
      order && `order by ${order}`,
      ignoresNulls && over && callee.translated && 'ignore nulls',
    ];
    return [`${callee.name}(${inside.filter(Boolean).join(' ')})`, filter, over].filter(Boolean).join(' ');
  };
}

function printOnRealRows(
  printer: Printer,
  call: Call,
  { name, argumentList, type, translated }: Callee,
  callWith: (argumentList: string) => string,
): Printed {
  const summed = translated?.values[0];
  const total = summed && (name === 'sum' || name === 'avg') ? exactTotal(printer, name, summed, callWith) : undefined;
  const limit = limitOf(printer, call);
  const whole = callWith(argumentList);
  const printed = total ?? inOwnType(limit === undefined ? whole : `(${whole})[:${limit}]`, type);
  return withoutLongTies(printer, call, withEngineEmptiness(printer, call, printed));
}

/** Over no values, DuckDB's collections are NULL. Some engines' are empty. */
function withEngineEmptiness({ surroundings }: Printer, { name }: Call, printed: Printed): Printed {
  const isCollection = name === 'array_agg' || name === 'string_agg';
  return isCollection && valueTraitsOf(surroundings.dialect).listsSkipNull ? orDefault(printed) : printed;
}

function withoutLongTies(printer: Printer, call: Call, printed: Printed): Printed {
  if (!call.over || !printer.surroundings.exact?.stopsAtLongTies || !seesTies(call)) return printed;
  const keys = [...call.over.partitionBy, ...call.over.orderBy.map(({ expr }) => expr)];
  const peers = keys.length > 0 ? `partition by ${keys.map((key) => printExpr(printer, key).sql).join(', ')}` : '';
  return { ...printed, sql: guarded(printed.sql, `count(*) over (${peers}) > 2`, 'three rows are tied') };
}

function givesDefaultOverNoRows({ surroundings }: Printer, { name, args, definition }: Call): boolean {
  const mayBeNull = args.some(({ nullability, type }) => nullability.kind === 'sometimes' || saysNullable(type?.name));
  const mayBeEmpty = definition?.nulls === 'when-empty' || MAY_FIND_NO_ROW.includes(name);
  return surroundings.dialect.defaultsInPlaceOfNull === true && mayBeEmpty && !mayBeNull;
}
