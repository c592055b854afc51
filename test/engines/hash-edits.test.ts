// Random edits to a hand-written hash, with both versions worked out by Postgres.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { afterEdit } from '../vault/vaults';
import { postgres } from './postgres';

const COLUMNS = { name: 'text', city: 'text', score: 'integer', born: 'date', active: 'boolean' };

const ROWS = `(1, 'Ada', 'Turin', 7, '1990-01-02', true), (2, ' bo ', null, null, null, null), (3, '', '  ', 0, '2000-02-29', false),
  (4, null, 'x|y', -12, '1985-03-04', true), (5, '^^', '', 1234567, null, false), (6, null, null, 1, '2020-12-31', null)`;

const ON_TEXT = [
  '%',
  'upper(%)',
  'lower(%)',
  'trim(%)',
  'ltrim(%)',
  'rtrim(%)',
  "nullif(%, '')",
  "coalesce(%, '')",
  "coalesce(%, '^^')",
  "coalesce(%, ' n ')",
  "case when % is null then '^^' else % end",
  '%::text',
  'cast(% as varchar(2))',
  "% || ''",
];

const CASTS = {
  text: ['%'],
  integer: ['%', '%::bigint', '%::numeric(12, 2)', 'coalesce(%, 0)'],
  date: ['%', '%::date', '%::timestamp'],
  boolean: ['%', '%::boolean', '%::int'],
};

const apply = (steps, value) => steps.reduce((inner, step) => step.replaceAll('%', () => `(${inner})`), value);
const steps = fc.array(fc.constantFrom(...ON_TEXT), { maxLength: 2 });

const input = fc
  .constantFrom(...Object.entries(COLUMNS))
  .chain(([column, type]) =>
    fc.record({ column: fc.constant(column), cast: fc.constantFrom(...CASTS[type]), upstream: steps, inStage: steps }),
  );

const PARTS = {
  inputs: fc.array(input, { minLength: 1, maxLength: 3 }),
  joiner: fc.constantFrom('concat_ws', 'concat', '||'),
  delimiter: fc.constantFrom('|', '', 'x', ' '),
  inside: steps,
  outside: fc.constantFrom('%', 'upper(%)', 'lower(%)', '%::char(32)', '%::varchar(8)'),
};

const recipe = fc.record(PARTS);

/** Most edits are small, since those are the ones that are hard to tell from none. */
const editOf = (before) =>
  fc.oneof(
    ...Object.entries(PARTS).map(([part, values]) =>
      (values as fc.Arbitrary<unknown>).map((value) => ({ ...before, [part]: value })),
    ),
    ...['upstream', 'inStage'].flatMap((place) => [
      steps.map((more) => ({
        ...before,
        inputs: before.inputs.with(0, { ...before.inputs[0], [place]: [...before.inputs[0][place], ...more] }),
      })),
    ]),
    fc.constant({ ...before, inputs: before.inputs.toReversed() }),
    fc.constant({
      ...before,
      inputs: before.inputs.map((each) => ({ ...each, upstream: [], inStage: [...each.upstream, ...each.inStage] })),
    }),
  );

function queriesOf({ inputs, joiner, delimiter, inside, outside }) {
  const columns = inputs.map(
    ({ column, cast, upstream }, index) => `${apply([cast, '%::text', ...upstream], column)} as c${index}`,
  );
  const values = inputs.map(({ inStage }, index) => apply(inStage, `c${index}`));
  const text = {
    concat_ws: `concat_ws('${delimiter}', ${values.join(', ')})`,
    concat: `concat(${values.join(`, '${delimiter}', `)})`,
    '||': values.join(` || '${delimiter}' || `),
  }[joiner];
  return {
    upstream: `select id, ${columns.join(', ')}`,
    stage: `select id, ${apply([...inside, 'md5(%)', outside], text)} as hashdiff`,
  };
}

const VERSIONS = `{{ config(materialized='incremental') }} select * from {{ ref('stage') }}
      {% if is_incremental() %}where (id, hashdiff) not in (select id, hashdiff from {{ this }}){% endif %}`;

