// A fresh clone has no packages, so its surrogate keys are unknown. Each rule that needs one must then be silent.
import { expect, test } from 'vitest';
import { lint } from '../support/lint';

const CONFIG = "{{ config(materialized='incremental', unique_key='id') }}";
const newer = (column) => `{% if is_incremental() %} where ts >= (select max(${column}) from {{ this }}) {% endif %}`;

const MODELS = {
  'duplicate-source-keys': "select KEY as id, date(ts) as day from {{ ref('events') }} group by user_id, date(ts)",
  'partial-aggregate': `select KEY as id, sum(n) as total, max(ts) as last_ts from {{ ref('events') }} ${newer('last_ts')} group by user_id`,
  'window-over-increment': `select id, ts, lag(n) over (partition by visit order by ts) as before from {{ ref('events') }} ${newer('ts')}`,
  'not-in-null':
    "select KEY as id from {{ ref('events') }} {% if is_incremental() %} where KEY not in (select id from {{ this }}) {% endif %}",
};

const findings = (rule, key) =>
  lint(
    {
      'packages.yml': 'packages: [{package: a/keys, version: 1}]',
      'models/events.sql': `select id, user_id, n, cast(ts as timestamp) as ts, ${key} as visit from raw.events`,
      'models/a.sql': CONFIG + MODELS[rule].replaceAll('KEY', key),
    },
    { rule },
  );

test.each(Object.keys(MODELS))('%s needs to know the key', (rule) => {
  expect(findings(rule, 'user_id')).toHaveLength(1);
  expect(findings(rule, '{{ keys.surrogate() }}')).toEqual([]);
});
