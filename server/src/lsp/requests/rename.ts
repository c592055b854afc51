import * as lsp from 'vscode-languageserver/node';
import { rangeOf } from '../../base/line-index';
import { rename, renameTargetAt, renameWithFile, type Refusal } from '../../ide/rename';
import { answer, atCursor } from '../answer';
import { pathOf, warn, withoutLinks } from '../convert';
import type { Session } from '../session';
import { canApply, toWorkspaceEdit } from '../workspace-edit';

const PROCEED = 'Rename Anyway';

function unlessRefused<Result extends object>(result: Result | Refusal): Result {
  if ('refusal' in result) throw new lsp.ResponseError(lsp.LSPErrorCodes.RequestFailed, result.refusal);
  return result;
}

export function registerRename(session: Session): lsp.ServerCapabilities {
  const { connection, workspace } = session;
  const targetAt = (path: string, offset: number) => {
    const target = renameTargetAt(workspace, path, offset);
    return target && unlessRefused(target);
  };

  connection.onPrepareRename(
    atCursor(session, ({ path }, offset) => {
      const target = targetAt(path, offset);
      return target ? { range: rangeOf(target.name), placeholder: target.node.name } : null;
    }),
  );

  /** The editor asks about the file of a rename that we planned too, and all is seen to by then. */
  let plannedMove: { path: string; to: string } | undefined;
  const plan = atCursor(session, ({ path }, offset, { newName }: lsp.RenameParams) => {
    const target = targetAt(path, offset);
    if (!target) return null;
    const { changes, warnings } = unlessRefused(rename(workspace, target.node, newName));
    return { edit: toWorkspaceEdit(session, changes), warnings, move: changes.find((each) => each.kind === 'rename') };
  });
  const agreed = async (warnings: readonly string[]): Promise<boolean> =>
    Boolean(await connection.window.showWarningMessage(withoutLinks(warnings.join(' ')), { title: PROCEED }));
  connection.onRenameRequest(async (params, token) => {
    let planned = await plan(params, token);
    if (planned?.warnings.length) {
      if (!(await agreed(planned.warnings))) return { documentChanges: [] };
      // Files may have changed while the question was open.
      planned = await plan(params, token);
    }
    plannedMove = planned?.move;
    return planned?.edit;
  });

  // The file moves whatever we answer, so there is nothing to ask.
  connection.workspace.onWillRenameFiles(async ({ files }, token) => {
    const moves = files
      .map(({ oldUri, newUri }) => ({ path: pathOf(oldUri), to: pathOf(newUri) }))
      .filter(({ path, to }) => path !== plannedMove?.path || to !== plannedMove.to);
    plannedMove = undefined;
    const { edit, notes } = await answer(session, token, () => {
      const results = moves.flatMap(({ path, to }) => renameWithFile(workspace, path, to) ?? []);
      const changes = results.flatMap((result) => ('refusal' in result ? [] : result.changes));
      return {
        edit: changes.length > 0 ? toWorkspaceEdit(session, changes) : null,
        notes: results.flatMap((result) => ('refusal' in result ? result.refusal : result.warnings)),
      };
    });
    if (notes.length > 0) warn(connection, notes.join(' '));
    return edit;
  });

  // A model is named by its file, so refs must not change where the file cannot move.
  if (!canApply(session, { kind: 'rename' })) return {};
  return { renameProvider: session.client.textDocument?.rename?.prepareSupport ? { prepareProvider: true } : true };
}

export const FILE_OPERATIONS: lsp.FileOperationOptions = {
  willRename: {
    filters: [
      { scheme: 'file', pattern: { glob: '**/*.{sql,py,csv}', matches: 'file', options: { ignoreCase: true } } },
    ],
  },
};
