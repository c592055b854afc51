// Which rows an incremental run deletes, updates and inserts. Conditions are SQL, as the config gives them.
import { isDeepStrictEqual } from 'node:util';
import { query } from '../base/query';
import { incrementalFactsOf } from '../dialects/adapters/incremental';
import type { IncrementalFacts, LoadMethod, MergeConfigs } from '../dialects/adapters/incremental-facts';
import type { Node } from '../project/handles';
import { configOf, type Config } from '../compile/config';
import { isKnown, isSet, isSwitchedOn, memberOf, textOf, textsOf } from './config-values';
import { refreshOf } from './refresh';
import { writtenLoadOf } from './strategy';

interface Conditional {
  /** Only the rows that meet all of these. */
  readonly conditions: readonly string[];
}

/** A stored row is `matched` if it meets `storedFilter` and has the key of a new row, and is otherwise `unmatched`. */
export type Deletion =
  | (Conditional & { readonly rows: 'matched' })
  /** `key` is the config that asks for it. */
  | (Conditional & { readonly rows: 'unmatched'; readonly key: string })
  /** Those that meet `storedFilter`, and lie in the period if there is one. */
  | { readonly rows: 'selected' }
  | { readonly rows: 'partitions-of-batch' }
  | { readonly rows: 'listed-partitions'; readonly partitions: readonly string[] }
  | { readonly rows: 'all' };

export type PlannedUpdate =
  /** It takes the new row's values: those of `only` if it names any, and otherwise all but those of `except`. */
  | (Conditional & { readonly rows: 'matched'; readonly only: readonly string[]; readonly except: readonly string[] })
  /** `action` is the clause as written, from `update set` on. */
  | (Conditional & { readonly rows: 'unmatched'; readonly action: string });

export interface Insertion extends Conditional {
  /** `unmatched` new rows match no stored row, by key or, where there is none, by every column. */
  readonly rows: 'all' | 'unmatched' | 'listed-partitions';
}

/** Each part sees the table as it was before the load. A row that is deleted is not updated. */
export interface RowChanges {
  /** A new row that fails one of these is dropped before the load. */
  readonly batchFilter: readonly string[];
  readonly storedFilter: readonly string[];
  /** The run fails if a new row lies outside `storedFilter` or the period. */
  readonly checksBatch: boolean;
  /** For a microbatch that deletes only within its batch's period, the column that must lie in it. */
  readonly periodColumn: string | undefined;
  readonly deletions: readonly Deletion[];
  readonly updates: readonly PlannedUpdate[];
  readonly insertion: Insertion | undefined;
}

type Clauses = Pick<RowChanges, 'deletions' | 'updates' | 'insertion'>;

const deleteThenInsert = (deletions: Deletion[], rows: Insertion['rows'] = 'all'): Clauses => ({
  deletions,
  updates: [],
  insertion: { rows, conditions: [] },
});

/** Undefined where a config that shapes the merge is not known, or is one that we do not follow. */
function mergeClauses(config: Config, names: MergeConfigs, hasKey: boolean): Clauses | undefined {
  const valueOf = (key: string | undefined) => (key === undefined ? undefined : config.get(key));
  const isOn = (key: string | undefined) => isSwitchedOn(valueOf(key));
  const conditional = (key: string | undefined): Conditional => ({ conditions: textsOf(valueOf(key)) });
  const switches = [names.skipUpdate, names.skipInsert, names.unmatchedAction];
  if (!switches.map(valueOf).every(isKnown) || names.unfollowed?.some((key) => isSet(config.get(key))))
    return undefined;

  const deletions: Deletion[] = [];
  const updates: PlannedUpdate[] = [];
  if (hasKey && isSet(valueOf(names.deleteCondition)))
    deletions.push({ rows: 'matched', ...conditional(names.deleteCondition) });
  if (hasKey && !isOn(names.skipUpdate)) {
    const only = textsOf(config.get('merge_update_columns'));
    const except = textsOf(config.get('merge_exclude_columns'));
    updates.push({ rows: 'matched', only, except, ...conditional(names.updateCondition) });
  }
  // The adapter leaves out any other action, and says nothing.
  const action = textOf(valueOf(names.unmatchedAction))?.trim() ?? '';
  if (names.unmatchedAction && /^delete$/i.test(action))
    deletions.push({ rows: 'unmatched', key: names.unmatchedAction, ...conditional(names.unmatchedCondition) });
  if (/^update/i.test(action)) updates.push({ rows: 'unmatched', action, ...conditional(names.unmatchedCondition) });

  const insertion: Insertion = { rows: hasKey ? 'unmatched' : 'all', ...conditional(names.insertCondition) };
  return { deletions, updates, insertion: isOn(names.skipInsert) ? undefined : insertion };
}

function partitionClauses(config: Config, { listedPartitionsKey }: IncrementalFacts): Clauses {
  const partitions = listedPartitionsKey === undefined ? [] : textsOf(config.get(listedPartitionsKey));
  if (partitions.length === 0) return deleteThenInsert([{ rows: 'partitions-of-batch' }]);
  const copies = memberOf(config.get('partition_by'), 'copy_partitions') === true;
  return deleteThenInsert([{ rows: 'listed-partitions', partitions }], copies ? 'listed-partitions' : 'all');
}

function clausesOf(load: Exclude<LoadMethod, 'merge'>, config: Config, facts: IncrementalFacts): Clauses {
  switch (load) {
    case 'append':
      return deleteThenInsert([]);
    case 'merge-whole-rows':
      return deleteThenInsert([], 'unmatched');
    case 'delete+insert':
    case 'copy-and-swap':
      return deleteThenInsert([{ rows: 'matched', conditions: [] }]);
    case 'replace-partitions':
      return partitionClauses(config, facts);
    case 'replace-table':
      return deleteThenInsert([{ rows: 'all' }]);
    case 'replace-where':
    case 'replace-period':
      return deleteThenInsert([{ rows: 'selected' }]);
  }
}

/** Undefined for all but incremental models, where the config makes the run fail, and where it is not known. */
export const plannedChangesOf = query(
  (node: Node): RowChanges | undefined => {
    const { adapter, strategy, predicates } = refreshOf(node);
    if (!adapter || !strategy || strategy.method === 'fails' || strategy.method === 'unknown') return undefined;
    const { method } = strategy;
    const config = configOf(node);
    const facts = incrementalFactsOf(adapter);
    const isKeylessMerge = method === 'append' && writtenLoadOf(strategy) === 'merge';
    const clauses =
      method === 'merge' || isKeylessMerge
        ? mergeClauses(config, facts.merge ?? {}, !isKeylessMerge)
        : clausesOf(method, config, facts);
    if (!clauses) return undefined;
    const rows = facts.predicates[method]?.rows;
    const deletesInPeriod =
      strategy.name === 'microbatch' && (method === 'replace-period' || method === 'delete+insert');
    return {
      batchFilter: rows === 'new' ? predicates : [],
      storedFilter: rows === 'stored' || rows === 'checked' ? predicates : [],
      checksBatch: rows === 'checked',
      periodColumn: deletesInPeriod ? textOf(config.get('event_time')) : undefined,
      ...clauses,
    };
  },
  { same: isDeepStrictEqual, retain: true },
);

/** The config by which a merge deletes every stored row that the new batch lacks, if one does. */
export function configThatDeletesUnmatched(node: Node): string | undefined {
  for (const deletion of plannedChangesOf(node)?.deletions ?? [])
    if (deletion.rows === 'unmatched' && deletion.conditions.length === 0) return deletion.key;
  return undefined;
}
