// What the workspace's scripts, taken together, do to a table.
import { isDeepStrictEqual } from 'node:util';
import { distinctBy } from '../../base/distinct';
import { grouped } from '../../base/grouped';
import { query, queryBy } from '../../base/query';
import type { Script } from '../../project/handles';
import { scriptsOf } from '../../project/scripts';
import type { Workspace } from '../../project/workspace';
import { fills, type Effect } from '../../semantic/effect';
import { loadOfScript } from '../../semantic/load';
import { lastPartOf, mayBeSameTable, type Table } from '../../semantic/table';
import type { Operation, Write } from '../../semantic/write';
import { insertsValues } from '../../semantic/writes/values';
import { mayClear } from './siblings';

export interface ScriptWriteSummary {
  readonly name: string;
  readonly effect: Effect;
  readonly clears: boolean;
  /** Of the script. */
  readonly path: string;
}

/** A plain CREATE TABLE has run once, and rows that are spelled out are no load. */
const setsUp = (write: Operation): boolean =>
  write.statement?.kind === 'create'
    ? write.effect === 'create' && !write.statement.orReplace && !write.statement.temporary
    : write.effect === 'append' && insertsValues(write);

const writesIn = query(
  (script: Script): ScriptWriteSummary[] => {
    const writes = loadOfScript(script)
      .writes.filter((write) => !setsUp(write))
      .map((write) => ({ name: write.target.name, effect: write.effect, clears: mayClear(write), path: script.path }));
    return distinctBy(writes, ({ name, effect, clears }) => `${effect} ${clears} ${name}`);
  },
  { same: isDeepStrictEqual, retain: true },
);

const writesByName = query((workspace: Workspace) =>
  grouped(scriptsOf(workspace).flatMap(writesIn), ({ name }) => lastPartOf(name)),
);

const writesNamed = queryBy(
  (workspace: Workspace, name: string) =>
    (writesByName(workspace).get(lastPartOf(name)) ?? []).filter((write) => mayBeSameTable(write, { name })),
  { same: isDeepStrictEqual, retain: true },
);

export function scriptWritesTo({ load, lowered }: Operation, { name }: Table): readonly ScriptWriteSummary[] {
  const writes = writesNamed(load.workspace, name);
  const { script } = lowered.sql;
  if (!script?.variant) return writes;
  // What the same file does on an ordinary day is no part of this run.
  const own = writesIn(script).filter((write) => mayBeSameTable(write, { name }));
  return [...writes.filter(({ path }) => path !== script.path), ...own];
}

export const isNamedByParameter = ({ name }: Table): boolean => lastPartOf(name).startsWith('${');

/** Many scripts call their own table `${target}`, so under such a name only one that loads nothing can be meant for it. */
export function isClearedByAnotherScript(write: Write): boolean {
  const writes = write.model ? [] : scriptWritesTo(write, write.target);
  const loading = new Set(writes.filter(({ effect }) => fills({ effect, reads: [] })).map(({ path }) => path));
  return writes.some(({ clears, path }) => clears && !(isNamedByParameter(write.target) && loading.has(path)));
}
