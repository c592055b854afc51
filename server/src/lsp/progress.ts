import type { WorkDoneProgressServerReporter } from 'vscode-languageserver/node';
import type { Session } from './session';

const SHOW_AFTER_MS = 700;

/** Shows in the editor only once the work has proved long, so that nothing flickers as the user types. */
export class Progress {
  private reporter: WorkDoneProgressServerReporter | undefined;
  private ended = false;
  private readonly timer;

  constructor({ connection }: Session, title: string, cancel?: () => void) {
    this.timer = setTimeout(() => {
      void connection.window.createWorkDoneProgress().then((reporter) => {
        this.reporter = reporter;
        reporter.begin(`Refresh Lens: ${title}`, undefined, undefined, cancel !== undefined);
        if (cancel) reporter.token.onCancellationRequested(cancel);
        if (this.ended) reporter.done();
      });
    }, SHOW_AFTER_MS);
  }

  report(done: number, total: number): void {
    this.reporter?.report(`${done} of ${total} files`);
  }

  end(): void {
    this.ended = true;
    clearTimeout(this.timer);
    this.reporter?.done();
  }
}
