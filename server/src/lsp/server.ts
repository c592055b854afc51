import * as lsp from 'vscode-languageserver/node';
import { Checker } from './checker';
import { followClock } from './clock';
import { Executor } from './executor';
import { IdleProjects } from './idle-projects';
import { ImpactPublisher } from './impact-publisher';
import { noteInput } from './job';
import { Problems } from './problems';
import { Rehearser } from './rehearsal/rehearser';
import { registerCodeActions } from './requests/code-actions';
import { registerCodeLenses } from './requests/code-lenses';
import { registerExecution } from './requests/execution';
import { registerFormatting } from './requests/formatting';
import { registerNavigation } from './requests/navigation';
import { registerRehearsal } from './requests/rehearsal';
import { FILE_OPERATIONS, registerRename } from './requests/rename';
import { registerViews } from './requests/views';
import { registerWriting } from './requests/writing';
import { Session } from './session';
import { loadAndWatch } from './watching';

/** Speaks the Language Server Protocol on standard input and output, until the client leaves. */
export function startServer(): void {
  const connection = lsp.createConnection(process.stdin, process.stdout);
  connection.onInitialize((params) => {
    const session = new Session(connection, params);
    const problems = new Problems(session);
    const impact = new ImpactPublisher(session);
    const executor = new Executor(session);
    const checker = new Checker(session, problems, impact, new IdleProjects(session, executor));
    session.onDidChange((path) => checker.restart(path));
    const rehearser = new Rehearser(session, problems);
    session.onDidChange((path) => rehearser.noteChange(path));
    connection.onInitialized(() => loadAndWatch(session));
    followClock(session);
    process.on('unhandledRejection', (error) => session.log('A message to the editor failed.', error));
    registerViews(session, problems, impact);
    registerRehearsal(session, rehearser);
    registerExecution(session, rehearser, executor);
    return {
      serverInfo: { name: 'Refresh Lens' },
      capabilities: {
        textDocumentSync: { openClose: true, change: lsp.TextDocumentSyncKind.Incremental, save: true },
        workspace: {
          workspaceFolders: { supported: true, changeNotifications: true },
          fileOperations: FILE_OPERATIONS,
        },
        ...registerWriting(session),
        ...registerNavigation(session),
        ...registerCodeLenses(session, rehearser),
        ...registerCodeActions(session, problems, rehearser),
        ...registerRename(session),
        ...registerFormatting(session),
      },
    };
  });
  connection.listen();
  process.stdin.on('data', noteInput);
}
