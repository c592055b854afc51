import { isRebuilt } from '../../../analysis/vault/load';
import { isNode } from '../../../analysis/vault/reading';
import type { VaultTable } from '../../../analysis/vault/table';
import { materializationOf, settingsOf } from '../../../compile/config';
import { defineRule } from '../../rule';
import { satellite, withSatellite } from './vault-example';

export const satelliteLosesHistory = defineRule<VaultTable>({
  name: 'satellite-loses-history',
  severity: 'error',
  summary: 'A satellite is materialized as a table or a view.',
  harm: "Each run builds it anew from what its stage holds now, and the earlier versions are gone. Set `materialized='incremental'`.",
  silent: 'The model only reads a satellite, as a view of the latest versions does.',
  bad: { files: withSatellite(undefined, satellite("materialized='table'")) },
  good: { files: withSatellite() },
  check({ name, owner, location, call }, report) {
    if (!isNode(owner) || !isRebuilt(owner)) return;
    const setting = settingsOf(owner, 'materialized').at(-1)?.value;
    const isOwn = setting?.file === location.file;
    report({
      location: isOwn ? setting : call?.location.file === location.file ? call.location : location,
      cause: isOwn ? undefined : setting,
      message: `The satellite ${name} is materialized as ${materializationOf(owner) ?? ''}, so it will hold only what its stage holds now, and lose every earlier version. Make it incremental.`,
    });
  },
});
