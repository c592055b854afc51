import fc from 'fast-check';
import { expect, it } from 'vitest';
import { keepingBulk, shedBulk } from '../../server/src/base/bulk';
import { holdsBulk, input, queryBy, Reads, remembered } from '../../server/src/base/query';

it('stays current until something that it read gives another result', () => {
  const edit = fc.record({ index: fc.nat(3), value: fc.nat(3), isReadByOthers: fc.boolean() });
  fc.assert(
    fc.property(fc.array(edit), (edits) => {
      const inputs = [input(0), input(0), input(0), input(0)];
      const half = remembered(() => Math.floor(inputs[1].get() / 2));
      const total = remembered(() => half() + (inputs[2].get() > 2 ? 10 : 0));
      const reads = new Reads();
      reads.record();
      const seen = [inputs[0].get(), total()].join();
      reads.pause();
      inputs[3].get();
      for (const { index, value, isReadByOthers } of edits) {
        inputs[index].set(value);
        if (isReadByOthers) total();
        const isCurrent = reads.areCurrent();
        expect(isCurrent).toBe([inputs[0].get(), total()].join() === seen);
        if (!isCurrent) break;
      }
    }),
  );
});

it('misses no change after it has forgotten results', () => {
  const count = 8;
  const indexes = fc.array(fc.nat(count - 1), { maxLength: 3 });
  const formula = fc.record({ ofInputs: indexes, ofResults: indexes, mayGo: fc.boolean(), isPinned: fc.boolean() });
  const edit = fc.record({ index: fc.nat(count - 1), value: fc.nat(5) });
  fc.assert(
    fc.property(fc.array(formula, { minLength: count, maxLength: count }), fc.array(edit), (formulas, edits) => {
      const values = formulas.map(() => 1);
      const inputs = values.map(input);
      const evaluate = (index, inputAt, resultAt) => {
        const { ofInputs, ofResults } = formulas[index];
        const terms = [...ofInputs.map(inputAt), ...ofResults.filter((each) => each < index).map(resultAt)];
        return terms.reduce((sum, term) => sum + term, 0) % 3;
      };
      const expectedAt = (index) => evaluate(index, (each) => values[each], expectedAt);
      const key = {};
      const resultOf = queryBy((_, index: number) =>
        evaluate(
          index,
          (each) => inputs[each].get(),
          (each) => resultOf(key, each),
        ),
      );
      const pins = new Reads();
      pins.recorded(() => formulas.forEach(({ isPinned }, index) => isPinned && resultOf(key, index)));
      const reads = new Reads();
      const seen = reads.recorded(() => resultOf(key, count - 1));
      Array.from(reads.forgetting(({ name }) => formulas[name].mayGo));

      expect(reads.areCurrent()).toBe(true);
      for (const { index, value } of edits) {
        inputs[index].set((values[index] = value));
        if (reads.areCurrent()) expect(expectedAt(count - 1)).toBe(seen);
        expect(resultOf(key, index)).toBe(expectedAt(index));
      }
    }),
  );
});

it('forgets what only it or an old question reads, and still ignores a change that a kept result halts', () => {
  const runs = [];
  const number = input(2);
  const key = {};
  const formulas = {
    half: () => Math.floor(number.get() / 2),
    shared: () => resultOf(key, 'half') + 1,
    inner: () => resultOf(key, 'shared') + 1,
    outer: () => resultOf(key, 'inner') + 1,
    question: () => resultOf(key, 'inner'),
  };
  const resultOf = queryBy((_, name: string) => (runs.push(name), formulas[name]()));
  const reads = new Reads();
  reads.recorded(() => resultOf(key, 'outer'));
  resultOf(key, 'question');
  new Reads().recorded(() => resultOf(key, 'shared'));

  Array.from(reads.forgetting(({ name }) => name !== 'half'));
  runs.length = 0;
  expect(resultOf(key, 'outer')).toBe(4);
  expect(runs).toEqual(['outer', 'inner']);
  number.set(3);
  expect(reads.areCurrent()).toBe(true);
  number.set(4);
  expect(reads.areCurrent()).toBe(false);
});

it('drops no tree while work that awaits holds it', async () => {
  const tree = remembered(() => (holdsBulk(10), {}));
  const held = await keepingBulk(async () => {
    const first = tree();
    await Promise.resolve(shedBulk(0));
    expect(tree()).toBe(first);
    return first;
  });
  shedBulk(0);
  expect(tree()).not.toBe(held);
});
