import { cycleThrough } from '../../../compile/graph';
import { referencesOf } from '../../../compile/references';
import type { Node } from '../../../project/handles';
import { defineRule } from '../../rule';
import { placeOfReference } from '../../reference-report';

const MOST_NAMES = 8;
const ORDERS = { 'models/orders.sql': "select * from {{ ref('customers') }}" };

export const refCycle = defineRule<Node>({
  name: 'ref-cycle',
  severity: 'error',
  summary: 'A model depends on itself, directly or through others.',
  harm: 'dbt cannot order the run, and builds nothing. To read the rows that a model already holds, use `{{ this }}`.',
  bad: { files: { ...ORDERS, 'models/customers.sql': "select * from {{ ref('orders') }}" } },
  good: { files: { ...ORDERS, 'models/customers.sql': 'select 1 as id' } },
  check(node, report) {
    const cycle = cycleThrough(node);
    if (!cycle) return;
    const next = cycle[1] ?? node;
    const reference = referencesOf(node).find(
      ({ resolution }) => resolution.kind === 'found' && resolution.node === next,
    );
    if (!reference) return;
    const names = cycle.slice(0, MOST_NAMES).map(({ name }) => name);
    const path = [...names, ...(cycle.length > MOST_NAMES ? ['…'] : []), node.name].join(' → ');
    const advice = next === node ? 'Use {{ this }} to read its stored rows.' : 'Remove one of these refs.';
    report({
      ...placeOfReference(reference),
      message: `${node.name} depends on itself (${path}), so dbt will build nothing. ${advice}`,
    });
  },
});
