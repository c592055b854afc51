import type { Project } from '../../../project/handles';
import { profileOf } from '../../../project/profile';
import { projectFileOf } from '../../../project/project-file';
import { field } from '../../../project/yaml/tree';
import { defineRule } from '../../rule';

const PROFILES = 'shop:\n  target: dev\n  outputs:\n    dev: {type: postgres, dbname: dw, schema: main}';

export const missingProfile = defineRule<Project>({
  name: 'missing-profile',
  severity: 'info',
  summary: 'The profile that the project names cannot be found or read.',
  harm: `The profile gives the adapter, database and schema. Without it, relation names are shown as unknown, and rules that
depend on the adapter say nothing unless the project's own files show which it is. It needs no credentials.`,
  silent: 'The project names no profile, as a package does.',
  bad: { files: { 'dbt_project.yml': 'name: shop\nprofile: warehouse', 'profiles.yml': PROFILES } },
  good: { files: { 'dbt_project.yml': 'name: shop\nprofile: shop', 'profiles.yml': PROFILES } },
  check(project, report) {
    const location = field(projectFileOf(project), 'profile');
    const { origin, type } = profileOf(project);
    if (!location || origin.kind === 'profile') return;
    const known =
      origin.kind === 'inferred'
        ? `The adapter is taken to be ${type ?? ''} (${origin.evidence}), and the database and schema are unknown.`
        : 'The adapter, database and schema are unknown.';
    report({ location, message: `${origin.reason} ${known}` });
  },
});
