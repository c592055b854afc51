// An incremental model or a snapshot, as something to rehearse.
import { lookbackOf } from '../../analysis/increments/batches';
import { eventTimeColumnOf } from '../../analysis/declarations';
import { deletionMarksOf } from '../../analysis/history/kept-values';
import { testedKeysOf } from '../../analysis/keys/declared-keys';
import { mayHaveSetting } from '../../analysis/increments/settings';
import { configOf, isEnabled, keepsEarlierRows } from '../../compile/config';
import { firstBatch } from '../../plan/batch';
import { refreshOf } from '../../plan/refresh';
import { plannedChangesOf } from '../../plan/row-changes';
import type { Node } from '../../project/handles';
import { definitionOf } from '../../project/nodes';
import { declaredNotNullOf, writtenName } from '../../semantic/declared-columns';
import { loadOfNode, writesTo } from '../../semantic/load';
import { dialectOfProject } from '../../semantic/sql';
import { hasOpenQuote } from '../../semantic/sql-text';
import type { Write } from '../../semantic/write';
import { namesListedIn } from '../../semantic/writes/config-sql';
import { dateVarsOf } from '../date-vars';
import { NotRun } from '../not-run';
import type { Outline, Subject } from '../subject';
import { historyShapeOf } from '../history-shape';
import { buildRunOf, foldingOf } from './model-config';
import { ModelPlayer } from './model-player';
import { SnapshotSql } from './snapshot-sql';

export const isRehearsable = (node: Node): boolean => keepsEarlierRows(node) && isEnabled(node);

export function subjectOfNode(node: Node): Subject {
  const { file, start } = definitionOf(node);
  return {
    id: node.id,
    name: node.name,
    owner: node,
    location: { file, start, end: start },
    dialect: dialectOfProject(node.project),
    outline: () => outlineOf(node),
    playerOn: (stage) => new ModelPlayer(node, stage),
  };
}

function checkStrategy(node: Node): void {
  const { adapter, custom, strategy, method } = refreshOf(node);
  if (node.language === 'python') throw new NotRun('unsupported-strategy', 'It is a Python model.', 'Write it in SQL.');
  if (strategy?.fault) throw new NotRun('invalid-sql', strategy.fault.message, 'Correct its config.');
  if (!adapter)
    throw new NotRun(
      'unknown-value',
      'It is not known which adapter runs it.',
      'Give the project a profile, or pass --dialect.',
    );
  if (method === 'snapshot' || plannedChangesOf(node)) return;
  if (custom)
    throw new NotRun(
      'unsupported-strategy',
      `The macro ${custom.name} takes the place of dbt's own strategy.`,
      "Use one of the adapter's strategies.",
    );
  throw new NotRun('unknown-value', 'Its strategy depends on a config that is not known.', 'Give that config a value.');
}

function outlineOf(node: Node): Outline {
  checkStrategy(node);
  const load = loadOfNode(node, 'incremental');
  const write = load.own;
  const [error] = write?.lowered.sql.errors ?? [];
  if (!write || error)
    throw new NotRun(
      'invalid-sql',
      `The template does not render: ${error?.message ?? 'it has no SQL.'}`,
      'Correct it.',
    );
  if (hasOpenQuote(write.lowered.sql)) throw new NotRun('invalid-sql', 'A quote is never closed.', 'Close it.');
  const first = loadOfNode(node, buildRunOf(node));
  const snapshot = node.kind === 'snapshot' ? new SnapshotSql(node) : undefined;
  return {
    target: write.target,
    write,
    operations: load.operations,
    firstOperations: first.operations,
    batches: write.effect === 'microbatch' ? batchesOf(node) : undefined,
    history: snapshot?.shape() ?? historyShapeOf(write),
    remembered: excludedKeysOf(node),
    deletionMarks: deletionMarksOf(writesTo(load, write.target).filter((each) => each !== write)),
    dateVars: dateVarsOf(load.operations),
    changeColumn: snapshot?.changeColumn,
    neverNull: [...declaredNotNullOf(node)].map((name) => writtenName(node, name).key),
    joinsGiveNulls: load.dialect.defaultsInPlaceOfNull === true && mayHaveSetting(write, 'join_use_nulls'),
    ...keyOf(node, write),
  };
}

function keyOf(node: Node, { effect }: Write): Pick<Outline, 'key' | 'needsUniqueKey'> {
  const keysOf = (names: readonly string[]): string[] => names.map((name) => writtenName(node, name).key);
  const [tested] = testedKeysOf(node);
  const configured = (refreshOf(node).keys ?? []).flatMap(namesListedIn);
  const merges = effect === 'snapshot' || plannedChangesOf(node)?.insertion?.rows === 'unmatched';
  if (configured.length > 0 && (merges || !tested)) return { key: keysOf(configured), needsUniqueKey: merges };
  return tested
    ? { key: keysOf(tested), needsUniqueKey: true }
    : { key: foldingOf(node)?.key ?? [], needsUniqueKey: false };
}

/** Those that a merge is told to leave at their first value. */
const excludedKeysOf = (node: Node): string[] =>
  (plannedChangesOf(node)?.updates ?? [])
    .flatMap((update) => (update.rows === 'matched' ? update.except : []))
    .map((name) => writtenName(node, name).key);

function batchesOf(node: Node): Outline['batches'] {
  const first = firstBatch(configOf(node));
  if (!first) throw new NotRun('unknown-value', 'Its `begin` or `batch_size` is not known.', 'Give both a value.');
  return {
    columnOf({ node: parent, isThis }) {
      const name = parent && !isThis ? eventTimeColumnOf(parent) : undefined;
      return name === undefined ? undefined : writtenName(node, name).key;
    },
    lookback: (lookbackOf(node) + 1) * (first.end.getTime() - first.start.getTime()),
    begin: first.start.getTime(),
  };
}
