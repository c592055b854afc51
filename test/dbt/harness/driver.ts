import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { PYTHON } from './python';

/** Python starts at the first request, under the `wrapper` command if there is one. Requests are answered in order. */
export function driverUnder(wrapper: string[], variables: Record<string, string> = {}) {
  function start() {
    const [program, ...args] = [...wrapper, PYTHON, join(import.meta.dirname, 'driver.py')];
    // It ends by itself when this process does, since its input closes.
    const { stdin, stdout } = spawn(program, args, {
      env: { ...process.env, DO_NOT_TRACK: '1', TZ: 'UTC', PYTHONWARNINGS: 'ignore', ...variables },
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    return { stdin, replies: createInterface({ input: stdout })[Symbol.asyncIterator]() };
  }

  let driver: ReturnType<typeof start> | undefined;
  return async (request: object) => {
    driver ??= start();
    driver.stdin.write(`${JSON.stringify(request)}\n`);
    const { value, done } = await driver.replies.next();
    if (done) throw new Error('The dbt driver has stopped.');
    const reply = JSON.parse(value);
    if (reply.failure) throw new Error(reply.failure);
    return reply;
  };
}

export const ask = driverUnder([]);
