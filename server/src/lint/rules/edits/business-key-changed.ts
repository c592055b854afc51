import { defineRule } from '../../rule';
import { ATTRIBUTES, keyTable, STAGE, stage, staged } from '../../hashes/vault-example';
import { reportOf, secondIdentity, type HashEdit } from '../../edits/hash-edit';

const files = { ...staged(), 'models/hub_customer.sql': keyTable('customer_hk', 'id') };

export const businessKeyChanged = defineRule<HashEdit>({
  name: 'business-key-changed',
  severity: 'error',
  summary: 'An edit changes how a stored hash key is made.',
  harm: `A hub knows a business key by its hash. With a new recipe, the next load finds none of the stored keys and
adds each again, and the links and satellites split between the two identities. Make a new hub, or rebuild every table
that stores the key.`,
  silent: `The hash has the same value for all data, or a source is only added or taken away. Where the effect depends on
a type that the files do not show, the finding is a warning.`,
  bad: { files, edit: { [STAGE]: stage("'C' || id::text", ATTRIBUTES) } },
  good: { files, edit: { [STAGE]: stage('cast(id as varchar)', ATTRIBUTES) } },
  check({ businessKeys }, report) {
    for (const changes of businessKeys) {
      report(reportOf(changes, `${secondIdentity(changes)} Undo it, or load a new hub or link.`));
    }
  },
});
