import * as lsp from 'vscode-languageserver/node';
import { rangeOf } from '../../base/line-index';
import { lensesIn, lensPlaceOf, type Lens } from '../../ide/code-lenses';
import { lensTitleOf } from '../../ide/rehearsal/standing';
import type { Subject } from '../../rehearsal/subject';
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

/** An editor puts the lenses of one line in the order of their columns. */
function atStartOfLine({ range, command }: lsp.CodeLens): lsp.CodeLens {
  return { range: { ...range, start: { ...range.start, character: 0 } }, command };
}

export function registerCodeLenses(session: Session, rehearser: Rehearser): lsp.ServerCapabilities {
  const { connection, workspace, options } = session;

  const patternLenses = (path: string, uri: string): lsp.CodeLens[] =>
    lensesIn(workspace, path).flatMap(({ location, title, views, focus }) => {
      const links = options.hasCommands
        ? views.map((view) => ({ ...COMMANDS[view], arguments: focus ? [uri, focus] : [uri] }))
        : [];
      return [{ title, command: '' }, ...links].map((command) => ({ range: rangeOf(location), command }));
    });

  const rehearsalLens = (subject: Subject, title: string, uri: string): lsp.CodeLens => {
    const link = options.hasCommands ? { command: REHEARSE, arguments: [uri, subject.id] } : { command: '' };
    return { range: rangeOf(lensPlaceOf(subject)), command: { title, ...link } };
  };

  // A narrow editor cuts a line of lenses short, so the verdict comes first.
  const lenses = aboutFile(session, ({ path }, { textDocument: { uri } }) => {
    const subjects = subjectsIn(workspace, path);
    const verdicts = subjects.flatMap((subject) => {
      const title = lensTitleOf(rehearser.standingOf(subject));
      return title === undefined ? [] : rehearsalLens(subject, title, uri);
    });
    const links = options.hasCommands ? subjects.map((subject) => rehearsalLens(subject, 'Rehearse', uri)) : [];
    return [...verdicts.map(atStartOfLine), ...patternLenses(path, uri), ...links];
  });
  connection.onCodeLens(async (params, token) =>
    (await editorSettings(session)).codeLens === false ? [] : lenses(params, token),
  );
  return { codeLensProvider: {} };
}
