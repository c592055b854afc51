import type { VaultTable } from '../../../analysis/hashes/vault-table';
import { isRebuilt, locationOf, packageCallOf } from '../../../analysis/hashes/writes';
import { materializationOf, settingsOf } from '../../../compile/config';
import { restingOnNames } from '../../guesses';
import { satellite, withSatellite } from '../../hashes/vault-example';
import { defineRule } from '../../rule';

export const satelliteLosesHistory = defineRule<VaultTable>({
  name: 'satellite-loses-history',
  severity: 'error',
  summary: 'A satellite is materialized as a table or a view.',
  harm: "Each run builds it anew from what its stage holds now, and the earlier versions are gone. Set `materialized='incremental'`.",
  silent:
    'The model only reads a satellite, as a view of the latest versions does. With no incremental branch, only its name makes it one, and the finding is a note.',
  bad: { files: withSatellite(undefined, satellite("materialized='table'")) },
  good: { files: withSatellite() },
  check({ write, evidence }, report) {
    const { model, name } = write;
    if (!model || !isRebuilt(model)) return;
    const top = locationOf(write);
    const setting = settingsOf(model, 'materialized').at(-1)?.value;
    const location = [setting, packageCallOf(write)?.location].find((place) => place?.file === top.file) ?? top;
    const found = {
      location,
      cause: location === setting ? undefined : setting,
      message: `The satellite ${name} is materialized as ${materializationOf(model) ?? ''}, so it will hold only what its stage holds now, and lose every earlier version. Make it incremental.`,
    };
    report(evidence === 'guessed' ? restingOnNames(found, [name]) : found);
  },
});
