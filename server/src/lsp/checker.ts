import { setImmediate, setTimeout } from 'node:timers/promises';
import * as lsp from 'vscode-languageserver/node';
import { rememberChildren } from '../ide/graph-state';
import { checkFile } from '../lint/findings';
import { projectsOf } from '../project/projects';
import type { Problems } from './problems';
import { Progress } from './progress';
import { CHANGED, type ChangedParams } from './protocol';
import type { Session } from './session';
import { eachInSlices, inSlices, throwIfStopped, type Stop } from './slices';

/** The rest of the workspace waits for a pause in the typing. */
const PAUSE_MS = 200;
const FILES_PER_BATCH = 500;

/** After each change, checks the edited file, then the open ones, then all. A further change starts it over. */
export class Checker {
  private pass = new lsp.CancellationTokenSource();
  /** The latest last. */
  private readonly edited = new Set<string>();

  constructor(
    private readonly session: Session,
    private readonly problems: Problems,
  ) {}

  restart(editedPath: string | undefined): void {
    if (editedPath !== undefined) {
      this.edited.delete(editedPath);
      this.edited.add(editedPath);
    }
    this.pass.cancel();
    const { token } = (this.pass = new lsp.CancellationTokenSource());
    this.run(token).catch((error: unknown) => {
      if (!token.isCancellationRequested) this.session.log('Checking the workspace failed.', error);
    });
  }

  private async run(stop: Stop): Promise<void> {
    const { session } = this;
    await session.loaded;
    // Further edits that have already arrived would make this pass pointless.
    await setImmediate();
    throwIfStopped(stop);
    this.announce({ settled: false });
    await this.checkAndPublish([...this.edited].reverse(), stop);
    this.edited.clear();

    await setTimeout(PAUSE_MS);
    await this.checkAndPublish([...session.openDocuments.keys()], stop);
    if (session.isReading) return;
    await this.checkWorkspace(stop);
    throwIfStopped(stop);
    this.announce({ settled: true });
  }

  private async checkAndPublish(paths: readonly string[], stop: Stop): Promise<void> {
    for (const path of paths) {
      await this.check(this.problems.originsOf(path), stop);
      await this.publish([path], stop);
    }
  }

  private async checkWorkspace(stop: Stop): Promise<void> {
    const { workspace } = this.session;
    const progress = new Progress(this.session, 'Checking');
    try {
      await eachInSlices(await inSlices(() => projectsOf(workspace), stop), rememberChildren, stop);
      // A file that is gone is checked once more, which clears its findings.
      const paths = [...new Set([...this.problems.checkedPaths, ...workspace.files.paths()])];
      for (let done = 0; done < paths.length; done += FILES_PER_BATCH) {
        progress.report(done, paths.length);
        await this.check(paths.slice(done, done + FILES_PER_BATCH), stop);
        await this.publish(this.problems.outdatedPaths, stop);
      }
    } finally {
      progress.end();
    }
  }

  private check(paths: readonly string[], stop: Stop): Promise<void> {
    return eachInSlices(paths, (path) => this.problems.record(path, checkFile(this.session.workspace, path)), stop);
  }

  private publish(paths: readonly string[], stop: Stop): Promise<void> {
    return eachInSlices(paths, (path) => this.problems.publish(path), stop);
  }

  private announce(params: ChangedParams): void {
    const { connection, client } = this.session;
    void connection.sendNotification(CHANGED, params);
    if (params.settled && client.workspace?.codeLens?.refreshSupport) {
      void connection.sendRequest(lsp.CodeLensRefreshRequest.type);
    }
  }
}
