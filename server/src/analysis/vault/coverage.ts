// Which columns a hash notices a change in, and which values change by themselves.
import { materializationOf } from '../../compile/config';
import type { Expression } from '../../sql/tree';
import { VOLATILE } from '../functions';
import { tableId } from '../../semantic/table';
import { closure, isExpression, isStored, partsOf, upstreamOf, type Value } from './values';

function readsClock({ reading, of }: Value<Expression>): boolean {
  if (of.kind === 'call') return VOLATILE.has(of.name);
  const marks = of.kind === 'literal' ? reading.names.sql.map.marksIn(of) : [];
  return marks.some(({ kind }) => kind === 'clock' || kind === 'random');
}

/** An incremental parent or a snapshot keeps the value that a row was first given. */
function keepsRows(value: Value): boolean {
  const node = isStored(value) ? value.of.table.node : undefined;
  return node !== undefined && (node.kind === 'snapshot' || materializationOf(node) === 'incremental');
}

/** A clock that only decides a branch or fills a gap, or that an age is counted from, leaves most rows as they were. */
function carriedBy(value: Value): Value[] {
  const { reading, of } = value;
  const here = (all: readonly Expression[]): Value[] => all.map((each) => ({ reading, of: each }));
  if (of.kind === 'case' || of.kind === 'query') return [];
  if (of.kind === 'cast') return here([of.operand]);
  if (of.kind === 'operation')
    return ['||', '+', '-', '*', 'at time zone'].includes(of.operator) ? here(of.operands) : [];
  if (of.kind !== 'call') return partsOf(value);
  if (/^(?:coalesce|ifnull|nvl|isnull)$/.test(of.name)) return here(of.args.slice(0, 1));
  return /^(?:if|iff|iif|least|date_?diff|timestamp_?diff|age|year|extract|date_part)$/.test(of.name)
    ? []
    : here(of.args);
}

/** Whether each run gives it a new value: it holds the clock, a random value or the id of the run. */
export const isVolatile = (value: Value): boolean =>
  closure([value], (each) => (keepsRows(each) ? [] : carriedBy(each)))
    .filter(isExpression)
    .some(readsClock);

/** Two readers of a source's column have a column object each. */
const identityOf = (value: Value): unknown =>
  isStored(value) ? `${tableId(value.of.table)} ${value.of.key}` : value.of;

/** A constant in a select with no FROM, or in VALUES, is a row of data. */
const isData = ({ of }: Value): boolean => of.kind === 'selected' && (of.scope?.inputs.length ?? 0) === 0;

/** Gives the test of whether a value can change while all of `hashed` stay as they are. */
export function escapes(hashed: readonly Value[]): (value: Value) => boolean {
  const covered = new Set(upstreamOf(...hashed).map(identityOf));
  const isCovered = (value: Value): boolean => covered.has(identityOf(value));
  return (value) =>
    closure([value], (each) => (isCovered(each) ? [] : partsOf(each))).some(
      (each) =>
        !isCovered(each) &&
        (isStored(each)
          ? !each.of.table.isThis && partsOf(each).length === 0
          : isData(each) && each.reading !== value.reading),
    );
}
