// The stored rows that an update or a delete picks by comparing their columns with values.
import { once } from '../../base/query';
import type { Stored } from '../../semantic/column';
import { conjunctsOf, type Expr } from '../../semantic/expr';
import { findIn } from '../../semantic/walk';
import type { Write } from '../../semantic/write';
import type { Conventions } from '../conventions';
import { includesKey } from '../keys/declared-keys';
import { boundsIn, type Bound } from '../predicates/bounds';
import { flowInto } from '../predicates/flow';

export interface ColumnBound extends Bound {
  /** The one column of the target that the subject reads. */
  readonly column: Stored;
}

/** The WHERE of an update or a delete. */
function conditionOf({ statement, rows }: Write): Expr | undefined {
  const isChange = statement?.kind === 'update' || statement?.kind === 'delete';
  return isChange && rows?.kind === 'filter' ? rows.condition : undefined;
}

const joinsNothing = ({ rows }: Write): boolean => rows?.kind === 'filter' && rows.input.kind === 'scan';

/** Where both sides of a comparison name a column, the left one is the subject. */
export const boundsOnTarget = once((write: Write): readonly ColumnBound[] =>
  conjunctsOf(conditionOf(write)).flatMap((conjunct) => {
    const bounds = boundsIn(write.lowered, conjunct);
    const subject = bounds[0]?.subject;
    const [reference, more] = subject ? findIn(subject, 'column') : [];
    const column = reference?.column;
    if (more || column?.kind !== 'stored' || column.table !== write.target) return [];
    return bounds.filter((bound) => bound.subject === subject).map((bound) => ({ ...bound, column }));
  }),
);

/** The one bound of a delete that removes everything older than some point. */
export function ageLimitOf(write: Write): ColumnBound | undefined {
  if (write.effect !== 'delete' || !joinsNothing(write)) return undefined;
  const [bound, more] = boundsOnTarget(write);
  return bound?.side === 'upper' && !more && bound.comparison === conditionOf(write) ? bound : undefined;
}

/** One for each `column = value`. Empty unless the whole condition is of that form, and reads no other table. */
export function columnEqualitiesOf(write: Write): ColumnBound[] {
  if (write.reads.length > 0 || !joinsNothing(write)) return [];
  const equalities = boundsOnTarget(write).filter(
    ({ isEquality, side, subject }) => isEquality && side === 'lower' && subject.kind === 'column',
  );
  return equalities.length === conjunctsOf(conditionOf(write)).length ? equalities : [];
}

export const isLiteralBound = ({ value }: Bound): boolean =>
  findIn(value, 'parameter').length === 0 && findIn(value, 'literal').length > 0;

/** A day, a batch, a status or a partition holds many rows, so a statement for each is a sound way to work. */
export const picksSlice = (write: Write, conventions: Conventions): boolean =>
  columnEqualitiesOf(write).every(
    ({ column, limit }) =>
      limit.origin === 'date' ||
      write.facts?.partitionedBy.includes(column.name.toLowerCase()) === true ||
      conventions.suggests('slice', column.name),
  );

/** Its loop goes through the rows of a table as they are, and not through groups of them. */
function runsForEachRow({ loop }: Write): boolean {
  const flow = loop?.over?.kind === 'subquery' ? [...flowInto(loop.over.query)] : [];
  return (
    flow.some(({ kind }) => kind === 'scan') && !flow.some(({ kind }) => kind === 'aggregate' || kind === 'distinct')
  );
}

/** By a declared key. Failing any, by what its loop goes through, or by a column that is named like a key. */
export function picksOneRow(write: Write, conventions: Conventions): boolean {
  const names = columnEqualitiesOf(write).map(({ column }) => column.name);
  const declared = write.facts?.uniqueKeys ?? [];
  if (declared.length > 0) return includesKey(names, declared);
  if (picksSlice(write, conventions)) return false;
  return runsForEachRow(write) || names.some((name) => conventions.suggests('key', name));
}
