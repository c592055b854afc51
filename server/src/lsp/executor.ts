// Runs unit tests and models for the editor. Such work waits for DuckDB, and starts again if the workspace has changed meanwhile.
import * as lsp from 'vscode-languageserver/node';
import { keepingBulk } from '../base/bulk';
import type { Facilities } from '../execution/facilities';
import { DiskDataFiles } from '../host/data-files';
import { DuckDbEngine } from '../host/duckdb/engine';
import { NotRun } from '../rehearsal/not-run';
import type { Session } from './session';

/** One query that never ends holds up all the work behind it. */
const MOST_SECONDS = 10;
/** DuckDB's process ends after this long without work. It is long, since the next edit is to show its rows at once. */
const IDLE_MS = 5 * 60_000;

const UNTRUSTED = new NotRun('no-engine', 'No SQL is run in Restricted Mode.', 'Trust this workspace.');

class Outdated extends Error {}

export class Executor {
  private readonly engine = new DuckDbEngine({ processes: 1, seconds: MOST_SECONDS });
  private changes = 0;
  private running = 0;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(private readonly session: Session) {
    session.onDidChange(() => this.changes++);
  }

  /** Its work holds nodes while it waits, and no record of its reads keeps them from being forgotten. */
  get isRunning(): boolean {
    return this.running > 0;
  }

  /** `work` may be called several times, and must look up anew whatever it needs of the workspace. */
  async run<Result>(token: lsp.CancellationToken, work: (facilities: Facilities) => Promise<Result>): Promise<Result> {
    await this.session.loaded;
    clearTimeout(this.idleTimer);
    this.running++;
    try {
      for (;;) {
        await this.session.untilRead();
        if (token.isCancellationRequested)
          throw new lsp.ResponseError(lsp.LSPErrorCodes.RequestCancelled, 'It was cancelled.');
        try {
          return await keepingBulk(() => work(this.facilitiesUntilChange(token)));
        } catch (error) {
          if (!(error instanceof Outdated)) throw error;
        }
      }
    } finally {
      if (--this.running === 0) this.idleTimer = setTimeout(() => this.engine.close(), IDLE_MS).unref();
    }
  }

  private facilitiesUntilChange(token: lsp.CancellationToken): Facilities {
    const { session, changes } = this;
    const check = (): void => {
      if (this.changes !== changes || session.isReading || token.isCancellationRequested) throw new Outdated();
    };
    const files = new DiskDataFiles(session.workspace);
    return {
      now: new Date(),
      files: { wholeFile: (path) => files.wholeFile(path), sample: (path) => files.sample(path).finally(check) },
      engine: {
        withDatabase: async (work) => {
          if (session.options.trusted === false) throw UNTRUSTED;
          return this.engine.withDatabase((database) => {
            check();
            return work({ run: (commands) => database.run(commands).finally(check) });
          });
        },
      },
    };
  }
}
