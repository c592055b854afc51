import { wordList } from '../../../base/word-list';
import type { Project } from '../../../project/handles';
import { dependenciesOf } from '../../../project/packages';
import { defineRule } from '../../rule';

const DECLARED = {
  'packages.yml': 'packages:\n  - package: dbt-labs/dbt_utils\n    version: 1.3.0',
  'models/orders.sql': 'select 1 as id',
};

export const missingPackage = defineRule<Project>({
  name: 'missing-package',
  severity: 'info',
  summary: 'The project declares packages that are not installed.',
  harm: `What their macros write is unknown: the preview marks it, and the rules that depend on it say nothing.
Run \`dbt deps\`. There is one finding for the whole project.`,
  bad: { files: DECLARED },
  good: { files: { ...DECLARED, 'dbt_packages/dbt_utils/dbt_project.yml': 'name: dbt_utils' } },
  check(project, report) {
    const missing = dependenciesOf(project).filter(({ installed }) => !installed);
    if (!missing[0]) return;
    const names = wordList(missing.map(({ name }) => name));
    const [are, their] = missing.length === 1 ? ['is', 'its'] : ['are', 'their'];
    report({
      location: missing[0].location,
      message: `${names} ${are} not installed, so what ${their} macros write is unknown. Run dbt deps to see all of the SQL.`,
    });
  },
});
