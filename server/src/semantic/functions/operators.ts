import type { Expr } from '../expr';
import { BOOLEAN, commonType, isNumeric, TEXT, type SqlType } from '../types/type';
import type { SqlFunction } from './sql-function';

function arithmeticType(args: readonly Expr[]): SqlType | undefined {
  const type = commonType(args.map((each) => each.type));
  return type && isNumeric(type) ? { family: type.family } : undefined;
}

const COMPARISONS = ['=', '<>', '<', '<=', '>', '>=', 'like', 'not like', 'ilike', 'not ilike', 'not'];
const CONNECTIVES = ['and', 'or', 'between', 'not between'];
const TESTS = ['null', 'true', 'false', 'distinct from'].flatMap((test) => [`is ${test}`, `is not ${test}`]);

export const OPERATORS: readonly SqlFunction[] = [
  ...COMPARISONS.map((name): SqlFunction => ({ name, returns: BOOLEAN, nulls: 'strict' })),
  ...CONNECTIVES.map((name): SqlFunction => ({ name, returns: BOOLEAN, nulls: 'lenient' })),
  ...TESTS.map((name): SqlFunction => ({ name, returns: BOOLEAN, nulls: 'never' })),
  { name: 'in', returns: BOOLEAN },
  { name: 'not in', returns: BOOLEAN },
  { name: 'exists', returns: BOOLEAN, nulls: 'never' },
  ...['+', '-', '*'].map((name): SqlFunction => ({ name, returns: arithmeticType, nulls: 'strict' })),
  // Some engines give NULL for a division by zero.
  { name: '/' },
  {
    name: '||',
    returns: (args) => (args.some(({ type }) => type?.family === 'text') ? TEXT : undefined),
    nulls: 'lenient',
    concatenation: { of: 'arguments', skipsNullIn: ['oracle'] },
  },
];
