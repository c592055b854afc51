// What kind of value each slot holds: by its type, by how the SQL uses it, and last by its name.
import type { Conventions } from '../../analysis/conventions';
import { eventTimeColumnOf, loadedAtColumnOf } from '../../analysis/declarations';
import { comparisonsAt } from '../../analysis/predicates/comparisons';
import { coarser, isCoarser } from '../../analysis/time/grain';
import { timeValueOf } from '../../analysis/time/time-value-of';
import { grainNamedBy, timelineOf } from '../../analysis/time/timeline';
import type { Steps } from '../../base/steps';
import { wordSet } from '../../base/word-set';
import { conjunctsOf, isCall, resultsOf, type Call, type Expr } from '../../semantic/expr';
import { definitionOf, type Value } from '../../semantic/follow';
import {
  BOOLEAN,
  DATE,
  INTEGER,
  isNumeric,
  isTemporal,
  JSON_TYPE,
  TEXT,
  TIMESTAMP,
  type SqlType,
} from '../../semantic/types/type';
import { heldAs } from '../duckdb/values';
import type { Tracer } from './trace';
import type { Domain, Input, Role, Slot } from './world';

/** A slot that is used in two ways takes the later of them, since the others can be read from it. */
const ROLES: readonly Role[] = ['text', 'boolean', 'number', 'time'];

export function assignRole(domain: Domain, role: Role | undefined): void {
  if (role && (!domain.role || ROLES.indexOf(role) > ROLES.indexOf(domain.role))) domain.role = role;
}

const DATE_TEXT = /^\d{4}-\d\d-\d\d/;

function roleOfType(type: SqlType | undefined): Role | undefined {
  if (isTemporal(type)) return 'time';
  if (isNumeric(type)) return 'number';
  return type?.family === 'boolean' ? 'boolean' : undefined;
}

function roleBeside(other: Expr): Role | undefined {
  if (other.kind !== 'literal') return roleOfType(other.type);
  if (other.form === 'string') return DATE_TEXT.test(other.value) ? 'time' : 'text';
  return other.type || other.form !== 'number' ? roleOfType(other.type) : 'text';
}

const ARITHMETIC = wordSet('+ - * / % div');
const TIME_OPERANDS = new Map([
  ['date_trunc', [1]],
  ['extract', [1]],
  ['date_add', [0]],
  ['date_diff', [1, 2]],
  ['at time zone', [0]],
  ['timezone', [1]],
]);

function usesIn(call: Call): (readonly [Expr | undefined, Role | undefined])[] {
  const { name, args, definition } = call;
  const times = TIME_OPERANDS.get(name) ?? (name === 'convert_timezone' ? [args.length - 1] : undefined);
  if (times) return times.map((index) => [args[index], 'time']);
  if (definition?.monotonicIn && isTemporal(call.type) && args.length < 3) return [[args[0], 'time']];
  if (isCall(call, 'and', 'or', 'not', 'is true', 'is not true', 'is false', 'is not false'))
    return args.map((arg) => [arg, 'boolean']);
  if (isCall(call, 'if')) return [[args[0], 'boolean']];
  // Surrogate keys give any column a text in place of NULL.
  if (isCall(call, 'coalesce') && args[0]?.kind === 'cast') return [];
  if (isCall(call, 'coalesce', 'greatest', 'least', 'in', 'not in', 'nullif'))
    return args.map((arg) => [args[0], roleBeside(arg)]);
  // A number beside a minus may count days, and two times may be subtracted.
  if (ARITHMETIC.has(name)) return name === '-' || name === '+' ? [] : args.map((arg) => [arg, 'number']);
  const parameters = definition?.parameters ?? [];
  return [
    ...comparisonsAt(call).map(({ left, right }) => [left, roleBeside(right)] as const),
    ...args.map((arg, index) => {
      const parameter = parameters[Math.min(index, parameters.length - 1)];
      const isFamily = parameter !== undefined && parameter !== 'any' && parameter !== 'same' && parameter !== 'number';
      return [
        arg,
        parameter === 'number' ? 'number' : isFamily ? roleOfType({ family: parameter }) : undefined,
      ] as const;
    }),
  ];
}

