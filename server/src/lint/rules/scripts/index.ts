import { scriptAt } from '../../../project/scripts';
import type { Workspace } from '../../../project/workspace';
import { loadOfNode, loadOfScript, loadsOfProject, mayChangeRowsInHooks, type Load } from '../../../semantic/load';
import { ruleSet } from '../../rule';
import { enabledNodesIn, projectIn } from '../../subjects';
import { clickhouseMutation } from './clickhouse-mutation';
import { deleteInsertMismatch } from './delete-insert-mismatch';
import { deleteInsertNoTransaction } from './delete-insert-no-transaction';
import { doublesOnRetry } from './doubles-on-retry';
import { dropBeforeCreate } from './drop-before-create';
import { emptyWindow } from './empty-window';
import { implicitCommit } from './implicit-commit';
import { insertInLoop } from './insert-in-loop';
import { retentionByDelete } from './retention-by-delete';
import { rowWiseDml } from './row-wise-dml';
import { runDateAndClock } from './run-date-and-clock';
import { singleRowInsert } from './single-row-insert';
import { staleStatistics } from './stale-statistics';

function loadsIn(workspace: Workspace, path: string, script = scriptAt(workspace, path)): readonly Load[] {
  if (script) return [loadOfScript(script)];
  const [project] = projectIn(workspace, path);
  if (project) return loadsOfProject(project);
  return enabledNodesIn(workspace, path)
    .filter(({ kind }) => kind === 'model' || kind === 'snapshot')
    .filter((node) => mayChangeRowsInHooks(node, 'incremental'))
    .map((node) => loadOfNode(node, 'incremental'));
}

export const scriptRules = ruleSet('Load scripts', loadsIn, [
  singleRowInsert,
  insertInLoop,
  rowWiseDml,
  clickhouseMutation,
  emptyWindow,
  implicitCommit,
  dropBeforeCreate,
  staleStatistics,
  retentionByDelete,
  deleteInsertMismatch,
  deleteInsertNoTransaction,
  doublesOnRetry,
  runDateAndClock,
]);
