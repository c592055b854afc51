// Which of its target's columns a write compares with the incoming rows, to decide what is new.
import { reachable } from '../../base/reachable';
import type { Call } from '../../semantic/expr';
import { partsOf, type Value } from '../../semantic/follow';
import { mayBeSameTable } from '../../semantic/table';
import type { Write } from '../../semantic/write';
import { comparisonsOf } from './comparisons';
import { relationsOf, targetReadsOf } from './flow';

/** By column key. `differs` is a comparison that looks for another value, and not for the same. */
export type Lookups = Map<string, 'matches' | 'differs'>;

/** A call that `isIncoming` accepts, such as a hash, counts as a new value whatever it is made of. */
export function lookupsOf(write: Write, isIncoming: (call: Call) => boolean = () => false): Lookups {
  const { statement, target } = write;
  const lookups: Lookups = new Map();
  for (const key of (statement?.kind === 'insert' && statement.conflict?.keys) || []) {
    if (key.kind === 'column') lookups.set(key.column.key, 'matches');
  }
  const joinsTarget = statement?.kind === 'merge' || statement?.kind === 'update' || statement?.kind === 'delete';
  if (!joinsTarget && targetReadsOf(write).length === 0) return lookups;

  // A rank is no value of the columns that it orders by.
  const valuesIn = (value: Value): readonly Value[] => {
    if (value.kind !== 'call') return partsOf(value);
    return isIncoming(value) ? [] : value.args;
  };
  const isNew = (value: Value): boolean => {
    if (value.kind === 'stored') return !mayBeSameTable(value.table, target);
    return value.kind === 'unresolved' || (value.kind === 'call' && isIncoming(value));
  };
  const note = (sides: readonly Value[], how: 'matches' | 'differs'): void => {
    const reached = [...reachable(sides, valuesIn)];
    if (!reached.some(isNew)) return;
    for (const value of reached) {
      if (value.kind === 'stored' && !isNew(value) && lookups.get(value.key) !== 'differs') lookups.set(value.key, how);
    }
  };

  for (const { operator, left, right } of comparisonsOf(write)) {
    if (operator === '=' || operator === '<>') note([left, right], operator === '=' ? 'matches' : 'differs');
  }
  // `lag` over a union of the stored and the new rows compares those of one partition.
  for (const relation of relationsOf(write)) {
    if (relation.kind !== 'window') continue;
    for (const { name, over } of relation.calls) if (name === 'lag') note(over?.partitionBy ?? [], 'matches');
  }
  return lookups;
}
