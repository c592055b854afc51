import { changesInputList } from '../../../analysis/changes/hashes/difference';
import { defineRule } from '../../rule';
import { ATTRIBUTES, KEY, STAGE, stage, withSatellite } from '../../hashes/vault-example';
import { causeSentence, isCertain, reportOf, tablesOf, type Changes, type HashEdit } from '../../edits/hash-edit';
import { newSatelliteFixes } from '../../fixes/new-satellite/fix';

function messageOf(changes: Changes): string {
  const [{ kind, difference }] = changes;
  const isSnapshot = changes.every((change) => change.kind === 'snapshot');
  const touchesAll = changesInputList(difference) || difference.changed.length === 0;
  const rows = touchesAll ? 'every row' : 'each row whose value this alters';
  const advice =
    difference.added.length === 0
      ? 'Undo it, or accept the change.'
      : `Put the attribute in a new ${kind === 'snapshot' ? 'snapshot' : 'satellite'}.`;
  const cause = causeSentence(changes, isSnapshot ? `what ${tablesOf(changes)} checks` : undefined);
  const effect = `${isCertain(changes) ? 'The' : 'If so, the'} next run will store a new version of ${rows} in ${tablesOf(changes)}`;
  return `${cause} ${effect}, although nothing changed in the source. ${advice}`;
}

export const hashdiffChanged = defineRule<HashEdit>({
  name: 'hashdiff-changed',
  severity: 'warning',
  summary: "An edit changes a satellite's hashdiff, or what a snapshot checks, for rows that have not changed.",
  harm: `A satellite stores a new version when the incoming hashdiff differs from the stored one, and stored hashes are
never made again. So after this edit the next load writes false versions into the history, and reports success.
Put new attributes in a new satellite. If the versions are the lesser evil, accept the change.`,
  silent: `The hash has the same value for all data: new layout, aliases or CTEs, a renamed column, or a step that is
already applied. A snapshot loses or reorders checked columns. The table is new since the baseline.`,
  bad: { files: withSatellite(), edit: { [STAGE]: stage(KEY, `upper(${ATTRIBUTES})`) } },
  good: {
    files: withSatellite(),
    edit: { [STAGE]: stage(KEY, "coalesce(name, '^^') || '||' || coalesce(city, '^^')") },
  },
  check({ hashdiffs }, report) {
    for (const changes of hashdiffs) {
      const found = reportOf(changes, messageOf(changes));
      report({ ...found, fixes: [...newSatelliteFixes(changes), ...(found.fixes ?? [])] });
    }
  },
});
