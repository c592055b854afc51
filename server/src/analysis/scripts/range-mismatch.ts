// Where the range that a delete removes differs from the one that the insert after it brings.
import { definitionOf, isColumn, type Value } from '../../semantic/follow';
import { findIn } from '../../semantic/walk';
import { writtenColumn, type Write } from '../../semantic/write';
import { boundsIn, namesColumn, type Bound } from '../predicates/bounds';
import { comparisonsOf } from '../predicates/comparisons';
import { conditionsAmong } from '../predicates/conditions';
import { flowOf, hasUnreadPart } from '../predicates/flow';
import { boundsOf, boundsOver } from '../predicates/row-bounds';
import { isSameTerm } from '../terms/term';
import { ValueTerms } from '../terms/value-terms';
import { distanceBetween } from '../time/time-value';
import { ageLimitOf, boundsOnTarget, type ColumnBound } from './picked-rows';

export interface Mismatch {
  readonly deleted: Bound;
  readonly inserted: Bound;
  /** The statement whose range reaches further. */
  readonly wider: 'insert' | 'delete';
}

/** The bounds that an insert's query puts on the very value that it writes to a column. */
function boundsOnWritten(insert: Write, { column }: ColumnBound): Bound[] {
  const written = writtenColumn(insert, column.name);
  if (!written) return [];
  const definition = definitionOf(written);
  // Each read of a table has its own columns, so a plain copy needs no more than this.
  if (definition.kind === 'stored') {
    const isCopy = (value: Value): boolean => definitionOf(value) === definition;
    return conditionsAmong(flowOf(insert))
      .filter(({ expr }) => findIn(expr, 'column').some(isCopy))
      .flatMap(({ expr }) => boundsIn(insert.lowered, expr))
      .filter(({ subject }) => isCopy(subject));
  }
  const terms = new ValueTerms({ dialect: insert.load.dialect });
  const bounds = boundsOf(insert).filter(({ subject }) => isSameTerm(terms.of(subject), terms.of(written)));
  return boundsOver(bounds, [written]);
}

/** Nothing in the statement bounds any column on that side. */
function isOpen(write: Write, side: Bound['side']): boolean {
  const otherSide = side === 'lower' ? '<' : '>';
  return comparisonsOf(write).every(
    ({ operator, left }) =>
      operator.startsWith(otherSide) || operator === '<>' || (!isColumn(left) && !namesColumn(left)),
  );
}

/** No rows lie beyond an upper bound at the present. */
function cutsOff({ side, limit }: Bound): boolean {
  if (limit.origin === undefined || limit.days === undefined) return false;
  return side === 'lower' || limit.base !== 'clock' || limit.days < 0;
}

/** Positive where the insert reaches further on this side, negative where the delete does, and 0 where we cannot tell. */
function excessOf(inserted: Bound, deleted: Bound): number {
  const distance = distanceBetween(deleted.limit, inserted.limit);
  if (distance === undefined) return 0;
  const reach = inserted.side === 'upper' ? distance : -distance;
  const { origin } = deleted.limit;
  // Removing one old day or one status and adding another is a rolling window, and no reload.
  const isRolling = origin === 'number' || (origin !== 'date' && Math.abs(reach) > 1);
  if (deleted.isEquality && inserted.isEquality && isRolling) return 0;
  const edge = Number(inserted.inclusive) - Number(deleted.inclusive);
  // `< 1 February` and `<= 31 January` are the same for whole days and numbers.
  if (Math.abs(reach) <= 1 && edge * reach < 0) return 0;
  return reach || edge;
}

function mismatchesAt(deleted: ColumnBound, deletion: Write, insert: Write): Mismatch[] {
  const bounds = boundsOnWritten(insert, deleted);
  const [inserted, another] = bounds.filter(({ side }) => side === deleted.side);
  if (another) return [];
  if (!inserted) {
    // A bound on the other side shows that the source holds more than the range.
    const [opposite] = bounds;
    const bringsMore = opposite && cutsOff(deleted) && isOpen(insert, deleted.side);
    return bringsMore ? [{ deleted, inserted: opposite, wider: 'insert' }] : [];
  }
  const mismatches: Mismatch[] = [];
  const excess = excessOf(inserted, deleted);
  if (excess !== 0) mismatches.push({ deleted, inserted, wider: excess > 0 ? 'insert' : 'delete' });
  for (const bound of bounds) {
    if (bound.side !== deleted.side && cutsOff(bound) && isOpen(deletion, bound.side))
      mismatches.push({ deleted, inserted: bound, wider: 'delete' });
  }
  return mismatches;
}

export function mismatchesBetween(deletion: Write, insert: Write): Mismatch[] {
  const ageLimit = ageLimitOf(deletion);
  // A purge of old rows, followed by a load of recent ones, is no reload.
  if (ageLimit && boundsOnWritten(insert, ageLimit).some(({ side }) => side === 'lower')) return [];
  const mismatches = boundsOnTarget(deletion)
    .filter(({ subject }) => subject.kind === 'column')
    .flatMap((deleted) => mismatchesAt(deleted, deletion, insert));
  return mismatches.length > 0 && hasUnreadPart(insert) ? [] : mismatches;
}
