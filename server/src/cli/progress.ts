const CLEAR_LINE = '\r\x1b[K';

/** In a log, where a line cannot be rewritten. */
const SECONDS_BETWEEN_LINES = 10;

/** Counts finished work on the standard error. */
export class Progress {
  private done = 0;
  private shownAt = Date.now();

  constructor(
    private readonly total: number,
    private readonly verb: string,
  ) {}

  step(): void {
    const text = `${this.verb} ${++this.done} of ${this.total}`;
    if (process.stderr.isTTY) process.stderr.write(`${CLEAR_LINE}${this.done < this.total ? text : ''}`);
    else if (Date.now() - this.shownAt >= SECONDS_BETWEEN_LINES * 1000) {
      process.stderr.write(`${text}\n`);
      this.shownAt = Date.now();
    }
  }
}
