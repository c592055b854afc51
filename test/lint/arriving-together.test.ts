// Evidence that rows which a rule would fault are never split between two runs, or never read again.
import { describe, expect, test } from 'vitest';
import { findingsIn } from '../support/lint';
import { workspaceOf } from '../support/workspace';

const severitiesOf = (rule: string, files) => findingsIn(workspaceOf(files), rule).map(({ severity }) => severity);

const incremental = (key: string) => `{{ config(materialized='incremental', unique_key=${key}) }}`;

describe('partial-aggregate', () => {
  const JOINED = `select i.sale_id, i.amount, i.loaded, s.shop, s.stamp
    from {{ source('raw', 'items') }} i join {{ source('raw', 'sales') }} s on s.id = i.sale_id`;

  const totals = ({ parent = JOINED, group = 'sale_id', time = 'stamp', tests = '[unique]', more = {} }) =>
    severitiesOf('partial-aggregate', {
      'models/sources.yml': `sources: [{name: raw, tables: [{name: items}, {name: sales, columns: [{name: id, data_tests: ${tests}}]}]}]`,
      'models/lines.sql': parent,
      'models/totals.sql': `${incremental(`'${group}'`)}
        select ${group}, sum(amount) as total, max(${time}) as latest from {{ ref('lines') }}
        {% if is_incremental() %} where ${time} > (select max(latest) from {{ this }}) {% endif %} group by 1`,
      ...more,
    });

  test('is silent where the groups are a tested key of the table that the time comes from', () => {
    expect(totals({})).toEqual([]);
    expect(totals({ parent: JOINED.replace('i.sale_id,', 's.id as sale_id,') })).toEqual([]);
  });

  test.each([
    ['the key has no test', { tests: '[]' }],
    ['the groups are another column', { group: 'shop' }],
    ["the time is the items' own", { time: 'loaded' }],
    ['the parent keeps the time that it once copied', { parent: `{{ config(materialized='incremental') }} ${JOINED}` }],
    [
      'the key is of another read of that table',
      {
        parent: `select a.id as sale_id, b.amount, b.stamp
        from {{ source('raw', 'sales') }} a join {{ source('raw', 'sales') }} b on b.first_sale = a.id`,
      },
    ],
    [
      'another arm of a union has no such key',
      {
        parent: `${JOINED} union all select sale_id, amount, loaded, shop, stamp from {{ source('raw', 'items') }}`,
      },
    ],
  ])('warns where %s', (_, change) => {
    expect(totals(change)).toEqual(['warning']);
  });

  test('is a note where only names suggest that a group has one time', () => {
    const parent = "select block_id, block_timestamp, amount, loaded from {{ source('raw', 'items') }}";
    const byBlock = { parent, group: 'block_id', time: 'loaded' };
    const withEvent = (names) => ({ ...byBlock, more: { 'refresh-lens.yml': `conventions: {event: [${names}]}` } });
    expect(totals(byBlock)).toEqual(['info']);
    expect(totals({ ...byBlock, parent: parent.replace('block_timestamp', 'block_created_at') })).toEqual(['warning']);
    expect(totals(withEvent('block_id'))).toEqual([]);
    expect(totals(withEvent("'!block_id'"))).toEqual(['warning']);
  });
});

describe('nullable-key', () => {
  const RECENT = "{% if is_incremental() %} where at >= now() - interval '3 days' {% endif %}";
  const NEW = "select id, code, at from {{ source('raw', 'claims') }}";
  const OLD = "select id, code, at from {{ ref('legacy') }}";
  const legacy = (filter: string) =>
    `select id, cast(null as text) as code, at from {{ source('raw', 'old') }} ${filter}`;
  const ENDED = legacy("where at <= date '2023-11-12'");

  const claims = (query: string, parent: string) =>
    severitiesOf('nullable-key', {
      'models/sources.yml': 'sources: [{name: raw, tables: [{name: claims}, {name: old}]}]',
      'models/legacy.sql': parent,
      'models/claims.sql': `${incremental("['id', 'code']")} ${query}`,
    });

  describe.each([`${OLD} ${RECENT} union all ${NEW} ${RECENT}`, `select * from (${NEW} union all ${OLD}) u ${RECENT}`])(
    '%s',
    (query) => {
      test('is silent where the rows with the NULL ended long ago', () => {
        expect(claims(query, ENDED)).toEqual([]);
      });

      test.each([
        legacy(''),
        legacy("where at <= date '2099-12-31'"),
        legacy("where at <= date '2024-05-05'"),
        legacy("where at >= date '2023-11-12'"),
        legacy("where paid_at <= date '2023-11-12'"),
        `with old as (${legacy('')}) select * from old where at < date '2023-11-12' union all select * from old`,
      ])('warns with %s', (parent) => {
        expect(claims(query, parent)).toEqual(['warning']);
      });
    },
  );

  test('warns where each run reads the ended rows again', () => {
    expect(claims(`${OLD} union all ${NEW} ${RECENT}`, ENDED)).toEqual(['warning']);
  });
});
