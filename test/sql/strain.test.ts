import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { dialects } from '../../server/src/dialects/engines';
import { findAll, walk } from '../../server/src/sql/walk';
import { lint } from '../support/lint';
import { parse } from './outline';
import { SAMPLES } from './samples';

const piecesOf = (text) => text.match(/\w+|\s+|[^]/g);
const texts = Object.values(SAMPLES).flatMap((samples) => samples.map(([text]) => text));
const piece = fc.constantFrom(...new Set(texts.flatMap(piecesOf)), '«unknown: x»', '«', '😀', '/*', '\r\n');
const edit = fc.record({
  at: fc.nat(),
  removed: fc.constantFrom(0, 1, 3, 1000),
  added: fc.array(piece, { maxLength: 3 }),
});

/** A real statement with pieces cut out, and pieces of others put in. */
const damaged = fc.tuple(fc.constantFrom(...texts), fc.array(edit, { maxLength: 4 })).map(([text, edits]) => {
  const pieces = piecesOf(text);
  for (const { at, removed, added } of edits) pieces.splice(at % (pieces.length + 1), removed, ` ${added.join(' ')} `);
  return pieces.join('');
});

const anyText = fc.oneof(
  damaged,
  fc.array(piece).map((pieces) => pieces.join(' ')),
  fc.string({ unit: 'binary' }),
);
const anyDialect = fc.constantFrom(...Object.keys(dialects));

test('any text gives a tree whose spans lie within it', () => {
  const holds = (text, dialect) => {
    const { statements, opaque } = parse(text, dialect);
    const spans = [...opaque];
    for (const statement of statements) walk(statement, (node) => spans.push(node));
    return spans.every(({ start, end }) => 0 <= start && start <= end && end <= text.length);
  };
  fc.assert(fc.property(anyText, anyDialect, holds), { numRuns: 5000 });
});

test('no rule throws on a damaged script', () => {
  const property = fc.property(fc.array(damaged, { maxLength: 5 }), anyDialect, (statements, dialect) => {
    lint({ 'a.sql': statements.join(';\n') }, { settings: { dialect } });
  });
  fc.assert(property, { numRuns: 300 });
});

describe('long chains stay flat, and are read whole', () => {
  const COUNT = 20_000;
  const repeated = (item, separator) => Array(COUNT).fill(item).join(separator);

  test.each([
    ['AND', `select 1 where ${repeated('a', ' and ')}`],
    ['UNION', repeated('select a', ' union all ')],
    ['joins', `select 1 from t ${repeated('join u on a', ' ')}`],
    ['CTEs', `with ${repeated('c as (select a)', ', ')} select 1`],
    ['rows', `insert into t values ${repeated('(a)', ', ')}`],
    ['ELSE IF', repeated('if a print 1', ' else ')],
  ])('%s', (_, text) => {
    const { statements, opaque } = parse(text, 'sqlserver');
    expect(opaque).toEqual([]);
    expect(findAll(statements[0], 'column')).toHaveLength(COUNT);
  });
});

describe('past the nesting limit a piece is opaque, and the next statement is still read', () => {
  const nested = (open, close) => `${open.repeat(10_000)}1${close.repeat(10_000)}`;

  test.each([
    ['brackets', `select ${nested('(', ')')}`],
    ['subqueries', nested('select * from (', ')')],
    ['calls', `select ${nested('f(', ')')}`],
    ['table functions', `select * from ${nested('table(f(', '))')}`],
    ['signs', `select ${nested('not ', '')}`],
    ['CASE', `select ${nested('case when a then ', ' end')}`],
    ['mixed operators', `select ${nested('a + b - ', '')}`],
    ['casts', `select ${nested('', '::int')}`],
    ['CTEs', nested('with c as (', ') select 1')],
    ['branches', nested('if a ', '')],
  ])('%s', (_, text) => {
    const { statements, opaque } = parse(`${text};\nGO\ndrop table t`, 'sqlserver');
    expect(opaque).not.toEqual([]);
    expect(statements.flatMap((statement) => findAll(statement, 'drop'))).toHaveLength(1);
  });
});
