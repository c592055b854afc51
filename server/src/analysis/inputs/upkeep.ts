// Whether a target is meant to mirror its inputs, and whether something other than the write sees to that.
import { configOf } from '../../compile/config';
import type { Node } from '../../project/handles';
import { effectOf, type Effect } from '../../semantic/effect';
import { changesWorkTable } from '../../semantic/scripts/lifetimes';
import { hasSql } from '../../semantic/sql';
import type { Operation, Write } from '../../semantic/write';
import { keptHistoryOf } from '../history/kept-history';
import { stampsEachRun } from '../increments/guards';
import { CLEARING, hasSibling, mayClear } from '../increments/siblings';
import { carriesStoredRows } from '../increments/stored-rows';
import { scriptWritesTo } from '../increments/workspace-writes';
import { hasUnreadPart } from '../predicates/flow';
import { timeValueOf } from '../time/time-value-of';

/** A view, an ephemeral model or a table: one that holds nothing but what its inputs hold now. */
export const mirrorsItsInputs = (node: Node): boolean =>
  node.kind === 'model' && hasSql(node) && ['build', 'view', 'read'].includes(effectOf(node));

/** It keeps versions, or each day's state, so its old rows rightly differ from the inputs'. */
function keepsEarlierStates(write: Write): boolean {
  const { keys, partitioning, lowered, effect } = write;
  const identifying = [...keys.flatMap(({ value }) => value ?? []), ...(partitioning?.exprs ?? [])];
  return (
    identifying.some((value) => ['clock', 'parameter'].includes(timeValueOf(lowered, value).base)) ||
    (effect === 'append' && stampsEachRun(write)) ||
    (keptHistoryOf(write)?.evidence ?? 'guessed') !== 'guessed'
  );
}

/** Its config forbids a full refresh, as that of a table does which outlives the rows of its source. */
export const isArchive = ({ model }: Write): boolean =>
  model !== undefined && configOf(model).get('full_refresh') === false;

/** By a hook, by another statement, or by another script. */
function isAlsoWritten(write: Write, effects: readonly Effect[]): boolean {
  const { target, lowered, model } = write;
  const isChange = (other: Operation): boolean => other.effect !== 'create' || mayClear(other);
  if (hasSibling(write, { effects: ['unknown'] }) || hasSibling(write, { effects, on: target }, isChange)) return true;
  const ownPath = lowered.sql.script?.path;
  return (
    !model && scriptWritesTo(write, target).some(({ effect, path }) => path !== ownPath && effects.includes(effect))
  );
}

const isSoleMirror = (write: Write, mending: readonly Effect[]): boolean =>
  !changesWorkTable(write) &&
  !hasUnreadPart(write) &&
  !carriesStoredRows(write) &&
  !isAlsoWritten(write, mending) &&
  !keepsEarlierStates(write);

const REWRITING: readonly Effect[] = ['update', 'upsert', ...CLEARING.filter((effect) => effect !== 'delete')];

/** No other statement could bring the rows that this write misses. */
export const aloneAddsRows = (write: Write): boolean =>
  !changesWorkTable(write) && !hasUnreadPart(write) && !isAlsoWritten(write, ['append', 'insert-new', ...REWRITING]);

/** A stored row should follow the inputs, and only this write can bring it up to date. */
export const aloneUpdatesRows = (write: Write): boolean => isSoleMirror(write, REWRITING);

/** A stored row should go when the query no longer gives it, and nothing deletes or marks it. */
export function removesNoRows(write: Write): boolean {
  const { statement, model, folds } = write;
  const clauses = statement?.kind === 'merge' ? statement.clauses : [];
  if (clauses.some(({ action, when }) => action === 'delete' || when === 'not matched by source')) return false;
  const hasMergeClause = model && configOf(model).get('not_matched_by_source_action') !== undefined;
  return !folds && !hasMergeClause && !isArchive(write) && isSoleMirror(write, ['update', ...CLEARING]);
}
