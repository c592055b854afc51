import { conventionsOf, type Conventions, type Evidence } from '../../../analysis/conventions';
import { isVolatile } from '../../../analysis/hashes/coverage';
import { recipesOf } from '../../../analysis/hashes/recipe';
import type { VaultTable } from '../../../analysis/hashes/vault-table';
import { locationOf } from '../../../analysis/hashes/writes';
import { isColumn } from '../../../semantic/follow';
import { findIn } from '../../../semantic/walk';
import { restingOnNames } from '../../guesses';
import { placeOf } from '../../hashes/subjects';
import { ATTRIBUTES, KEY, stage, withSatellite } from '../../hashes/vault-example';
import { defineRule } from '../../rule';

/** A built-in guess takes words such as `load` for a time only beside a word of time. */
function evidenceOfLoad(conventions: Conventions, name: string): Evidence | undefined {
  const ofTime = conventions.evidenceFor('load-time', name);
  const isTime = ofTime === 'declared' || conventions.suggests('timestamp', name) || conventions.suggests('day', name);
  return conventions.evidenceFor('load-id', name) ?? (isTime ? ofTime : undefined);
}

export const hashdiffExtraColumn = defineRule<VaultTable>({
  name: 'hashdiff-extra-column',
  severity: 'warning',
  summary: 'A hashdiff includes the load date or another value that each run changes.',
  harm: 'The hashdiff differs on each load, so each load stores a new version of every row. Hash the attributes alone.',
  silent: 'Business keys in a hashdiff do no harm.',
  bad: { files: withSatellite(stage(KEY, `${ATTRIBUTES} || '||' || now()::text`)) },
  good: { files: withSatellite() },
  check({ write, hashdiff, loadDate, evidence }, report) {
    if (!hashdiff) return;
    const conventions = conventionsOf(write.lowered.sql);
    for (const input of recipesOf(hashdiff).flatMap(({ inputs }) => inputs)) {
      const isShown = input.name.toLowerCase() === loadDate?.toLowerCase() || isVolatile(input);
      const ofInput = isShown ? 'inferred' : evidenceOfLoad(conventions, input.name);
      if (!ofInput) continue;
      const [reference] = isColumn(input.value) ? [] : findIn(input.value, 'column');
      const found = {
        location: placeOf({ ...input, value: reference ?? input.value }).location,
        message: `${hashdiff.value.name} includes ${input.name}, which each load gives a new value, so each load will store a new version of every row in ${write.name}. Take it out of the hashdiff.`,
        links: [{ location: locationOf(write), message: `${write.name} stores ${hashdiff.value.name}.` }],
      };
      if (ofInput === 'guessed') report(restingOnNames(found, [input.name]));
      else report(evidence === 'guessed' ? restingOnNames(found, [write.name]) : found);
    }
  },
});
