import * as lsp from 'vscode-languageserver/node';
import { rangeOf } from '../../base/line-index';
import { lensesIn, lensPlaceOf, type Lens } from '../../ide/code-lenses';
import { lensTitleOf } from '../../ide/rehearsal/standing';
import { subjectsIn } from '../../rehearsal/subjects/subjects';
import { aboutFile } from '../answer';
import type { Rehearser } from '../rehearsal/rehearser';
import type { Session } from '../session';
import { editorSettings } from '../settings';

const COMMANDS: Record<Lens['views'][number], lsp.Command> = {
  preview: { title: 'Preview', command: 'refreshLens.preview' },
  plan: { title: 'Plan', command: 'refreshLens.showPlan' },
  lineage: { title: 'Lineage', command: 'refreshLens.showLineage' },
};

const REHEARSE = 'refreshLens.rehearse';

export function registerCodeLenses(session: Session, rehearser: Rehearser): lsp.ServerCapabilities {
  const { connection, workspace, options } = session;

  const patternLenses = (path: string, uri: string): lsp.CodeLens[] =>
    lensesIn(workspace, path).flatMap(({ location, title, views, focus }) => {
      const links = options.hasCommands
        ? views.map((view) => ({ ...COMMANDS[view], arguments: focus ? [uri, focus] : [uri] }))
        : [];
      return [{ title, command: '' }, ...links].map((command) => ({ range: rangeOf(location), command }));
    });

  // They come last on their line, so that no link moves when a verdict changes.
  const rehearsalLenses = (path: string, uri: string): lsp.CodeLens[] =>
    subjectsIn(workspace, path).flatMap((subject) => {
      const verdict = lensTitleOf(rehearser.standingOf(subject));
      const titles = [...(options.hasCommands ? ['Rehearse'] : []), ...(verdict === undefined ? [] : [verdict])];
      const link = options.hasCommands ? { command: REHEARSE, arguments: [uri, subject.id] } : { command: '' };
      return titles.map((title) => ({ range: rangeOf(lensPlaceOf(subject)), command: { title, ...link } }));
    });

  const lenses = aboutFile(session, ({ path }, { textDocument: { uri } }) => [
    ...patternLenses(path, uri),
    ...rehearsalLenses(path, uri),
  ]);
  connection.onCodeLens(async (params, token) =>
    (await editorSettings(session)).codeLens === false ? [] : lenses(params, token),
  );
  return { codeLensProvider: {} };
}
