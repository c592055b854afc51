// The patterns that replace a table or its partitions, and never look at single rows.
import type { Load } from './load';
import type { PatternId } from './pattern';

const readsOnly = (load: Load | undefined, id: string): boolean => load?.sources.size === 1 && load.sources.has(id);

/** A copy of some of a table's rows, with nothing worked out. */
function holdsKeptRows(copy: Load | undefined, id: string): boolean {
  const selects = copy?.writes.flatMap(({ rows }) => rows.nodes.filter((node) => node.kind === 'select')) ?? [];
  const isPlain = selects.every(
    ({ items, distinct, groupBy }) =>
      !distinct &&
      groupBy.length === 0 &&
      items.every(({ expression }) => ['star', 'column'].includes(expression.kind)),
  );
  const hasBound = copy?.writes.some(({ rows }) => rows.comparisons.some(({ operator }) => operator === '>')) ?? false;
  return readsOnly(copy, id) && isPlain && hasBound;
}

function byRename(load: Load): PatternId | undefined {
  const aside = load.loadOf(load.that('renamed from').at(-1)?.other);
  if (!aside?.hasInOrder(['insert', 'create', 'overwrite'], ['renamed to', 'renamed from'])) return undefined;
  return load.that('drop').length > 0 && holdsKeptRows(aside, load.id) ? 'keep-by-rename' : 'swap';
}

function byPartition(load: Load): PatternId | undefined {
  const has = (...actions: Parameters<Load['that']>) => load.that(...actions).length > 0;
  if (has('replace partition', 'exchange partition')) return 'partition-replace';
  if (has('overwrite partition')) return 'partition-overwrite';
  if (load.hasInOrder(['drop partition', 'truncate partition'], ['insert', 'attach partition']))
    return 'partition-replace';
  if (has('move partition')) return 'partition-move';

  const [attach] = load.that('attach partition');
  if (attach) {
    const replaces = load.loadOf(attach.other)?.hasInOrder(['drop', 'renamed to'], ['renamed from', 'create']);
    return replaces ? 'partition-replace' : 'partition-attach';
  }
  const [detach] = load.that('detach partition');
  if (detach) {
    if (load.loadOf(detach.other)?.isWorkTable) return 'partition-drop';
    const isMoved = load
      .writesNaming(detach.other)
      .some(({ action, id }) => action === 'attach partition' && id !== load.id);
    return isMoved ? 'partition-move' : 'partition-detach';
  }
  // What else is done to a table that is loaded says more of it.
  if (has('insert', 'update', 'overwrite')) return undefined;
  if (has('drop partition', 'truncate partition')) {
    const isRefilled = load.writesNaming(load.id).some(({ action }) => action === 'move partition');
    return isRefilled ? 'partition-replace' : 'partition-drop';
  }
  return has('add partition') ? 'partition-attach' : undefined;
}

function byEmptying(load: Load): PatternId | undefined {
  if (load.that('overwrite').length > 0) return holdsKeptRows(load, load.id) ? 'keep-by-overwrite' : 'overwrite';
  if (load.hasInOrder(['empty'], ['insert'])) {
    const [source, ...others] = load.sources;
    return others.length === 0 && holdsKeptRows(load.loadOf(source), load.id) ? 'keep-by-reload' : 'truncate-reload';
  }
  const isFilled = load.sources.size > 0 || load.that('insert').length > 0;
  const isTable = load
    .that('create')
    .every(({ statement }) => statement.kind !== 'create' || statement.object === 'table');
  return isTable && isFilled && load.hasInOrder(['drop'], ['create']) ? 'drop-recreate' : undefined;
}

export const wholeTablePattern = (load: Load): PatternId | undefined =>
  byRename(load) ?? byPartition(load) ?? byEmptying(load);
