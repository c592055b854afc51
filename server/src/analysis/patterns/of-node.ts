import { query } from '../../base/query';
import { compiledAlone } from '../../compile/compiled';
import { configOf } from '../../compile/config';
import { parentsOf } from '../../compile/graph';
import { refreshOf, type Effect } from '../../compile/plan/refresh';
import type { Node } from '../../project/handles';
import { appendPattern } from './appends';
import { showsLatestRows } from './cells';
import { changePattern, replacementPattern } from './changes';
import type { Load } from './load';
import { loadOfModel } from './model-load';
import { PATTERNS, type Pattern, type PatternId } from './pattern';
import { nextWriteOf, packageCallOf } from '../hashes/writes';
import { mayCallVaultPackage } from '../hashes/stand-in-sql';
import { vaultTableOf } from '../hashes/vault-table';
import { isStage, RECORD_SOURCE, vaultPattern } from './vault';

const BY_KEY: Partial<Record<Effect, PatternId>> = {
  merge: 'merge',
  'merge-whole-rows': 'merge',
  'delete+insert': 'delete-insert',
  'copy-and-swap': 'upsert',
};

const BY_PORTION: Partial<Record<Effect, PatternId>> = {
  'replace-partitions': 'partition-overwrite',
  'replace-table': 'overwrite',
  'replace-period': 'microbatch',
};

/** Undefined where the SQL that we see may not be what runs. */
function certainLoad(node: Node, run: 'first' | 'incremental', keyed = false): Load | undefined {
  if (node.language !== 'sql') return undefined;
  const { errors, assumptions } = compiledAlone(node, run);
  return errors.length + assumptions.length === 0 ? loadOfModel(node, run, keyed) : undefined;
}

function incrementalPattern(node: Node): PatternId | undefined {
  const { effect, strategy } = refreshOf(node);
  if (strategy?.name === 'microbatch' && effect !== 'fails') return 'microbatch';
  const keyed = BY_KEY[effect];
  if (!keyed && effect !== 'append') return BY_PORTION[effect];
  const load = certainLoad(node, 'incremental', keyed !== undefined);
  if (!load) return keyed;
  if (keyed) return vaultPattern(vaultTableOf(node)) ?? changePattern(load) ?? keyed;
  // A hook may clear the way for what is appended.
  if (load.hasInOrder(['empty'], ['insert'])) return 'truncate-reload';
  return replacementPattern(load) ?? vaultPattern(vaultTableOf(node)) ?? appendPattern(load);
}

/** The cheap signs come first, since most tables and views show neither pattern and need not be parsed. */
function rebuiltPattern(node: Node, materialization: string | undefined): PatternId | undefined {
  const [parent, ...others] = parentsOf(node);
  const readsVersions = parent !== undefined && others.length === 0 && refreshOf(parent).effect === 'append';
  if (readsVersions && (materialization === 'view' || materialization === 'materialized_view')) {
    const keepsLatest = certainLoad(node, 'first')?.that('insert').some(showsLatestRows);
    if (keepsLatest) return materialization === 'view' ? 'versions-view' : 'versions-materialized';
  }
  if (node.language !== 'sql' || !RECORD_SOURCE.test(compiledAlone(node, 'first').sql)) return undefined;
  const load = certainLoad(node, 'first');
  return load?.that('insert').some((write) => isStage(load, write)) ? 'stage' : undefined;
}

/** Whether or not the package is installed. */
function packagePattern(node: Node): PatternId | undefined {
  const write = mayCallVaultPackage(node) ? nextWriteOf(node) : undefined;
  if (!write) return undefined;
  if (packageCallOf(write)) return vaultPattern(vaultTableOf(node));
  return write.lowered.sql.calls.some(({ macro }) => macro === 'stage') ? 'stage' : undefined;
}

function modelPattern(node: Node): PatternId | undefined {
  const fromPackage = packagePattern(node);
  if (fromPackage) return fromPackage;
  const { materialization, custom } = refreshOf(node);
  if (materialization === 'incremental') return incrementalPattern(node) ?? 'incremental';
  const plain = (['table', 'view', 'ephemeral'] as const).find((name) => name === materialization);
  return rebuiltPattern(node, materialization) ?? (custom ? undefined : plain);
}

function idOf(node: Node): PatternId | undefined {
  if (node.kind === 'model') return modelPattern(node);
  if (node.kind === 'source' || node.kind === 'seed') return node.kind;
  const strategy = node.kind === 'snapshot' ? configOf(node).get('strategy') : undefined;
  return strategy === 'timestamp' || strategy === 'check' ? `snapshot-${strategy}` : undefined;
}

/** The most specific pattern that a node's config and SQL show. Undefined where they show none. */
export const patternOfNode = query((node: Node): Pattern | undefined => {
  const id = idOf(node);
  return id && PATTERNS[id];
});
