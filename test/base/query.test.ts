import { expect, test } from 'vitest';
import { FileSet } from '../../server/src/base/file-set';
import { input, query, queryBy, remembered, sameItems } from '../../server/src/base/query';

test('an edit reruns only the queries that read that file', () => {
  const files = new FileSet();
  files.set({ path: '/a.sql', text: 'a' });
  files.set({ path: '/b.sql', text: 'b' });
  const runs = [];
  const lengthOf = queryBy((set, path) => (runs.push(path), set.get(path).text.length));
  const total = query((set) => set.paths().reduce((sum, path) => sum + lengthOf(set, path), 0));
  expect(total(files)).toBe(2);
  files.set({ path: '/b.sql', text: 'bbb' });
  expect(total(files)).toBe(4);
  expect(runs).toEqual(['/a.sql', '/b.sql', '/b.sql']);
  files.delete('/a.sql');
  expect(total(files)).toBe(3);
});

test('a query that missed a file sees it arrive', () => {
  const files = new FileSet();
  const text = remembered(() => files.get('/late.sql')?.text);
  expect(text()).toBeUndefined();
  files.set({ path: '/late.sql', text: 'here' });
  expect(text()).toBe('here');
});

test('an equal result stops a change from spreading', () => {
  const text = input('a b');
  const words = remembered(() => text.get().split(/ +/), sameItems);
  let runs = 0;
  const count = remembered(() => (runs++, words().length));
  count();
  text.set('a    b');
  expect([count(), runs]).toEqual([2, 1]);
});

test('a query that throws never answers with its earlier result, and recovers', () => {
  const text = input('1');
  const parsed = remembered(() => JSON.parse(text.get()));
  expect(parsed()).toBe(1);
  text.set('{');
  expect(parsed).toThrow(SyntaxError);
  expect(parsed).toThrow(SyntaxError);
  text.set('2');
  expect(parsed()).toBe(2);
});

test('a query that reads itself throws', () => {
  const loop = remembered(() => loop());
  expect(loop).toThrow('depends on itself');
});
