import { isVolatile } from '../../../analysis/hashes/coverage';
import type { CheckedSnapshot } from '../../../analysis/hashes/snapshot';
import { nameList } from '../../../base/word-list';
import { defineRule } from '../../rule';
import { placeOf } from '../../hashes/subjects';

const files = (checked: string) => ({
  'models/customers.sql': "select 1 as id, 'Ada' as name",
  'snapshots/customer_history.sql': `{% snapshot customer_history %}
{{ config(unique_key='id', strategy='check', check_cols=${checked}) }}
select id, name, clock_timestamp() as read_at from {{ ref('customers') }}
{% endsnapshot %}`,
});

export const snapshotVolatile = defineRule<CheckedSnapshot>({
  name: 'snapshot-volatile',
  severity: 'warning',
  summary: 'A snapshot checks a column that holds the clock or a random value.',
  harm: 'The column differs on each run, so each run stores a new version of every row. List the other columns in `check_cols`, or give `updated_at` a time from the source.',
  silent: 'The clock only fills a NULL, decides a branch or gives an age. An incremental parent stores the value once.',
  bad: { files: files("'all'") },
  good: { files: files("['name']") },
  check({ write: { name }, setting, recipe }, report) {
    const volatile = recipe.inputs.filter(isVolatile);
    if (!volatile[0]) return;
    report({
      location: placeOf(volatile[0]).location,
      message: `${name} checks ${nameList(volatile.map((input) => input.name))}, which each run gives a new value, so each run will store a new version of every row. ${setting === 'check_cols' ? 'Leave it out of check_cols' : 'Give updated_at a time from the source'}.`,
    });
  },
});
