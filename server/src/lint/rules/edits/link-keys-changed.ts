import { defineRule } from '../../rule';
import { keyTable, STAGE, staged } from '../../hashes/vault-example';
import { causeSentence, reportOf, tablesOf, type HashEdit } from '../../edits/hash-edit';

const stage = (first: string, second: string): string => `select
  md5(concat_ws('||', coalesce(${first}, '^^'), coalesce(${second}, '^^'))) as residence_hk,
  md5(name) as customer_hk, md5(city) as city_hk, now() as load_ts
from {{ source('crm', 'customers') }}`;

const files = {
  ...staged(stage('name', 'city')),
  'models/link_residence.sql': keyTable('residence_hk', 'customer_hk, city_hk'),
};

export const linkKeysChanged = defineRule<HashEdit>({
  name: 'link-keys-changed',
  severity: 'error',
  summary: 'A link gains, loses or reorders keys.',
  harm: `A link's key is a hash of its hubs' keys, in order. With other keys, the next load stores every relationship a
second time, and the old rows keep the old grain. Make a new link.`,
  silent: "Only the order of the link's columns changes, and its key is made as before.",
  bad: { files, edit: { [STAGE]: stage('city', 'name') } },
  good: { files, edit: { 'models/link_residence.sql': keyTable('residence_hk', 'city_hk, customer_hk') } },
  check({ linkKeys }, report) {
    for (const changes of linkKeys) {
      const tables = tablesOf(changes);
      const message = changes.some(({ hash }) => hash)
        ? `${causeSentence(changes)} The next run will store every relationship in ${tables} a second time.`
        : `${causeSentence(changes, `the keys of ${tables}`)} The stored rows will keep the old ones.`;
      report(reportOf(changes, `${message} Undo it, or make a new link.`));
    }
  },
});