function filesOf(each) {
  const { upstream, stage } = queriesOf(each);
  const declared = Object.entries(COLUMNS).map(([name, type]) => `{name: ${name}, data_type: ${type}}`);
  return {
    'models/sources.yml': `sources: [{name: crm, tables: [{name: people, columns: [${declared.join(', ')}]}]}]`,
    'models/upstream.sql': `${upstream} from {{ source('crm', 'people') }}`,
    'models/stage.sql': `${stage} from {{ ref('upstream') }}`,
    'models/versions.sql': VERSIONS,
  };
}

test('whenever an edit changes a hash in the database, there is a warning', { timeout: 300_000 }, async () => {
  const database = await postgres.fresh();
  const definitions = Object.entries(COLUMNS).map((column) => column.join(' '));
  await database.run(`create table people (id int, ${definitions.join(', ')}); insert into people values ${ROWS}`);
  const hashesOf = async (each) => {
    const { upstream, stage } = queriesOf(each);
    return JSON.stringify(await database.rows(`${stage} from (${upstream} from people) upstream order by id`));
  };

  const seen = { changed: 0, unchanged: 0, needless: 0 };
  const edits = recipe.chain((before) => fc.tuple(fc.constant(before), editOf(before)));
  await fc.assert(
    fc.asyncProperty(edits, async ([before, after]) => {
      const isWarned = afterEdit(filesOf(before), filesOf(after)).length > 0;
      const isChanged = (await hashesOf(before)) !== (await hashesOf(after));
      seen[isChanged ? 'changed' : 'unchanged']++;
      if (isWarned && !isChanged) seen.needless++;
      expect(isWarned || !isChanged, JSON.stringify([queriesOf(before), queriesOf(after)], null, 2)).toBe(true);
    }),
    { numRuns: Number(process.env.RUNS ?? 200) },
  );
  // Warning of every edit would pass too.
  expect(seen.needless).toBeLessThan(seen.unchanged / 3);
  expect(seen.changed).toBeGreaterThan(seen.unchanged / 3);
});

const PICKS = [
  ...['', 'nulls last', 'nulls first', 'desc', 'desc nulls first', 'desc nulls last'].map(
    (order) => `first_value(email) over (partition by id order by seen ${order})`,
  ),
  ...[
    '',
    'range between unbounded preceding and current row',
    'rows between unbounded preceding and unbounded following',
    'rows between current row and 1 following',
    'rows between current row and 2 following',
  ].map((frame) => `last_value(email) over (partition by id order by seen ${frame})`),
  ...[1, 2].map((offset) => `lag(email, ${offset}) over (partition by id order by seen)`),
  "string_agg(email, ',') over (partition by id order by seen)",
  "string_agg(email, ',') filter (where seen > 1) over (partition by id order by seen)",
  ...['', 'offset 1'].map(
    (offset) => `(select i.email from visits i where i.id = v.id order by i.seen limit 1 ${offset})`,
  ),
  '(select x.email from visits x where v.id = x.id order by x.seen asc nulls last limit 1)',
  '(select i.email from visits i where i.id = v.id and i.seen > 2 order by i.seen limit 1)',
  "extract(epoch from seen * interval '0.4 s')::text",
  "extract(epoch from seen * interval '0.4 s')::bigint::text",
];

test('within one way of picking a value, a warning comes exactly when the hashes change', async () => {
  const database = await postgres.fresh();
  await database.run(`create table visits (id int, email text, seen int);
    insert into visits values (1, 'a', 1), (1, 'b', 2), (1, 'c', 3), (1, 'd', null), (2, 'e', 5), (2, 'f', 6)`);
  const stage = (pick) => `select id, seen, md5(coalesce(picked, '^')) as hashdiff
    from (select id, seen, ${pick} as picked from visits v) latest`;
  const hashes = new Map();
  for (const pick of PICKS) hashes.set(pick, JSON.stringify(await database.rows(`${stage(pick)} order by id, seen`)));

  for (const before of PICKS) {
    for (const after of PICKS.filter((pick) => pick.slice(0, 3) === before.slice(0, 3))) {
      const files = { 'models/stage.sql': stage(before), 'models/versions.sql': VERSIONS };
      const isWarned = afterEdit(files, { 'models/stage.sql': stage(after) }).length > 0;
      expect(isWarned, `${before} to ${after}`).toBe(hashes.get(before) !== hashes.get(after));
    }
  }
});
