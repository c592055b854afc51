// Follows rows through renames and exchanges, to tell the tables that readers use from those that a load works in.
import { isDeepStrictEqual } from 'node:util';
import { grouped } from '../../base/grouped';
import { once, query } from '../../base/query';
import type { Script } from '../../project/handles';
import { scriptFileOf, scriptsOf } from '../../project/scripts';
import type { Workspace } from '../../project/workspace';
import type { AlterAction } from '../../sql/statement-tree';
import type { TableName } from '../../sql/tree';
import { creates } from '../effect';
import { sqlOfScript, type Sql } from '../sql';
import { fills, mayBothRun, type Step, type TableStep, type TableUse } from './step';
import { stepsOf } from './steps';

/** One stored table, from its creation to its drop, under whatever names it has meanwhile. */
interface Lifetime {
  readonly firstKey: string;
  readonly lastKey: string;
  /** Absent for a table that was there before the script. */
  readonly created: Step | undefined;
  readonly dropped: Step | undefined;
  /** The last rename or exchange that it took part in. */
  readonly moved: Step | undefined;
  /** The steps that put rows into it, and those that read them. */
  readonly filledBy: readonly Step[];
  readonly readBy: readonly Step[];
  readonly temporary: boolean;
  /** The one table whose partitions it is swapped into, where the script starts it afresh for that. */
  readonly partitionsOf: Lifetime | undefined;
}

interface OpenLifetime extends Omit<{ -readonly [Key in keyof Lifetime]: Lifetime[Key] }, 'filledBy' | 'readBy'> {
  readonly filledBy: Step[];
  readonly readBy: Step[];
}

const SWAPS = new Set<AlterAction['action']>(['replace partition', 'exchange partition', 'move partition']);

const swapsPartitions = ({ statement }: Step): boolean =>
  statement.kind === 'alter' && statement.actions.some(({ action }) => SWAPS.has(action));

