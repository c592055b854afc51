import { digestOf } from '../../../analysis/changes/hashes/change';
import { defineRule } from '../../rule';
import { keyTable, staged } from '../../hashes/vault-example';
import { acceptFix, isAccepted } from '../../edits/accepting';
import { causeSentence, reportOf, tablesOf, type HashEdit } from '../../edits/hash-edit';

const project = (algorithm: string): string => `name: shop\nprofile: shop\nvars:\n  hash: ${algorithm}\n`;

const files = {
  'dbt_project.yml': project('md5'),
  ...staged(
    "select {{ var('hash') }}(id::text) as customer_hk, id, now() as load_ts\nfrom {{ source('crm', 'customers') }}",
  ),
  'models/hub_customer.sql': keyTable('customer_hk', 'id'),
};

export const hashSettingsChanged = defineRule<HashEdit>({
  name: 'hash-settings-changed',
  severity: 'error',
  summary: "The project's hash algorithm, delimiter, NULL placeholder, trimming or casing changes.",
  harm: `A var or a shared macro decides how all hashes are made, and stored hashes are never made again. The next load
gives keys a second identity and unchanged rows a false version, across the vault. Keep the setting, or rebuild the vault
from an archive of its sources. One finding stands for all the tables.`,
  silent: 'A default is spelled out, or no stored hash depends on the setting.',
  bad: { files, edit: { 'dbt_project.yml': project('sha1') } },
  good: { files, edit: { 'dbt_project.yml': project('MD5') } },
  check({ settings }, report) {
    const [first, ...others] = settings;
    if (!first) return;
    const digests = [...new Set(settings.map(({ digest }) => digest))].sort();
    const acceptance = { name: 'hash-settings', digest: digestOf(digests) };
    if (isAccepted(first, acceptance)) return;
    const keys = settings.filter(({ role }) => role !== 'hashdiff');
    const hashdiffs = settings.filter(({ role }) => role === 'hashdiff');
    const effects = [
      keys.length > 0 && `give stored keys a second identity in ${tablesOf(keys)}`,
      hashdiffs.length > 0 && `store false versions in ${tablesOf(hashdiffs)}`,
    ].filter(Boolean);
    const message = `${causeSentence(settings)} The next run will ${effects.join(', and ')}. Undo it, or rebuild the vault.`;
    report({ ...reportOf([first, ...others], message), fixes: [acceptFix([first], [acceptance])] });
  },
});
