// What the scripts that write a table do to the rows that it has.
import type { Dialect } from '../../../dialects/dialect';
import type { WrittenName } from '../../../dialects/idioms/statements';
import type { Script } from '../../../project/handles';
import { writesInAnyBranch } from '../../../semantic/date-branches';
import { flowsOf } from '../../../semantic/scripts/flows';
import { isTemporaryByName } from '../../../semantic/table';
import type { Write } from '../../../semantic/write';
import { writtenTargetOf } from '../../../semantic/writes/statement-text';
import { tableGraphOf, type ScriptTable } from '../../lineage/table-graph';
import { givesContent, graphKeyOfWrite, startsAfresh } from '../content/script-change';

export interface ScriptWrite {
  readonly script: Script;
  readonly write: Write;
}

export const writesInto = (table: ScriptTable): ScriptWrite[] =>
  [...table.writers].flatMap((script) => {
    const graph = tableGraphOf(script.workspace);
    const writes = writesInAnyBranch(script).filter((write) => graph.find(script, graphKeyOfWrite(write)) === table);
    return writes.map((write) => ({ script, write }));
  });

export const loadersOf = (table: ScriptTable): Script[] => [
  ...new Set(writesInto(table).flatMap(({ script, write }) => (givesContent(write) ? script : []))),
];

/** The same table in the baseline's scripts. */
export function formerTableOf({ id, writers }: ScriptTable): ScriptTable | undefined {
  const [writer] = writers;
  const baseline = writer?.workspace.baseline.get();
  return !baseline || baseline.kind === 'none' ? undefined : tableGraphOf(baseline.workspace).tables.get(id);
}

/** A table as one of its scripts names it, and the dialect of that script. */
export interface WrittenTable {
  readonly name: WrittenName;
  readonly text: string;
  readonly dialect: Dialect;
}

export function writtenTableOf(table: ScriptTable): WrittenTable | undefined {
  const writes = writesInto(table).map(({ write }) => write);
  const write = writes.findLast(({ target }) => target.name === table.name) ?? writes[0];
  const name = write && writtenTargetOf(write);
  return name && { name, text: name.qualifier + name.suffixed(''), dialect: write.lowered.sql.dialect };
}

export const isTemporary = (table: ScriptTable): boolean =>
  writesInto(table).some(({ write }) => write.lifetime?.isTemporary === true || isTemporaryByName(write.target));

/** Whether one script makes all of it anew from other tables. */
export function isRebuiltByScripts(table: ScriptTable): boolean {
  if (isTemporary(table)) return true;
  const all = writesInto(table);
  // A branch that starts it afresh on some dates does not make the next run do so.
  const ordinary = all.filter(({ write }) => !write.lowered.sql.script?.variant);
  const writes = ordinary.length > 0 ? ordinary : all;
  return writes.some(({ script, write }) => {
    const key = graphKeyOfWrite(write);
    const carriesRowsOver = flowsOf(script).edges.some(({ to, from }) => to === key && from.includes(key));
    const fillsIt = writes.some(
      (each) => each.script === script && each.write.index >= write.index && givesContent(each.write),
    );
    return startsAfresh(write) && fillsIt && !carriesRowsOver;
  });
}

/** A script that takes rows out of the table. */
export const clearerOf = (table: ScriptTable): Script | undefined =>
  writesInto(table).find(({ write }) => write.effect === 'delete' || write.effect === 'empty')?.script;
