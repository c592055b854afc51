// Which tables one script moves rows between.
import { isDeepStrictEqual } from 'node:util';
import { grouped } from '../../base/grouped';
import { query } from '../../base/query';
import type { Script } from '../../project/handles';
import { dottedName } from '../../sql/names';
import type { Routine } from '../../sql/statement-tree';
import { sqlOfScript } from '../../semantic/sql';
import { loopOriginsOf } from './loop-origins';
import { fills, type Step, type TableUse } from '../../semantic/scripts/step';
import { stepsExecutedBy, stepsOf } from '../../semantic/scripts/steps';
import { hasFixedName } from '../../semantic/scripts/table-facts';
import { adoptionsOf, graphKeyOf, lifetimeOf } from '../../semantic/scripts/work-tables';

interface Flows {
  /** A target, absent for a bare query, with what is read into it. */
  readonly edges: readonly { readonly to: string | undefined; readonly from: readonly string[] }[];
  /** The keys that mean nothing outside the script. */
  readonly local: ReadonlySet<string>;
}

const WRITING = new Set<Step['effect']>(['create', 'view', 'update', 'delete', 'empty', 'partition']);

/** T-SQL's names for the rows that fired a trigger. */
const TRIGGER_ROWS = new Set(['inserted', 'deleted']);

/** Gives the tables whose triggers run a routine: the trigger itself or, in Postgres, the function that it calls. */
function firingTablesIn(steps: readonly Step[]): (routine: Routine) => string[] {
  const triggers = grouped(
    steps.filter(({ routine }) => routine?.on),
    ({ statement }) => {
      const [value] = statement.kind === 'command' && statement.verb === 'return' ? statement.operands : [];
      return value?.kind === 'call' ? value.name : undefined;
    },
  );
  return (routine) => {
    const callers = routine.object === 'function' ? triggers.get(routine.name.at(-1)?.name.toLowerCase() ?? '') : [];
    return [routine, ...(callers ?? []).map((step) => step.routine)].flatMap((each) =>
      each?.on ? dottedName(each.on.parts).toLowerCase() : [],
    );
  };
}

/** Stays the same object while the script's tables and edges do. */
export const flowsOf = query((script: Script): Flows => {
  const sql = sqlOfScript(script);
  const local = new Set<string>();
  const keyOf = (use: TableUse): string => {
    const key = graphKeyOf(sql, use);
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
  const firingTablesOf = firingTablesIn(stepsOf(sql));
  for (const step of [...stepsOf(sql), ...stepsOf(sql).flatMap(stepsExecutedBy)]) {
    const { target, other, effect, routine, loop } = step;
    const to = target && (fills(step) || WRITING.has(effect)) ? keyOf(target) : undefined;
    // A trigger's rows come from its table, and a loop's from its query.
    const fired = to !== undefined && routine ? firingTablesOf(routine) : [];
    const looped = to !== undefined && loop ? (loopOriginsOf(sql).get(loop) ?? []) : [];
    const read = step.reads.filter(({ key }) => !routine?.on || !TRIGGER_ROWS.has(key));
    add(to, [...[...read, ...looped].map(keyOf), ...fired]);
    if (to && other && effect === 'view') add(keyOf(other), [to]);
  }
  for (const live of adoptionsOf(sql).values()) add(live, []);
  return { edges: [...reads].map(([to, from]) => ({ to, from: [...from] })), local };
}, isDeepStrictEqual);
