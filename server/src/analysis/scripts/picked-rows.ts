// Updates and deletes that pick their rows by equality alone.
import { findAll } from '../../sql/walk';
import { conjunctsOf, isEquality } from '../../semantic/scripts/conditions';
import type { TableFacts } from '../../semantic/scripts/declared-tables';
import { pointOf } from './points';
import { boundsIn, type Bound } from './ranges';
import type { Step } from '../../semantic/scripts/step';

/** One for each `column = value`. Empty unless the whole condition is of that form, and reads no other table. */
export function equalitiesOf({ statement, reads }: Step): Bound[] {
  if ((statement.kind !== 'update' && statement.kind !== 'delete') || reads.length > 0 || statement.from.length > 0)
    return [];
  const bounds = boundsIn(statement.where).filter(
    (bound) => bound.side === 'lower' && !bound.derived && isEquality(bound),
  );
  return bounds.length === conjunctsOf(statement.where).length ? bounds : [];
}

export const isConstant = ({ value }: Bound): boolean =>
  value.kind !== 'parameter' && findAll(value, 'column').length === 0 && findAll(value, 'literal').length > 0;

const KEY_NAME = /(?:id|key|uuid|sku|_no|_nr|number|_[ps]k)$/;
const SLICE = 'batch|run|load|job|partition|tenant|date|day|week|month|year|period|status|state|type|kind|category';
/** `load_id` and `orderdate`, but not `candidate_id`. */
const SLICE_NAME = new RegExp(`(?:^|_)(?:${SLICE})(?:_|id$|key$)|(?:${SLICE})$`);

/** A day, a batch, a status or a partition holds many rows, so a statement for each is a sound way to work. */
export const picksSlice = (equalities: readonly Bound[], facts: TableFacts | undefined): boolean =>
  equalities.every(
    ({ column, value }) =>
      facts?.partitionedBy.includes(column) === true || SLICE_NAME.test(column) || pointOf(value)?.base === 'date',
  );

/** By a declared key or, failing any, by a column that is named like one. */
export function picksByKey(equalities: readonly Bound[], facts: TableFacts | undefined): boolean {
  const columns = equalities.map(({ column }) => column);
  const declared = facts?.uniqueKeys ?? [];
  if (declared.length > 0) return declared.some((key) => key.every((column) => columns.includes(column)));
  return columns.some((column) => KEY_NAME.test(column) && !SLICE_NAME.test(column));
}
