// What the rules about refreshes look at.
import { compiledAlone } from '../../compile/compiled';
import { parentsOf } from '../../compile/graph';
import { refreshOf } from '../../plan/refresh';
import type { Node, Script } from '../../project/handles';
import { scriptAt } from '../../project/scripts';
import type { Workspace } from '../../project/workspace';
import { effectOf } from '../../semantic/effect';
import { loadOfNode, loadOfScript, mayChangeRowsInHooks } from '../../semantic/load';
import { dialectOfProject, hasSql } from '../../semantic/sql';
import { isWrite, type Operation, type Write } from '../../semantic/write';
import { insertsValues } from '../../semantic/writes/values';
import { enabledNodesIn } from '../subjects';

/** Snapshots too. */
export const modelsIn = (workspace: Workspace, path: string): Node[] =>
  enabledNodesIn(workspace, path).filter((node) => (node.kind === 'model' || node.kind === 'snapshot') && hasSql(node));

const takesRowsFromQuery = (operation: Operation): boolean =>
  operation.model !== undefined ||
  (operation.rows !== undefined &&
    !['update', 'delete', 'empty'].includes(operation.effect) &&
    !insertsValues(operation));

/** The statements of a script, or the writes and hooks of those of the file's models that are worth lowering. */
function operationsIn(
  workspace: Workspace,
  path: string,
  variant: Script | undefined,
  isWanted: (model: Node) => boolean,
): Operation[] {
  const script = variant ?? scriptAt(workspace, path);
  const loads = script
    ? [loadOfScript(script)]
    : modelsIn(workspace, path)
        .filter(isWanted)
        .map((model) => loadOfNode(model, 'incremental'));
  return loads.flatMap(({ operations }) => operations);
}

const queriesIn = (
  workspace: Workspace,
  path: string,
  variant: Script | undefined,
  isWanted: (model: Node) => boolean,
): Operation[] => operationsIn(workspace, path, variant, isWanted).filter(takesRowsFromQuery);

function keepsRowsBetweenRuns(model: Node): boolean {
  const isIncremental = refreshOf(model).strategy !== undefined && effectOf(model) !== 'microbatch';
  return isIncremental || model.kind === 'snapshot' || mayChangeRowsInHooks(model, 'incremental');
}

const hasStrategy = (model: Node): boolean => refreshOf(model).strategy !== undefined;

/** Those of `writesIn`, and of microbatch models. */
export const writesAndBatchesIn = (workspace: Workspace, path: string, variant?: Script): Write[] =>
  queriesIn(workspace, path, variant, (model) => hasStrategy(model) || keepsRowsBetweenRuns(model)).filter(isWrite);

export const writesIn = (workspace: Workspace, path: string, variant?: Script): Write[] =>
  queriesIn(workspace, path, variant, keepsRowsBetweenRuns).filter(isWrite);

/** Those of `writesIn`, and updates and deletes. */
export const rowChangingWritesIn = (workspace: Workspace, path: string, variant?: Script): Write[] =>
  operationsIn(workspace, path, variant, keepsRowsBetweenRuns)
    .filter((each) => takesRowsFromQuery(each) || each.effect === 'update' || each.effect === 'delete')
    .filter(isWrite);

/** A quick test that spares lowering. */
const mayJoin = (model: Node): boolean => /\bjoin\b/i.test(compiledAlone(model, 'incremental').sql);

/** Views and tables too, of the models that may join to a table which keeps rows. */
export const joiningQueriesIn = (workspace: Workspace, path: string, variant?: Script): Write[] =>
  queriesIn(
    workspace,
    path,
    variant,
    (model) => parentsOf(model).some((parent) => parent.kind === 'snapshot' || hasStrategy(parent)) && mayJoin(model),
  ).filter(isWrite);

/** Views and bare queries too, since these traps are in how the engine reads. */
export const clickhouseQueriesIn = (workspace: Workspace, path: string, variant?: Script): Operation[] =>
  queriesIn(workspace, path, variant, ({ project }) => dialectOfProject(project).defaultsInPlaceOfNull === true);
