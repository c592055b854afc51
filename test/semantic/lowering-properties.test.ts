import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lineageIn } from '../../server/src/analysis/lineage/links';
import { inViewAt } from '../../server/src/semantic/in-view';
import { relationsUnder, statementsWithin } from '../../server/src/semantic/walk';
import { loweredText } from './lowered-text';

/** Spaces part all tokens, and no string holds one. */
const SAMPLES = [
  [
    'postgres',
    'with c ( k , v ) as ( select id , sum ( n ) from t group by 1 ) select * from c full join u using ( k )',
  ],
  ['postgres', 'with recursive r as ( select id as n from t union all select n + y from r , u ) select n from r'],
  [
    'postgres',
    'select sum ( x ) over w as run , ( select max ( y ) from u where u . id = t . id ) as top from t window w as ( order by id )',
  ],
  [
    'postgres',
    "select l . v , e , d - interval '1' day as back from t , lateral ( select t . x :: int as v ) l , unnest ( t . arr ) as e",
  ],
  ['postgres', 'insert into d ( k , v ) select id , n from s on conflict ( k ) do update set v = excluded . k'],
  [
    'postgres',
    'create table d ( k int , v numeric ( 9 , 2 ) ) ; insert into d select id , 1.5 * n from s except values ( 1 , 2 )',
  ],
  ['postgres', 'update d set ( k , v ) = ( s . id , case when s . n > 0 then s . n end ) from s where s . id = d . k'],
  [
    'duckdb',
    'select * exclude ( a ) replace ( b + 1 as b ) from ( select a , b from t ) q union all by name select c as b from u',
  ],
  ['duckdb', "select * from ( select id , x , k from t ) q pivot ( sum ( x ) for k in ( 'p' as p ) ) order by all"],
  [
    'snowflake',
    'select t . x + 1 as n , f . value : sku as sku from t , lateral flatten ( input => t . arr ) f qualify rank ( ) over ( order by n ) = 1',
  ],
  [
    'snowflake',
    'merge into d using s on d . k = s . id when matched then update set v = s . n when not matched then insert ( k ) values ( id )',
  ],
  ['bigquery', 'select a . x . city , date_trunc ( a . d , month ) as m , e . sku from t a , a . arr e group by all'],
  [
    'trino',
    'select transform ( arr , x -> x + id ) as n , p from t cross join unnest ( arr ) with ordinality as u ( p , q )',
  ],
].map(([dialect, sql]) => ({ dialect, tokens: sql.split(' ') }));

const sample = fc.constantFrom(...SAMPLES);

/** Of each column that the SQL selects or writes. */
function lineageOfAll(sql: string, dialect: string) {
  const { statements, query } = loweredText(sql, dialect);
  const written = statementsWithin(statements).flatMap((statement) => statement.written?.list ?? []);
  return [...(query?.columns.list ?? []), ...written].map((column) => {
    const { links, gaps } = lineageIn(column);
    const origins = links.map(({ table, key, how, certain }) => `${how} ${table.name}.${key} ${certain}`);
    return { key: column.key, type: column.type?.name?.toLowerCase().replace(/\s/g, ''), origins, gaps: gaps.length };
  });
}

test('layout, comments and letter case change no lineage and no type', () => {
  const gap = fc.constantFrom(' ', '\n', '\r\n\t', ' /* from x */ ', " -- it's ( y\n");
  const restyled = sample.chain(({ dialect, tokens }) => {
    const style = fc.array(fc.tuple(gap, fc.boolean()), { minLength: tokens.length, maxLength: tokens.length });
    return style.map((styles) => {
      const styled = styles.map(([after, isUpper], index) => {
        const token = tokens[index];
        return (isUpper && !token.startsWith("'") ? token.toUpperCase() : token) + after;
      });
      return { dialect, plain: tokens.join(' '), styled: styled.join('') };
    });
  });
  fc.assert(
    fc.property(restyled, ({ dialect, plain, styled }) => {
      const expected = lineageOfAll(plain, dialect);
      expect(expected.flatMap(({ origins }) => origins)).not.toEqual([]);
      expect(lineageOfAll(styled, dialect)).toEqual(expected);
    }),
    { numRuns: 300 },
  );
});

/** Lowers it and follows all that it gives. Gives the spans that do not lie in the SQL. */
function straySpans(sql: string, dialect: string) {
  const lowered = loweredText(sql, dialect);
  lineageOfAll(sql, dialect);
  inViewAt(lowered.sql, sql.length);
  const spans = [...lowered.references, ...relationsUnder(lowered.projects)];
  return spans
    .filter(({ start, end }) => !(0 <= start && start <= end && end <= lowered.sql.sql.length))
    .map(({ kind }) => kind);
}

test('SQL that is cut off after any token is lowered', () => {
  for (const { dialect, tokens } of SAMPLES) {
    const cuts = tokens.map((_, index) => tokens.slice(0, index + 1).join(' '));
    for (const sql of cuts) expect(straySpans(sql, dialect), sql).toEqual([]);
  }
});

test('SQL with tokens dropped, swapped or put in is lowered in any dialect', () => {
  const token = fc.constantFrom(...new Set(SAMPLES.flatMap(({ tokens }) => tokens)), '{{ unknown() }}', "'", '"');
  const edit = fc.tuple(fc.nat(), fc.nat(3), fc.array(token, { maxLength: 2 }));
  const dialect = fc.constantFrom('postgres', 'duckdb', 'snowflake', 'bigquery', 'clickhouse', 'sqlserver', 'spark');
  fc.assert(
    fc.property(sample, fc.array(edit, { minLength: 1, maxLength: 4 }), dialect, ({ tokens }, edits, engine) => {
      const mutated = [...tokens];
      for (const [place, dropped, added] of edits) mutated.splice(place % (mutated.length + 1), dropped, ...added);
      expect(straySpans(mutated.join(' '), engine), mutated.join(' ')).toEqual([]);
    }),
    { numRuns: 1500 },
  );
});
