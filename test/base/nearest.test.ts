import { expect, test } from 'vitest';
import { nearest } from '../../server/src/base/nearest';

test.each([
  ['ordrs', 'orders'],
  ['nmae', 'name'],
  ['ts', undefined],
  ['customers', undefined],
])('%s is taken for %s', (written, meant) => {
  expect(nearest(written, ['id', 'name', 'orders'])).toBe(meant);
});
