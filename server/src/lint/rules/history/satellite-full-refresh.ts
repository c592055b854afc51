import { satelliteOf } from '../../../analysis/hashes/vault-table';
import { isRebuilt, locationOf } from '../../../analysis/hashes/writes';
import { flatMapQuery } from '../../../base/batches';
import { nameList } from '../../../base/word-list';
import { configOf, isEnabled } from '../../../compile/config';
import type { Project } from '../../../project/handles';
import { referableNodesOf } from '../../../project/names';
import { satellite, withSatellite } from '../../hashes/vault-example';
import { defineRule } from '../../rule';

const MOST_LINKS = 20;

const unprotectedSatellitesOf = flatMapQuery(referableNodesOf, (node, project) => {
  const isExposed =
    node.package === project &&
    isEnabled(node) &&
    !isRebuilt(node) &&
    (configOf(node).get('full_refresh') ?? true) === true;
  const satellite = isExposed && satelliteOf(node);
  return satellite ? [{ name: node.name, location: locationOf(satellite.write) }] : [];
});

export const satelliteFullRefresh = defineRule<Project>({
  name: 'satellite-full-refresh',
  severity: 'info',
  summary: 'A satellite does not set `full_refresh: false`.',
  harm: `One \`dbt run --full-refresh\` rebuilds the satellite from its stage, and the history is gone. Set
\`+full_refresh: false\` on the vault's folder in dbt_project.yml. There is one finding for each project.`,
  bad: { files: withSatellite(undefined, satellite("materialized='incremental'")) },
  good: { files: withSatellite() },
  check(project, report) {
    const [first, ...others] = unprotectedSatellitesOf(project);
    if (!first) return;
    report({
      location: first.location,
      message: `A run with --full-refresh will drop the history in ${nameList([first, ...others].map(({ name }) => name))}. Set full_refresh: false.`,
      links: others
        .slice(0, MOST_LINKS)
        .map(({ name, location }) => ({ location, message: `${name} is not protected either.` })),
    });
  },
});
