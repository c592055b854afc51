// The writes whose hashes stay in a table: a model's with its stand-ins, and those of a script that keep earlier rows.
import { distinctBy } from '../../base/distinct';
import { grouped } from '../../base/grouped';
import { queryBy } from '../../base/query';
import type { Location } from '../../base/source-file';
import { materializationOf } from '../../compile/config';
import type { PackageCall } from '../../compile/context/context';
import { runOf } from '../../compile/runs';
import type { Node, Script } from '../../project/handles';
import { definitionOf } from '../../project/nodes';
import type { Column } from '../../semantic/column';
import { addsRows } from '../../semantic/effect';
import { loadAround, loadOfNode, loadOfScript } from '../../semantic/load';
import { lower } from '../../semantic/lower/lower';
import { catalogFor } from '../../semantic/lowered';
import { tableId } from '../../semantic/table';
import { writtenColumn, type Write } from '../../semantic/write';
import { tableKindOf } from './packages/tables';
import { hasQuery, loweredWithStandIns, needsStandIns, type StandInRun } from './stand-in-sql';
import { beside, type Traced } from './traced';

/** Each run builds the model anew, or it has no table. */
export const isRebuilt = (node: Node): boolean =>
  ['table', 'view', 'ephemeral', 'materialized_view'].includes(materializationOf(node) ?? '');

export const hasIncrementalBranch = (node: Node): boolean => runOf(node, 'first').testsIncremental;

const writeInRun = queryBy((node: Node, run: StandInRun): Write | undefined => {
  const dbtRun = run === 'first' ? 'first' : 'incremental';
  if (!needsStandIns(node, run)) return loadOfNode(node, dbtRun).own;
  return loadAround(node, dbtRun, loweredWithStandIns(node, run), (sql) => lower(sql, catalogFor(sql))).own;
});

/** What the next run of a model or a snapshot writes, or would write if it were incremental. */
export function nextWriteOf(node: Node): Write | undefined {
  if (!hasQuery(node)) return undefined;
  if (!isRebuilt(node)) return writeInRun(node, 'incremental');
  return writeInRun(node, hasIncrementalBranch(node) ? 'as-incremental' : 'first');
}

/** For each table to which a script adds rows without emptying it, the last write that takes them from other tables. */
export function addingWritesOf(script: Script): Write[] {
  const byTable = grouped(loadOfScript(script).writes, ({ target }) => tableId(target));
  return [...byTable.values()].flatMap((writes) => {
    if (writes.some(({ effect }) => effect === 'empty' || effect === 'drop')) return [];
    const adding = writes.filter(({ effect }) => addsRows(effect));
    return adding.findLast(({ reads }) => reads.length > 0) ?? adding.at(-1) ?? [];
  });
}

/** Those that are known. Of a column that a merge writes twice, the later. */
export const columnsOf = (write: Write): Traced<Column>[] =>
  beside(write, write.model ? write.written.list : distinctBy(write.written.list, ({ key }) => key));

/** By a name that is written outside SQL. Where the columns are not all known, the name is taken on trust. */
export function columnOf(write: Write, name: string): Traced<Column> | undefined {
  const found = writtenColumn(write, name);
  const isWrittenAgain = found && !write.model;
  const value = (isWrittenAgain ? write.written.list.findLast(({ key }) => key === found.key) : undefined) ?? found;
  return value && { lowered: write.lowered, value };
}

/** The call of a package's macro that loads the table. */
export const packageCallOf = ({ lowered }: Write): PackageCall | undefined => lowered.sql.calls.find(tableKindOf);

/** The top of a model, or where a statement names its target. */
export function locationOf(write: Write): Location {
  if (!write.model) return write.lowered.sql.map.originOf(write.targetSpan ?? write).site;
  const { file, start } = definitionOf(write.model);
  return { file, start, end: start };
}