const lifetimesOf = once((sql: Sql): ReadonlyMap<TableUse, Lifetime> => {
  const byUse = new Map<TableUse, Lifetime>();
  const current = new Map<string, OpenLifetime>();
  const emptied = new Set<Lifetime>();
  const begin = (key: string, created?: Step): OpenLifetime => {
    const temporary = /^[#@]/.test(key) || (created?.statement.kind === 'create' && created.statement.temporary);
    const lifetime = {
      firstKey: key,
      lastKey: key,
      created,
      dropped: undefined,
      moved: undefined,
      filledBy: [],
      readBy: [],
      temporary,
      partitionsOf: undefined,
    };
    current.set(key, lifetime);
    return lifetime;
  };
  const at = (use: TableUse): OpenLifetime => {
    const lifetime = current.get(use.key) ?? begin(use.key);
    byUse.set(use, lifetime);
    return lifetime;
  };
  const move = (lifetime: OpenLifetime, key: string, step: Step): void => {
    current.set(key, lifetime);
    lifetime.lastKey = key;
    lifetime.moved = step;
  };

  for (const step of stepsOf(sql)) {
    const { effect, target, other } = step;
    for (const read of step.reads) at(read).readBy.push(step);
    if (!target) continue;
    if (creates(effect)) begin(target.key, step);
    const lifetime = at(target);
    if (fills(step)) lifetime.filledBy.push(step);
    if (effect === 'empty') emptied.add(lifetime);
    for (const work of swapsPartitions(step) ? step.reads.map(at) : []) {
      const isOnlyUse = work.readBy.every((reader) => reader.effect === 'read' || reader.target?.key === target.key);
      work.partitionsOf = isOnlyUse && work !== lifetime && (work.created ?? emptied.has(work)) ? lifetime : undefined;
    }
    // Cleaning up after an error does not end the table's life on the usual path.
    if (step.inHandler) continue;
    if (effect === 'drop') lifetime.dropped = step;
    if (effect === 'drop' || effect === 'rename') current.delete(target.key);
    if (other && effect === 'exchange') move(at(other), target.key, step);
    if (other && (effect === 'rename' || effect === 'exchange')) move(lifetime, other.key, step);
  }
  return byUse;
});

/** Of a step's target, or of one of its reads. */
export function lifetimeOf(sql: Sql, use: TableUse): Lifetime | undefined {
  return lifetimesOf(sql).get(use);
}

/** The table that these rows end up in: the live one, for a table that is built aside and swapped in. */
export function liveKeyOf(sql: Sql, use: TableUse): string {
  const own = lifetimeOf(sql, use);
  if (!own) return use.key;
  const lifetime = own.partitionsOf ?? own;
  const isSwappedIn = !lifetime.dropped && (lifetime.created !== undefined || lifetime.filledBy.length > 0);
  return isSwappedIn ? lifetime.lastKey : lifetime.firstKey;
}

/** Whether a `CREATE` makes another table than an earlier one of its name did, and is no other way to make the same. */
function replaces(created: Step, { created: earlier, dropped }: Lifetime): boolean {
  if (!earlier || dropped || earlier.routine !== created.routine) return true;
  return mayBothRun(earlier, created) && !(created.statement.kind === 'create' && created.statement.ifNotExists);
}

/** `#2`, `#3`… for each use of a temporary table that is not the script's first of its name. */
export const ordinalsOf = once((sql: Sql): ReadonlyMap<TableName, string> => {
  const uses = [...lifetimesOf(sql)].filter(([, lifetime]) => lifetime.temporary && lifetime.created);
  const ordinals = new Map<Lifetime, number>();
  const latest = new Map<string, Lifetime>();
  for (const lifetime of new Set(uses.map(([, each]) => each))) {
    const { firstKey, created } = lifetime;
    const earlier = latest.get(firstKey);
    const isAnother = earlier && created && replaces(created, earlier);
    ordinals.set(lifetime, ((earlier && ordinals.get(earlier)) ?? 1) + (isAnother ? 1 : 0));
    latest.set(firstKey, lifetime);
  }
  return new Map(
    uses.flatMap(([{ name }, lifetime]) => {
      const ordinal = ordinals.get(lifetime) ?? 1;
      return ordinal > 1 && !lifetime.moved && !lifetime.partitionsOf ? [[name, `#${ordinal}`]] : [];
    }),
  );
});

/** Which of the script's tables this is in the graph. */
export const graphKeyOf = (sql: Sql, use: TableUse): string =>
  liveKeyOf(sql, use) + (ordinalsOf(sql).get(use.name) ?? '');

/** Whether the step's target is temporary, or is later swapped in or dropped, so that no reader relies on it. */
export function changesWorkTable(step: TableStep): boolean {
  const lifetime = lifetimeOf(step.sql, step.target);
  if (!lifetime) return false;
  return lifetime.temporary || (lifetime.dropped ?? lifetime.moved ?? step).index > step.index;
}

/** From the name that a table had before the script to the name that it takes over: another script built it. */
export const adoptionsOf = once((sql: Sql): ReadonlyMap<string, string> => {
  const moved = [...new Set(lifetimesOf(sql).values())].filter(
    ({ firstKey, lastKey, dropped }) => firstKey !== lastKey && !dropped,
  );
  const arrivals = new Map(moved.map((lifetime) => [lifetime.lastKey, lifetime]));
  const isAdopted = ({ firstKey, lastKey, created, filledBy }: Lifetime): boolean => {
    const successor = arrivals.get(firstKey);
    if (created ?? filledBy.length > 0) return false;
    // In an exchange of two tables that the script does not fill, the work table has the longer name.
    return (
      !successor ||
      (successor.firstKey === lastKey && successor.filledBy.length === 0 && firstKey.length > lastKey.length)
    );
  };
  return new Map(moved.filter(isAdopted).map(({ firstKey, lastKey }) => [firstKey, lastKey]));
});

const adoptionsIn = query(
  (script: Script) =>
    /rename|exchange|swap/i.test(scriptFileOf(script).text) ? [...adoptionsOf(sqlOfScript(script))] : [],
  isDeepStrictEqual,
);

/** The same for the whole workspace, less the names that become several tables. */
export const adoptedKeysOf = query((workspace: Workspace): ReadonlyMap<string, string> => {
  const adoptions = scriptsOf(workspace).flatMap(adoptionsIn);
  const byWorkTable = grouped(adoptions, ([work]) => work);
  return new Map(adoptions.filter(([work, live]) => byWorkTable.get(work)?.every(([, other]) => other === live)));
}, isDeepStrictEqual);
