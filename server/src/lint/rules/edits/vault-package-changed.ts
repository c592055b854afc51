import { VAULT_PACKAGES } from '../../../analysis/hashes/packages/install';
import { startOfEdit } from '../../../analysis/changes/hunks';
import { editAt } from '../../../analysis/changes/edit';
import { DEPENDENCY_FILES, dependenciesOf } from '../../../project/packages';
import { folderOf } from '../../../project/paths';
import { projectsOf } from '../../../project/projects';
import type { Workspace } from '../../../project/workspace';
import { defineRule } from '../../rule';
import type { HashEdit } from '../../edits/hash-edit';

const packages = (version: string): string =>
  `packages:\n  - { package: Datavault-UK/automate_dv, version: ${version} }\n`;

const files = { 'packages.yml': packages('0.10.2'), 'models/customers.sql': 'select 1 as id' };

const vaultPackagesIn = (workspace: Workspace, folder: string) =>
  projectsOf(workspace)
    .filter(({ root }) => root === folder)
    .flatMap(dependenciesOf)
    .filter(({ name }) => VAULT_PACKAGES.has(name));

export const vaultPackageChanged = defineRule<HashEdit>({
  name: 'vault-package-changed',
  severity: 'info',
  summary: 'The version of a Data Vault package changes.',
  harm: `A release may hash in a new way, and only one version of a package is at hand to read. Look for changes to hashing
in its release notes, and load a copy of the vault once before you upgrade production.`,
  bad: { files, edit: { 'packages.yml': packages('0.11.5') } },
  good: { files, edit: { 'packages.yml': `# Pinned: a release may hash differently.\n${packages('0.10.2')}` } },
  check({ edit }, report) {
    const folder = folderOf(edit.path);
    // The list and its lock file usually change together.
    const reporter = DEPENDENCY_FILES.map((name) => `${folder}/${name}`).find((path) => editAt(edit.workspace, path));
    if (reporter !== edit.path) return;
    const formers = vaultPackagesIn(edit.baseline, folderOf(edit.formerPath));
    for (const { name, version, location } of vaultPackagesIn(edit.workspace, folder)) {
      const former = formers.find((each) => VAULT_PACKAGES.get(each.name) === VAULT_PACKAGES.get(name));
      if (!former || former.version === version) continue;
      report({
        location: location.file.path === edit.path ? location : startOfEdit(edit),
        message: `${name} goes from ${former.version ?? 'any version'} to ${version ?? 'any version'}. If that release hashes in a new way, the next run will store every key and version again. Check its release notes.`,
      });
    }
  },
});
