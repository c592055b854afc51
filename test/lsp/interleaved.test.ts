import { expect, it } from 'vitest';
import { Reads, remembered } from '../../server/src/base/query';
import { InterleavedRehearsal } from '../../server/src/lsp/rehearsal/interleaved';
import { NotRun } from '../../server/src/rehearsal/not-run';

it('starts the preparation of a rehearsal again when it gives way within a step', async () => {
  const outlastSlice = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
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
