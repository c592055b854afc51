import { isVolatile } from '../../../analysis/vault/coverage';
import { namesLoad } from '../../../analysis/vault/naming';
import { recipesOf } from '../../../analysis/vault/recipe';
import type { VaultTable } from '../../../analysis/vault/table';
import { isExpression } from '../../../analysis/vault/values';
import { findAll } from '../../../sql/walk';
import { defineRule } from '../../rule';
import { placeOf } from './subjects';
import { ATTRIBUTES, KEY, stage, withSatellite } from './vault-example';

export const hashdiffExtraColumn = defineRule<VaultTable>({
  name: 'hashdiff-extra-column',
  severity: 'warning',
  summary: 'A hashdiff includes the load date or another value that each run changes.',
  harm: 'The hashdiff differs on each load, so each load stores a new version of every row. Hash the attributes alone.',
  silent: 'Business keys in a hashdiff do no harm.',
  bad: { files: withSatellite(stage(KEY, `${ATTRIBUTES} || '||' || now()::text`)) },
  good: { files: withSatellite() },
  check({ name, hashdiff, loadDate, location }, report) {
    if (!hashdiff) return;
    for (const input of recipesOf(hashdiff).flatMap(({ inputs }) => inputs)) {
      const isLoadDate = input.name.toLowerCase() === loadDate?.toLowerCase() || namesLoad(input.name);
      if (!isLoadDate && !isVolatile(input.value)) continue;
      const [reference] = isExpression(input.value) ? findAll(input.value.of, 'column') : [];
      report({
        location: placeOf({ ...input.value, of: reference ?? input.value.of }).location,
        message: `${hashdiff.of.name} includes ${input.name}, which each load gives a new value, so each load will store a new version of every row in ${name}. Take it out of the hashdiff.`,
        links: [{ location, message: `${name} stores ${hashdiff.of.name}.` }],
      });
    }
  },
});
