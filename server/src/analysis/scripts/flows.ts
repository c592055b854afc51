// Which tables one script moves rows between.
import { isDeepStrictEqual } from 'node:util';
import { query } from '../../base/query';
import type { Script } from '../../project/handles';
import { dottedName } from '../../sql/names';
import { sqlOfScript } from '../sql-of';
import { loopOriginsOf } from './loop-origins';
import { fills, type Step, type TableUse } from './step';
import { stepsOf } from './steps';
import { hasFixedName } from './table-facts';
import { adoptionsOf, lifetimeOf, liveKeyOf } from './work-tables';

interface Flows {
  /** A target, absent for a bare query, with what is read into it. */
  readonly edges: readonly { readonly to: string | undefined; readonly from: readonly string[] }[];
  /** The keys that mean nothing outside the script. */
  readonly local: ReadonlySet<string>;
}

const WRITING = new Set<Step['effect']>(['create', 'create-view', 'update', 'delete', 'empty', 'partition']);

/** T-SQL's names for the rows that fired a trigger. */
const TRIGGER_ROWS = new Set(['inserted', 'deleted']);

/** Stays the same object while the script's tables and edges do. */
export const flowsOf = query((script: Script): Flows => {
  const sql = sqlOfScript(script);
  const local = new Set<string>();
  const keyOf = (use: TableUse): string => {
    const key = liveKeyOf(sql, use);
    const lifetime = lifetimeOf(sql, use);
    if (!hasFixedName(key) || (lifetime?.partitionsOf ?? lifetime)?.temporary) local.add(key);
    return key;
  };
  const reads = new Map<string | undefined, Set<string>>();
  const add = (to: string | undefined, from: readonly string[]): void => {
    const known = reads.get(to) ?? new Set();
    reads.set(to, known);
    for (const key of from) known.add(key);
  };
  for (const step of stepsOf(sql)) {
    const { target, other, effect, routine, loop } = step;
    const to = target && (fills(step) || WRITING.has(effect)) ? keyOf(target) : undefined;
    // A trigger's rows come from its table, and a loop's from its query.
    const fired = to !== undefined && routine?.on ? [dottedName(routine.on.parts).toLowerCase()] : [];
    const looped = to !== undefined && loop ? (loopOriginsOf(sql).get(loop) ?? []) : [];
    const read = step.reads.filter(({ key }) => !routine?.on || !TRIGGER_ROWS.has(key));
    add(to, [...[...read, ...looped].map(keyOf), ...fired]);
    if (to && other && effect === 'create-view') add(keyOf(other), [to]);
  }
  for (const live of adoptionsOf(sql).values()) add(live, []);
  return { edges: [...reads].map(([to, from]) => ({ to, from: [...from] })), local };
}, isDeepStrictEqual);
