import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { PYTHON } from './python';

// It ends by itself when this process does, since its input closes.
const driver = spawn(PYTHON, [join(import.meta.dirname, 'driver.py')], {
  env: { ...process.env, DO_NOT_TRACK: '1', TZ: 'UTC', PYTHONWARNINGS: 'ignore' },
  stdio: ['pipe', 'pipe', 'inherit'],
});
const replies = createInterface({ input: driver.stdout })[Symbol.asyncIterator]();

/** Requests are answered in order. */
export async function ask(request: object) {
  driver.stdin.write(`${JSON.stringify(request)}\n`);
  const { value, done } = await replies.next();
  if (done) throw new Error('The dbt driver has stopped.');
  const reply = JSON.parse(value);
  if (reply.failure) throw new Error(reply.failure);
  return reply;
}
