// The patterns that replace a table or its partitions, and never look at single rows.
import { creates, fills, overwrites } from '../../semantic/effect';
import { writesTo } from '../../semantic/load';
import type { Relation } from '../../semantic/relation';
import type { AlterAction } from '../../semantic/statement';
import { tableId, type Table } from '../../semantic/table';
import { exprsOf } from '../../semantic/walk';
import type { Write } from '../../semantic/write';
import { comparisonsOf } from '../predicates/comparisons';
import { relationsOf } from '../predicates/flow';
import type { PatternId } from './pattern';
import { drops, empties, inserts, type Target, type WriteTest } from './target';

function worksNothingOut(relation: Relation): boolean {
  if (relation.kind === 'project') return exprsOf(relation).every(({ kind }) => kind === 'column');
  return relation.kind !== 'distinct' && relation.kind !== 'aggregate';
}

/** A copy of some of a table's rows, with nothing worked out. */
function holdsKeptRows(copy: Target | undefined, { id }: Target): boolean {
  if (copy?.sources.size !== 1 || !copy.sources.has(id)) return false;
  const hasBound = copy.writes.flatMap(comparisonsOf).some(({ operator }) => operator.startsWith('>'));
  return hasBound && copy.writes.flatMap(relationsOf).every(worksNothingOut);
}

const moves: WriteTest = ({ effect }) => effect === 'rename' || effect === 'exchange';

/** The table whose rows this one takes over by a rename or an exchange. */
function takenOverIn({ effect, target, other }: Write, { id }: Target): Table | undefined {
  if (tableId(target) !== id) return target;
  return effect === 'exchange' ? other : undefined;
}

function byRename(target: Target): PatternId | undefined {
  const aside = target.beside(target.writes.flatMap((write) => takenOverIn(write, target) ?? []).at(-1));
  if (!aside?.hasInOrder((write) => fills(write) || creates(write.effect), moves)) return undefined;
  return target.writes.some(drops) && holdsKeptRows(aside, target) ? 'keep-by-rename' : 'swap';
}

/** `TRUNCATE … PARTITION` counts as the `ALTER` that does the same. */
function actionsOf({ effect, statement }: Write): readonly Pick<AlterAction, 'action' | 'other'>[] {
  if (effect !== 'partition') return [];
  return statement?.kind === 'alter' ? statement.actions : [{ action: 'truncate partition', other: undefined }];
}

const does =
  (...names: AlterAction['action'][]): WriteTest =>
  (write) =>
    actionsOf(write).some(({ action }) => names.includes(action));

function byAttaching(target: Target, partition: Table | undefined): PatternId {
  const table = target.beside(partition);
  const isMadeAnew = table?.hasInOrder(
    (write) => drops(write) || (write.effect === 'rename' && tableId(write.target) === table.id),
    (write) => creates(write.effect) || takenOverIn(write, table) !== undefined,
  );
  return isMadeAnew || table?.writes.some((write) => drops(write) && creates(write.effect))
    ? 'partition-replace'
    : 'partition-attach';
}

function byDetaching(target: Target, partition: Table | undefined): PatternId {
  if (target.beside(partition)?.isWorkTable) return 'partition-drop';
  return target.writesNaming(partition).some(does('attach partition')) ? 'partition-move' : 'partition-detach';
}

function byPartition(target: Target): PatternId | undefined {
  const { writes, table } = target;
  const clearsPartition = does('drop partition', 'truncate partition');
  if (writes.some(does('replace partition', 'exchange partition'))) return 'partition-replace';
  if (writes.some(({ effect }) => overwrites(effect) && effect !== 'replace-table')) return 'partition-overwrite';
  if (target.hasInOrder(clearsPartition, (write) => inserts(write) || does('attach partition')(write)))
    return 'partition-replace';
  if (writes.some(does('move partition'))) return 'partition-move';

  const actions = writes.flatMap(actionsOf);
  const attach = actions.find(({ action }) => action === 'attach partition');
  if (attach) return byAttaching(target, attach.other?.table);
  const detach = actions.find(({ action }) => action === 'detach partition');
  if (detach) return byDetaching(target, detach.other?.table);
  // What else is done to a table that is loaded says more of it.
  if (writes.some((write) => inserts(write) || write.effect === 'update' || write.effect === 'replace-table'))
    return undefined;
  const clearing = writes.find(clearsPartition);
  if (clearing)
    return writesTo(clearing.load, table).some(does('move partition')) ? 'partition-replace' : 'partition-drop';
  return writes.some(does('add partition')) ? 'partition-attach' : undefined;
}

function byEmptying(target: Target): PatternId | undefined {
  const { writes } = target;
  if (writes.some(({ effect }) => effect === 'replace-table'))
    return holdsKeptRows(target, target) ? 'keep-by-overwrite' : 'overwrite';
  if (target.hasInOrder(empties, inserts)) {
    const [source, another] = target.sources.values();
    return !another && holdsKeptRows(target.beside(source), target) ? 'keep-by-reload' : 'truncate-reload';
  }
  const isMadeAnew = writes.slice(writes.findIndex(drops)).some(({ effect }) => creates(effect));
  if (!writes.some(drops) || !isMadeAnew || writes.some(({ effect }) => effect === 'view')) return undefined;
  return target.sources.size > 0 || writes.some(inserts) ? 'drop-recreate' : undefined;
}

export const wholeTablePattern = (target: Target): PatternId | undefined =>
  byRename(target) ?? byPartition(target) ?? byEmptying(target);
