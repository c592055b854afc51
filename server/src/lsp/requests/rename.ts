import * as lsp from 'vscode-languageserver/node';
import { rangeOf } from '../../base/line-index';
import { rename, renameTargetAt, type Refusal } from '../../ide/rename';
import { atCursor } from '../answer';
import { withoutLinks } from '../convert';
import type { Session } from '../session';
import { toWorkspaceEdit } from '../workspace-edit';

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

  const plan = atCursor(session, ({ path }, offset, { newName }: lsp.RenameParams) => {
    const target = targetAt(path, offset);
    if (!target) return null;
    const { changes, warnings } = unlessRefused(rename(workspace, target.node, newName));
    return { edit: toWorkspaceEdit(session, changes), warnings };
  });
  connection.onRenameRequest(async (params, token) => {
    const planned = await plan(params, token);
    if (!planned?.warnings.length) return planned?.edit;
    const reply = await connection.window.showWarningMessage(withoutLinks(planned.warnings.join(' ')), {
      title: PROCEED,
    });
    // Files may have changed while the question was open.
    return reply ? (await plan(params, token))?.edit : { documentChanges: [] };
  });

  return { renameProvider: { prepareProvider: true } };
}