/** Also gives every path that is read a slot of its own. */
export function* assignUsedRoles(tracer: Tracer): Steps<void> {
  const use = (value: Value | undefined, role: Role | undefined): void => {
    if (!value || !role) return;
    for (const { slot, isCopy } of tracer.trace(value)) if (isCopy && !isUnparsed(slot)) assignRole(slot.domain, role);
  };
  for (const value of tracer.survey.values) {
    if (value.kind === 'call' || value.kind === 'cast') yield;
    if (value.kind === 'call') for (const [operand, role] of usesIn(value)) use(operand, role);
    if (value.kind === 'call' && value.filter) use(value.filter, 'boolean');
    const skipsNullOf = value.kind === 'call' && value.over && value.ignoresNulls ? value.args[0] : undefined;
    for (const slot of skipsNullOf ? tracer.copiesIn(skipsNullOf) : []) slot.isSparse = true;
    if (value.kind === 'cast') use(value.operand, roleOfType(value.type));
    if (value.kind === 'case')
      for (const { when } of value.branches) use(value.operand ?? when, value.operand ? roleBeside(when) : 'boolean');
    if (
      value.kind === 'field' ||
      value.kind === 'generated' ||
      (value.kind === 'call' && value.name.match(/^(?:\[]|->|#>|json_extract)/))
    )
      tracer.trace(value);
  }
  for (const { relations } of tracer.survey.parts) {
    for (const relation of relations)
      if (relation.kind === 'filter') for (const each of conjunctsOf(relation.condition)) use(each, 'boolean');
  }
}

/** BigQuery's config gives the type of the column that it partitions by. */
export function assignPartitionRoles(tracer: Tracer): void {
  const { exprs = [], dataType } = tracer.survey.outline.write.partitioning ?? {};
  if (dataType === undefined || dataType === 'int64') return;
  for (const { slot, isCopy, grain } of exprs.flatMap((expr) => tracer.trace(expr))) {
    if (isCopy) assignRole(slot.domain, 'time');
    if (isCopy && dataType === 'date' && grain === 'instant') slot.grain = coarser(slot.grain, 'day');
  }
}

const isUnparsed = ({ column, path }: Slot): boolean =>
  path.length === 0 && column.slots.some((slot) => slot.path.length > 0);

/** The column's own type outranks its use, and a name counts only where nothing else tells. */
export function settleRoles(tracer: Tracer, conventions: Conventions): void {
  const inputs = [...tracer.survey.inputs.values()];
  const slots = inputs.flatMap((input) => input.slots);
  for (const { column, path, domain } of slots) if (path.length === 0) assignRole(domain, roleOfType(column.type));
  const summed = summedSlotsOf(tracer);
  const besideWords = slotsBesideWords(tracer);
  for (const slot of slots) {
    const { domain, name, column, path } = slot;
    const isUntyped = path.length > 0 || !column.type;
    if (domain.role) continue;
    const isNamedTime = grainNamedBy(conventions, name) ?? (slot.isBounded && conventions.suggests('load-time', name));
    const isNamedNumber = conventions.suggests('key', name) && !besideWords.has(slot);
    if (isUntyped && isNamedTime) domain.role = 'time';
    else if (slot.isBounded || summed.has(slot) || (isUntyped && isNamedNumber)) domain.role = 'number';
  }
  for (const slot of slots) {
    slot.domain.role ??= 'text';
    if (slot.domain.role === 'time') describeTime(slot, tracer, conventions);
  }
  for (const input of inputs) {
    input.notesChanges = input.columns.some(({ name }) => conventions.suggests('change-time', name));
    assignColumnTypes(input);
  }
}

function summedSlotsOf(tracer: Tracer): Set<Slot> {
  const sums = [...tracer.survey.values].filter(
    (value) => value.kind === 'call' && (value.name === '+' || value.name === '-'),
  );
  return new Set(sums.flatMap((sum) => tracer.slotsOf(sum)));
}

/** The values of which a union's column or a CASE takes any one. */
function alternativesOf(value: Value): readonly Value[] {
  if (value.kind === 'merged') return value.columns;
  return value.kind === 'case' ? resultsOf(value) : [];
}

function isWord(value: Value): boolean {
  const definition = definitionOf(value);
  const constant = definition.kind === 'cast' && definition.type.family === 'text' ? definition.operand : definition;
  return constant.kind === 'literal' && constant.form === 'string' && !/^-?\d+$/.test(constant.value);
}

/** An id for which another arm or branch has `'n/a'` is no number, whatever its name. */
function slotsBesideWords(tracer: Tracer): Set<Slot> {
  const mixed = [...tracer.survey.values].filter((value) => alternativesOf(value).some(isWord));
  return new Set(mixed.flatMap((value) => tracer.copiesIn(value)));
}

function describeTime(slot: Slot, { survey }: Tracer, conventions: Conventions): void {
  const { input, column, path, name } = slot;
  const { table } = input;
  const { write } = survey.outline;
  const stored = { kind: 'stored', table, ...column } as const;
  const timeline = path.length > 0 ? undefined : timelineOf(write, timeValueOf(write.lowered, stored), conventions);
  const grain = timeline ? timeline.grain : grainNamedBy(conventions, name);
  // A column of whole years says little, and a rehearsal is shorter than one.
  if (grain && !isCoarser(grain, 'month')) slot.grain = coarser(slot.grain, grain);

  const lowerCase = name.toLowerCase();
  slot.isArrival =
    timeline?.isClock === true || (table.node !== undefined && loadedAtColumnOf(table.node) === lowerCase);
  if (slot.isArrival) slot.notes = 'load';
  else if (table.node && eventTimeColumnOf(table.node) === lowerCase) slot.notes = 'event';
  else if (conventions.suggests('change-time', name)) slot.notes = 'change';
  else if (conventions.suggests('load-time', name)) slot.notes = 'load';
  else if (conventions.suggests('creation-time', name)) slot.notes = 'event';
}

function assignColumnTypes({ columns }: Input): void {
  for (const column of columns) {
    const [slot] = column.slots;
    if (column.slots.some(({ path }) => path.length > 0)) column.type = JSON_TYPE;
    else if (column.type) column.type = heldAs(column.type);
    else if (slot?.domain.role === 'time') column.type = isCoarser(slot.grain, 'hour') ? DATE : TIMESTAMP;
    else column.type = slot?.domain.role === 'number' ? INTEGER : slot?.domain.role === 'boolean' ? BOOLEAN : TEXT;
  }
}
