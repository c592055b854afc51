// What a write does with the rows that its target holds already.
import { once } from '../../base/query';
import { reachable } from '../../base/reachable';
import { configOf } from '../../compile/config';
import { isSet } from '../../plan/config-values';
import { isCall } from '../../semantic/expr';
import type { Value } from '../../semantic/follow';
import type { Relation } from '../../semantic/relation';
import { findIn, relationsRunBy, subqueriesIn } from '../../semantic/walk';
import type { Operation } from '../../semantic/write';
import { antiJoinsWithTarget } from '../predicates/anti-joins';
import { exprsOfStatement, flowInto, readsTarget, targetReadsOf } from '../predicates/flow';
import { targetWatermarksOf } from '../predicates/row-bounds';

/** Whether the target is read by any way that does not pass a relation which `isHarmless` accepts. */
function readsTargetBeside(operation: Operation, isHarmless: (relation: Relation) => boolean): boolean {
  if (targetReadsOf(operation).length === 0) return false;
  const { rows, statement } = operation;
  const roots = [...(rows ? [rows] : []), ...exprsOfStatement(statement).flatMap(subqueriesIn)];
  const reached = reachable(roots, (relation) => (isHarmless(relation) ? [] : relationsRunBy(relation)));
  return [...reached].some((relation) => readsTarget(operation, relation));
}

/** Whether it reads the target for more than the ends of a column: to leave out stored rows, or to build on them. */
export const readsStoredRows = once((operation: Operation): boolean =>
  readsTargetBeside(operation, (relation) => {
    if (relation.kind !== 'aggregate' || relation.calls.length === 0) return false;
    const takesEnds = relation.calls.every((call) => isCall(call, 'max', 'min', 'maxornull', 'minornull'));
    // The ends for each key may be watermarks, or else values to build on.
    return takesEnds && (relation.groups.length === 0 || targetWatermarksOf(operation).length > 0);
  }),
);

/** An update such as `total = t.total + s.total`. */
export function addsToStoredRows({ statement }: Operation): boolean {
  if (statement?.kind !== 'merge' && statement?.kind !== 'insert') return false;
  const updates = statement.kind === 'merge' ? statement.clauses : statement.conflict ? [statement.conflict] : [];
  const computed = updates.flatMap(({ assignments }) => assignments).filter(({ value }) => value.kind !== 'column');
  return computed
    .flatMap(({ value }) => findIn(value, 'column'))
    .some(({ source }) => source === undefined || source === statement.target);
}

/** With these a merge may leave some stored values as they are. */
const SPARING_CONFIGS = ['merge_update_columns', 'merge_exclude_columns', 'matched_condition', 'skip_matched_step'];

/** A row that is loaded again takes the place of its stored copy, whatever that held. */
export function replacesWholeRows(write: Operation): boolean {
  const { model, statement, effect, folds } = write;
  if (effect !== 'upsert') return effect === 'replace-partitions' || folds;
  if (model) return !SPARING_CONFIGS.some((name) => isSet(configOf(model).get(name)));
  if (statement?.kind === 'merge' && statement.clauses.some(({ condition }) => condition)) return false;
  return !(statement?.kind === 'insert' && statement.conflict?.condition) && !addsToStoredRows(write);
}

/** `excluded.total` stands for what the insert has for that column. Any other value stands for itself. */
export function withoutExcluded({ statement, written }: Operation, value: Value): Value {
  const excluded = statement?.kind === 'insert' ? statement.conflict?.excluded : undefined;
  if (!excluded || value.kind !== 'column' || value.source !== excluded) return value;
  return written.list.find(({ key }) => key === value.column.key) ?? value;
}

/** Whether a stored value has a part in a new one, or in anything but a watermark. */
export const buildsOnStoredRows = once((operation: Operation): boolean => {
  const watermarks = new Set(targetWatermarksOf(operation).map(({ limit }) => limit.reading));
  const givesWatermarks = (relation: Relation): boolean =>
    relation.kind === 'aggregate' && relation.calls.length > 0 && relation.calls.every((call) => watermarks.has(call));
  return addsToStoredRows(operation) || readsTargetBeside(operation, givesWatermarks);
});

/** Whether rows of the target go into the result, as in a union of the stored rows with the new. */
export function carriesStoredRows(operation: Operation): boolean {
  if (targetReadsOf(operation).length === 0) return false;
  const excluded = new Set(antiJoinsWithTarget(operation).map((antiJoin) => antiJoin.excluded));
  const givesNoRows = (relation: Relation): boolean =>
    excluded.has(relation) || (relation.kind === 'aggregate' && relation.groups.length === 0);
  return [...flowInto(operation.rows, givesNoRows)].some((each) => readsTarget(operation, each) && !excluded.has(each));
}
