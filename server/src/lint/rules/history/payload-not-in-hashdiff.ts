import { escapes, isVolatile } from '../../../analysis/vault/coverage';
import { namesMetadata } from '../../../analysis/vault/naming';
import { isWhollyKnown, recipesOf } from '../../../analysis/vault/recipe';
import type { VaultTable } from '../../../analysis/vault/table';
import { nameList } from '../../../base/word-list';
import { defineRule } from '../../rule';
import { placeOf } from './subjects';
import { KEY, stage, withSatellite } from './vault-example';

export const payloadNotInHashdiff = defineRule<VaultTable>({
  name: 'payload-not-in-hashdiff',
  severity: 'warning',
  summary: 'A satellite stores a column that its hashdiff ignores.',
  harm: `A row is stored only when its hashdiff changes, so a change to this column alone is lost. Add the column to the
hashdiff before the first load. Once the satellite is loaded, put the column in a new one.`,
  silent: `The column is a key, a constant, a load or effective date, the record source or other load metadata, or is made
only of columns that are hashed. Some input of the hashdiff is unknown.`,
  bad: { files: withSatellite(stage(KEY, "coalesce(name, '^^')")) },
  good: { files: withSatellite() },
  check({ name, keys, hashdiff, payload }, report) {
    const recipes = hashdiff ? recipesOf(hashdiff) : [];
    if (!hashdiff || recipes.length === 0 || !recipes.every(isWhollyKnown)) return;
    const isIgnored = escapes([hashdiff, ...keys]);
    const ignored = payload.filter(
      (column) => !namesMetadata(column.of.name) && isIgnored(column) && !isVolatile(column),
    );
    if (!ignored[0]) return;
    const pronoun = ignored.length > 1 ? 'them' : 'it';
    report({
      location: placeOf(ignored[0]).location,
      message: `${name} stores ${nameList(ignored.map(({ of }) => of.name))}, which ${hashdiff.of.name} ignores, so a change to ${pronoun} alone will be lost. Hash ${pronoun} too, or use a new satellite if this one is loaded.`,
      links: recipes.flatMap(({ call }) =>
        call ? [{ location: placeOf(call).location, message: 'The hashdiff is made here.' }] : [],
      ),
    });
  },
});
