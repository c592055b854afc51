import { referencesOf } from '../../../compile/references';
import type { Node } from '../../../project/handles';
import { referableNodesOf } from '../../../project/names';
import { defineRule } from '../../rule';
import { respell } from '../../spelling';
import { outcomeOfMissing, placeOfReference } from '../../reference-report';

export const unknownRef = defineRule<Node>({
  name: 'unknown-ref',
  severity: 'error',
  summary: 'A `ref` names no enabled model, seed or snapshot.',
  harm: 'dbt stops before it runs anything. In a data test it only warns and skips the test, so there this is a warning.',
  silent: 'The name may be in a package that is not installed, in another project, or in a file that cannot be read.',
  bad: {
    files: { 'models/orders.sql': 'select 1 as id', 'models/report.sql': "select * from {{ ref('order') }}" },
  },
  good: {
    files: { 'models/orders.sql': 'select 1 as id', 'models/report.sql': "select * from {{ ref('orders') }}" },
  },
  check(node, report) {
    for (const reference of referencesOf(node)) {
      const { target, resolution } = reference;
      if (target.kind !== 'ref') continue;
      const { severity, message: outcome } = outcomeOfMissing(node);
      const place = { ...placeOfReference(reference), severity };
      const name = `${target.name}${target.version === undefined ? '' : ` (version ${target.version})`}`;
      if (resolution.kind === 'missing') {
        const names = referableNodesOf(node.project).map((each) => each.name);
        const { advice, fixes } = respell(target.name, names, reference.location);
        const where = target.package === undefined ? '' : ` in the package ${target.package}`;
        report({
          ...place,
          fixes,
          message: `No model, seed or snapshot${where} is named ${name}, so ${outcome}.${advice}`,
        });
      } else if (resolution.kind === 'disabled' && node.kind !== 'test') {
        report({ ...place, message: `${name} is disabled, so ${outcome}. Enable it, or disable ${node.name} too.` });
      }
    }
  },
});
