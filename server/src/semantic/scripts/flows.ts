// Which tables one script moves rows between. It needs only the script's outline, so the graph lowers no SQL.
import { dateBranchesOf } from '../../compile/script';
import { isDeepStrictEqual } from 'node:util';
import { grouped } from '../../base/grouped';
import { query } from '../../base/query';
import type { Script } from '../../project/handles';
import type { Routine } from '../../sql/statement-tree';
import { fills, type Effect } from '../effect';
import { sqlOfScript, type Sql } from '../sql';
import { hasFixedName, lastPartOf, type Table } from '../table';
import { adoptionsOf } from './adoptions';
import { lifetimeOf, liveTableOf, type Lifetime } from './lifetimes';
import { loopOriginsOf } from './loop-origins';
import type { TableUse } from './step';
import { stepsExecutedBy, stepsOf, tableNamed } from './steps';

/** Tables are known by `graphKeyOf`. */
interface Flows {
  /** A target, absent for a bare query, with what is read into it. */
  readonly edges: readonly { readonly to: string | undefined; readonly from: readonly string[] }[];
  /** The keys that mean nothing outside the script. */
  readonly local: ReadonlySet<string>;
}

/** Which of a script's tables this is in the graph, where a work table is the one that it is swapped with. */
export function graphKeyOf(table: Table, lifetime: Lifetime | undefined): string {
  const { name, ordinal = '' } = liveTableOf(table, lifetime);
  return name + ordinal;
}

const WRITING = new Set<Effect>(['create', 'view', 'update', 'delete', 'empty', 'partition']);

/** T-SQL's names for the rows that fired a trigger. */
const TRIGGER_ROWS = new Set(['inserted', 'deleted']);

/** Gives the tables whose triggers run a routine: the trigger itself or, in Postgres, the function that it calls. */
function firingTablesIn(sql: Sql): (routine: Routine) => string[] {
  const triggers = grouped(
    stepsOf(sql).filter(({ routine }) => routine?.on),
    ({ statement }) => {
      const [value] = statement.kind === 'command' && statement.verb === 'return' ? statement.operands : [];
      return value?.kind === 'call' ? value.name : undefined;
    },
  );
  return (routine) => {
    const callers = routine.object === 'function' ? triggers.get(routine.name.at(-1)?.name.toLowerCase() ?? '') : [];
    return [routine, ...(callers ?? []).map((step) => step.routine)].flatMap((each) =>
      each?.on ? tableNamed(sql, each.on).name : [],
    );
  };
}

/** Stays the same object while the script's tables and edges do. */
export const flowsOf: (script: Script) => Flows = query(
  (script: Script): Flows => {
    const sql = sqlOfScript(script);
    const local = new Set<string>();
    const reads = new Map<string | undefined, Set<string>>();
    const add = (to: string | undefined, from: readonly string[]): void => {
      const known = reads.get(to) ?? new Set();
      reads.set(to, known);
      for (const key of from) known.add(key);
    };
    const keyIn = (within: Sql, use: TableUse): string => {
      // The spans of executed text lie in that text, and tell nothing of the script's lifetimes.
      const lifetime = within === sql ? lifetimeOf(sql, use) : undefined;
      const key = graphKeyOf(use.table, lifetime);
      if (!hasFixedName(key) || (lifetime?.partitionsOf ?? lifetime)?.isTemporary) local.add(key);
      return key;
    };
    const firingTablesOf = firingTablesIn(sql);
    for (const step of [...stepsOf(sql), ...stepsOf(sql).flatMap(stepsExecutedBy)]) {
      const { target, other, effect, routine, loop } = step;
      const to = target && (fills(step) || WRITING.has(effect)) ? keyIn(step.sql, target) : undefined;
      const read = step.reads.filter(({ table }) => !routine?.on || !TRIGGER_ROWS.has(lastPartOf(table.name)));
      add(
        to,
        read.map((use) => keyIn(step.sql, use)),
      );
      if (to === undefined) continue;
      // A loop's rows come from its query, and a trigger's from its table.
      if (loop)
        add(
          to,
          [...(loopOriginsOf(sql).get(loop) ?? [])].map((use) => keyIn(sql, use)),
        );
      if (routine) add(to, firingTablesOf(routine));
      if (other && effect === 'view') add(keyIn(step.sql, other), [to]);
    }
    for (const live of adoptionsOf(sql).values()) add(live, []);
    for (const ofBranch of dateBranchesOf(script).map((branch) => flowsOf(branch))) {
      for (const { to, from } of ofBranch.edges) add(to, from);
      for (const key of ofBranch.local) local.add(key);
    }
    return { edges: [...reads].map(([to, from]) => ({ to, from: [...from] })), local };
  },
  { same: isDeepStrictEqual, retain: true },
);
