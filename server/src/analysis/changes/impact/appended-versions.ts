// A load that picks rows by when they changed, and keeps the stored ones, holds versions that its source has overwritten.
import { query } from '../../../base/query';
import { reachable } from '../../../base/reachable';
import { parentsOf } from '../../../compile/graph';
import type { Node } from '../../../project/handles';
import type { Write } from '../../../semantic/write';
import type { Evidence } from '../../conventions';
import { isRebuilt } from '../../hashes/writes';
import { InputBehaviour, nameOfTable, rootsOf } from '../../inputs/behaviour';
import { storedBehind } from '../../inputs/routes';
import { movingBoundsOf } from '../../predicates/row-bounds';

export interface AppendedVersions {
  readonly source: string;
  readonly evidence: Evidence;
}

/** Those that a build reads through the models that hold nothing of their own. */
export const sourcesReadBy = query((node: Node): readonly Node[] => {
  const read = reachable(parentsOf(node), (each) => (isRebuilt(each) ? parentsOf(each) : []));
  return [...read].filter(({ kind }) => kind === 'source');
});

export function versionsAppendedBy(write: Write): AppendedVersions | undefined {
  const { effect, keys, model } = write;
  if (effect !== 'append' && effect !== 'upsert') return undefined;
  const inputs = new InputBehaviour(write);
  const inKey = storedBehind(keys.flatMap(({ value }) => value ?? []));
  const bounds = movingBoundsOf(write).filter(({ side }) => side === 'lower');
  const stamps = storedBehind(bounds.map(({ subject }) => subject)).filter(
    (column) => effect === 'append' || inKey.includes(column),
  );
  for (const { table, name } of stamps.flatMap(rootsOf)) {
    const isOutside = !model || !table.node || sourcesReadBy(model).includes(table.node);
    if (!isOutside || !inputs.conventions.suggests('change-time', name)) continue;
    if (inputs.isInKey({ table, name })) continue;
    const { updates } = inputs.statedOf(table);
    if (updates !== false) return { source: nameOfTable(table), evidence: updates ? 'declared' : 'guessed' };
  }
  return undefined;
}
