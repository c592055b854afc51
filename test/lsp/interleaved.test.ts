import { setImmediate } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { input, Reads, remembered } from '../../server/src/base/query';
import { InterleavedRehearsal } from '../../server/src/lsp/rehearsal/interleaved';
import { NotRun } from '../../server/src/rehearsal/not-run';

const outlastSlice = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);

it('starts the preparation of a rehearsal again when it gives way within a step', async () => {
  const slowQueries = [1, 2, 3].map(() => remembered(outlastSlice));
  let starts = 0;
  const subject = {
    outline() {
      starts++;
      for (const ask of slowQueries) ask();
      throw new NotRun('unsupported-strategy', 'It got to its end.', 'None.');
    },
  };
  const rehearsal = await new InterleavedRehearsal(undefined, new Reads(), async () => true).run(subject, 'none');
  expect(rehearsal.notRun.reason).toBe('It got to its end.');
  expect(starts).toBeGreaterThan(1);
});

it('does not take for its own what other work reads while it gives way after a run', async () => {
  const unrelated = input(1);
  const reads = new Reads();
  const interleaved = new InterleavedRehearsal({ withDatabase: (work) => work() }, reads, async () => true);
  const subject = {
    outline() {
      throw new NotRun('unsupported-strategy', 'It got to its end.', 'None.');
    },
  };
  await interleaved.withDatabase(async () => outlastSlice());
  const otherWork = setImmediate().then(() => unrelated.get());
  await interleaved.run(subject, 'none');
  await otherWork;
  unrelated.set(2);
  expect(reads.areCurrent()).toBe(true);
});
