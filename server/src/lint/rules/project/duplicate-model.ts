import type { Location } from '../../../base/source-file';
import { isSurelyEnabled } from '../../../compile/config';
import type { Node } from '../../../project/handles';
import { nodesNamed } from '../../../project/names';
import { definitionOf } from '../../../project/nodes';
import { relativePath } from '../../../project/paths';
import { defineRule } from '../../rule';

function startOf(node: Node): Location {
  const definition = definitionOf(node);
  return { ...definition, end: definition.start };
}

export const duplicateModel = defineRule<Node>({
  name: 'duplicate-model',
  severity: 'error',
  summary: 'Two enabled models, seeds or snapshots of one package have the same name.',
  harm: `A model is named by its file alone, whatever its folder. dbt stops before it runs anything. Rename one, and set its
\`alias\` if the table must keep its name.`,
  bad: { files: { 'models/eu/orders.sql': 'select 1 as id', 'models/us/orders.sql': 'select 2 as id' } },
  good: { files: { 'models/eu/eu_orders.sql': 'select 1 as id', 'models/us/us_orders.sql': 'select 2 as id' } },
  check(node, report) {
    if (node.kind !== 'model' && node.kind !== 'seed' && node.kind !== 'snapshot') return;
    const twin = nodesNamed(node.project, node.name).find(
      (other) =>
        other !== node && other.package === node.package && other.version === node.version && isSurelyEnabled(other),
    );
    if (!twin || !isSurelyEnabled(node)) return;
    report({
      location: startOf(node),
      message: `${relativePath(node.package.root, twin.path)} is also named ${node.name}, so dbt will refuse the project. Rename one of them.`,
      links: [{ location: startOf(twin), message: `The other ${node.name}.` }],
    });
  },
});
