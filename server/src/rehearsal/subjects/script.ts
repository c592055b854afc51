// The tables that a script loads, as things to rehearse.
import { tableGraphOf } from '../../analysis/lineage/table-graph';
import { grouped } from '../../base/grouped';
import { once } from '../../base/query';
import type { Script } from '../../project/handles';
import { variantOf } from '../../project/scripts';
import { fills } from '../../semantic/effect';
import { loadOfScript } from '../../semantic/load';
import { graphKeyOf } from '../../semantic/scripts/flows';
import { liveTableOf } from '../../semantic/scripts/lifetimes';
import { stepsOf } from '../../semantic/scripts/steps';
import { sqlOfScript } from '../../semantic/sql';
import { isSameTable, tableId, type Table } from '../../semantic/table';
import type { Write } from '../../semantic/write';
import { insertsValues } from '../../semantic/writes/values';
import { NotRun } from '../not-run';
import { factsOf } from '../../program/definitions';
import { outlineOf, scheduleOf } from '../scripts/outline';
import { planOf, tablesIn } from '../scripts/plan';
import { ScriptPlayer } from '../scripts/player';
import { programOf } from '../../program/program';
import type { Subject } from '../subject';

const liveTableFor = ({ target, lifetime }: Write): Table => liveTableOf(target, lifetime);

/** It stores one row about a table that the script itself fills, as a watermark or an audit does. */
function takesNote({ rows, reads, load, target }: Write): boolean {
  const isOneRow = rows?.kind === 'project' && rows.input.kind === 'aggregate' && rows.input.groups.length === 0;
  const isFilledHere = (table: Table): boolean =>
    load.writes.some(
      (write) =>
        fills(write) && !write.lifetime?.isTemporary && isSameTable(write.target, table) && !isSameTable(table, target),
    );
  return isOneRow && reads.some(({ table }) => isFilledHere(table));
}

function isLoad(write: Write): boolean {
  const { lifetime, reads, routine, inHandler, statement } = write;
  if (!fills(write) || inHandler || routine?.object === 'trigger' || insertsValues(write)) return false;
  // Snowflake itself keeps a dynamic table equal to its query.
  if (statement?.kind === 'create' && statement.modifiers.includes('dynamic')) return false;
  const live = tableId(liveTableFor(write));
  const isSwappedIn = live !== tableId(write.target);
  if (!isSwappedIn && (lifetime?.isTemporary || lifetime?.droppedAt !== undefined)) return false;
  const takesRows = reads.some(
    ({ table }) => table.name !== 'dual' && ![live, tableId(write.target)].includes(tableId(table)),
  );
  return takesRows && !takesNote(write);
}

/** One for each table, and for each routine that loads it. */
export function subjectsOfScript(script: Script): Subject[] {
  const loads = loadOfScript(script).writes.filter(isLoad);
  const byTable = grouped(loads, (write) => `${write.routine?.start} ${tableId(liveTableFor(write))}`);
  return [...byTable.values()].flatMap(([first, ...later]) =>
    first ? subjectOf(script, first, [first, ...later]) : [],
  );
}

function subjectOf(script: Script, first: Write, writes: readonly Write[]): Subject {
  const sql = sqlOfScript(script);
  const live = liveTableFor(first);
  const key = graphKeyOf(first.target, first.lifetime);
  const vertex = tableGraphOf(script.workspace).find(script, key);
  const prepare = once(() => {
    const program = programOf(script, stepsOf(sql)[first.index]?.routine);
    const target = program.instructions.flatMap(tablesIn).find((table) => isSameTable(table, live));
    if (!target) throw new NotRun('unread-sql', 'No statement that fills it could be read.', 'Complete the statement.');
    const plan = planOf(program, target, (table) => (factsOf(script, table)?.partitionedBy.length ?? 0) > 0);
    return { plan, parameters: program.parameters };
  });
  const withoutInterval = (): Subject | undefined =>
    subjectsOfScript(variantOf(script, { timetable: 'trigger' })).find(
      ({ name, location }) => name === subject.name && location.start === subject.location.start,
    );
  const subject: Subject = {
    id: vertex && 'writers' in vertex ? vertex.id : `table.${key}`,
    name: live.name,
    owner: script,
    location: sql.map.originOf(first.targetSpan ?? first).site,
    dialect: sql.dialect,
    outline() {
      const { plan, parameters } = prepare(subject);
      return outlineOf(script, plan, scheduleOf(plan, parameters, writes), writes);
    },
    playerOn(stage) {
      const { plan, parameters } = prepare(subject);
      return new ScriptPlayer(script, stage, plan, parameters);
    },
    withoutInterval: sql.scheduling?.assumesInterval ? withoutInterval : undefined,
  };
  return subject;
}
