// The fixed date at which a time ends, as that of a legacy table does under `where at <= date '2023-11-12'`.
import { grouped } from '../../base/grouped';
import type { Node } from '../../project/handles';
import { outputColumn } from '../../semantic/column-query';
import { copiedFrom, type Value } from '../../semantic/follow';
import type { Lowered } from '../../semantic/lower/lower';
import type { Relation } from '../../semantic/relation';
import { DAY } from '../time/calendar';
import { boundsIn } from './bounds';
import { conditionsAmong } from './conditions';
import { flowInto } from './flow';

/** Each model on the way is lowered again. */
const MOST_MODELS = 3;

/** Gives the latest time that a value of these relations can have, which is Infinity where no filter says. */
export function lastDateFinder(
  lowered: Lowered,
  relations: Iterable<Relation>,
  models = MOST_MODELS,
): (value: Value) => number {
  const ends = conditionsAmong(relations)
    .filter(({ relation }) => relation.kind === 'filter')
    .flatMap(({ expr }) => boundsIn(lowered, expr))
    .flatMap(({ subject, side, limit: { origin, days } }) =>
      subject.kind === 'column' && side === 'upper' && origin === 'date' && days !== undefined
        ? { subject, date: days * DAY }
        : [],
    );
  const endsByColumn = grouped(ends, ({ subject }) => subject.column);
  const known = new Map<Value, number>();

  function byOwnFilter(value: Value): number {
    if (value.kind !== 'column' && value.kind !== 'passed') return Infinity;
    const onThisRead = (endsByColumn.get(value.column) ?? []).filter(({ subject }) => subject.source === value.source);
    return Math.min(...onThisRead.map(({ date }) => date));
  }

  function byInputs(value: Value): number {
    if (value.kind === 'stored') {
      const { node, isThis } = value.table;
      return node && !isThis && models > 0 ? lastDateInModel(node, value.key, models - 1) : Infinity;
    }
    const copied = copiedFrom(value);
    return copied.length > 0 ? Math.max(...copied.map(lastDateOf)) : Infinity;
  }

  function lastDateOf(value: Value): number {
    let date = known.get(value);
    if (date === undefined) {
      // A recursive CTE comes back to the same value.
      known.set(value, Infinity);
      date = Math.min(byOwnFilter(value), byInputs(value));
      known.set(value, date);
    }
    return date;
  }
  return lastDateOf;
}

/** By its later runs, since the first may stop at a date from which they go on. */
function lastDateInModel(node: Node, key: string, models: number): number {
  const output = outputColumn(node, key, 'incremental');
  const rows = output?.lowered.query;
  return rows ? lastDateFinder(output.lowered, flowInto(rows), models)(output.column) : Infinity;
}
