// The requests behind the rehearsal's page.
import type * as lsp from 'vscode-languageserver/node';
import { positionAt } from '../../base/line-index';
import { uriOf } from '../../base/uri';
import { obstacleTo } from '../../host/write';
import { declarationChange } from '../../ide/declarations/declare';
import { rehearsalPageOf } from '../../ide/rehearsal/page';
import { fileAt } from '../../project/workspace';
import { subjectsIn } from '../../rehearsal/subjects/subjects';
import { answer } from '../answer';
import { pathOf } from '../convert';
import { REHEARSAL_CLOSED, type DeclareResult, type ParamsOf, type RehearsalParams } from '../protocol';
import type { Rehearser } from '../rehearsal/rehearser';
import type { Session } from '../session';
import { toEditWithNewFiles } from '../workspace-edit';

export function registerRehearsal(session: Session, rehearser: Rehearser): void {
  const { connection, workspace } = session;

  connection.onRequest(
    'refreshLens/rehearsal',
    async ({ uri, load, line = -1 }: RehearsalParams, token: lsp.CancellationToken) => {
      const subjects = await answer(session, token, () => subjectsIn(workspace, pathOf(uri)));
      const subject =
        subjects.find(({ id }) => id === load) ??
        subjects.findLast(({ location }) => positionAt(location.file, location.start).line <= line) ??
        subjects[0];
      if (!subject) return null;
      rehearser.show(subject);
      return answer(session, token, () => rehearsalPageOf(subject, subjects, rehearser.standingOf(subject)));
    },
  );
  connection.onNotification(REHEARSAL_CLOSED, () => rehearser.show(undefined));

  connection.onRequest('refreshLens/declare', (params: ParamsOf<'refreshLens/declare'>, token: lsp.CancellationToken) =>
    answer(session, token, (): DeclareResult => {
      const change = declarationChange(workspace, pathOf(params.uri), params);
      if ('refusal' in change) return change;
      const obstacle = obstacleTo(workspace, change);
      if (obstacle) return { refusal: obstacle.message };
      const [edit] = change.kind === 'edit' ? change.edits : [];
      const line = edit ? positionAt(fileAt(workspace, change.path), edit.start).line : 0;
      return { uri: uriOf(change.path), line, ...toEditWithNewFiles(session, [change]) };
    }),
  );
}
