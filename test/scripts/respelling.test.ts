// What a script is found to do depends on its meaning, and not on how it is typed or what its columns are called.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { patternsOfScript } from '../../server/src/analysis/patterns/of-script';
import { findingsIn } from '../support/lint';
import { scriptOf } from '../support/workspace';
import { scriptsIn } from './findings';

/** Each word stands alone, so that anything may be put between two. */
const LOADS = [
  ['empty-window', 'truncate table TARGET ; insert into TARGET select * from raw ;'],
  ['drop-before-create', 'drop table TARGET ; create table TARGET as select * from TARGET ;'],
  ['implicit-commit', 'begin ; truncate TARGET ; insert into TARGET select * from raw ; commit ;'],
  [
    'delete-insert-no-transaction',
    'delete from TARGET where COLUMN = current_date ; insert into TARGET select * from raw ;',
  ],
  [
    'delete-insert-mismatch',
    `begin ; delete from TARGET where COLUMN >= current_date - 3 ;
     insert into TARGET with recent as ( select * from raw r where r.COLUMN >= current_date - 7 ) select * from recent ; commit ;`,
  ],
  ['single-row-insert', 'insert into TARGET ( COLUMN ) values ( 1 ) ; '.repeat(3)],
];

const GAPS = [' ', '\n', '\r\n\t', ' /* truncate orders; commit; */ ', ' -- begin; drop table raw\n'];

function resultsOf(sql: string) {
  const workspace = scriptsIn('redshift', sql);
  const findings = findingsIn(workspace).filter(({ severity }) => severity !== 'info');
  return {
    rules: findings.map(({ rule }) => rule),
    patterns: patternsOfScript(scriptOf(workspace, 'a.sql')).map(({ pattern }) => pattern.id),
  };
}

const spelling = fc.record({
  gaps: fc.array(fc.constantFrom(...GAPS), { minLength: 1, maxLength: 7 }),
  isUpperCase: fc.array(fc.boolean(), { minLength: 1, maxLength: 5 }),
  column: fc.constantFrom('sold_on', 'batch_id', 'order_key', 'x'),
  names: fc.constantFrom(['orders', '"orders"'], ['public.orders', '"public".orders', 'public."orders"']),
});

test.each(LOADS)('%s and the pattern stay however the script is spelled', (rule, load) => {
  const plain = resultsOf(load.replaceAll('TARGET', 'orders').replaceAll('COLUMN', 'd'));
  expect(plain.rules).toContain(rule);
  const staysTheSame = fc.property(spelling, ({ gaps, isUpperCase, column, names }) => {
    const words = load.split(/\s+/).map((word, index) => {
      const named = word.replace('TARGET', names[index % names.length]).replace('COLUMN', column);
      const cased = isUpperCase[index % isUpperCase.length] ? named.toUpperCase() : named;
      return cased + gaps[index % gaps.length];
    });
    expect(resultsOf(words.join(''))).toEqual(plain);
  });
  fc.assert(staysTheSame, { numRuns: 25 });
});
