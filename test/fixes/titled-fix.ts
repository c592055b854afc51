import { silencingFixes } from '../../server/src/lint/fixes';
import { applyFix, findingsIn } from '../support/lint';

/** Gives the new text of the file of the rule's first finding. Throws if that has no such fix. */
export function applyTitled(workspace, rule: string, title: RegExp) {
  const [finding] = findingsIn(workspace, rule);
  const fixes = finding ? [...(finding.fixes ?? []), ...silencingFixes(workspace, finding)] : [];
  const fix = fixes.find((each) => title.test(each.title));
  if (!fix) throw new Error(`${rule} offers no fix like ${title}.`);
  return applyFix(workspace, finding, fix);
}
