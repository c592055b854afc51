import fc from 'fast-check';
import { expect, it } from 'vitest';
import { attempt } from '../../server/src/base/interruption';
import { input, remembered } from '../../server/src/base/query';

/** The clock counts the work that the queries below report. */
let work = 0;

function untilDone(query, budget, between = () => {}) {
  for (let attempts = 1; ; attempts++) {
    const done = attempt(query, budget, () => work);
    if (done) return { value: done.value, attempts };
    between();
  }
}

it('gives way during a long query, and runs no finished query twice', () => {
  work = 0;
  const parts = Array.from({ length: 100 }, (_, index) => remembered(() => (work++, index)));
  const total = remembered(() => parts.reduce((sum, part) => sum + part(), 0));
  expect(untilDone(total, 9)).toEqual({ value: 4950, attempts: 10 });
  expect(work).toBe(100);
});

it('gives the uninterrupted answer, whatever catches the interruption or changes between attempts', () => {
  const reads = fc.array(fc.array(fc.nat(), { minLength: 1, maxLength: 4 }), { minLength: 5, maxLength: 40 });
  const edits = fc.array(fc.tuple(fc.nat(2), fc.nat(5)), { maxLength: 20 });
  let interruptions = 0;
  fc.assert(
    fc.property(reads, edits, (graph, pending) => {
      const inputs = [input(0), input(1), input(2)];
      const build = () => {
        const cells = inputs.map((each) => () => each.get());
        for (const sources of graph) {
          const read = sources.map((index) => cells[index % cells.length]);
          const sum = () => (work++, read.reduce((total, each) => total + orZero(each), 1) % 7);
          cells.push(remembered(sum));
        }
        return () => cells.toReversed().map((cell) => cell());
      };
      const answer = build();
      const edit = () => {
        const [index, value] = pending.pop() ?? [];
        inputs[index]?.set(value);
      };
      do {
        edit();
        const { value, attempts } = untilDone(answer, 0, edit);
        interruptions += attempts - 1;
        expect(value).toEqual(build()());
      } while (pending.length > 0);
    }),
  );
  expect(interruptions).toBeGreaterThan(0);
});

function orZero(read) {
  try {
    return read();
  } catch {
    return 0;
  }
}
