import { locate } from '../../../base/source-file';
import { ruleNamesIn } from '../../../project/lens-config';
import { textOf } from '../../../project/yaml/tree';
import { defineRule } from '../../rule';
import { respell } from '../../spelling';
import type { WorkspaceFile } from '../../subjects';
import { suppressionsIn } from '../../suppression';
import { reportProblems } from './file-problems';

const namesOfRulesIn = ({ workspace, file }: WorkspaceFile) => [
  ...ruleNamesIn(workspace, file.path).map((location) => ({ name: textOf(location) ?? '', location })),
  ...suppressionsIn(file).map((each) => ({ name: each.rule, location: locate(file, each) })),
];

/** It is handed the names of the rules because it is one of them. */
export const invalidSetting = (ruleNames: () => readonly string[]) =>
  defineRule<WorkspaceFile>({
    name: 'invalid-setting',
    severity: 'warning',
    summary: '`refresh-lens.yml` or a `refresh-lens-ignore` comment names a rule or setting that does not exist.',
    harm: 'It has no effect, so the rule that was meant keeps its usual severity.',
    bad: { files: { 'refresh-lens.yml': 'rules:\n  unknown-refs: warning' } },
    good: { files: { 'refresh-lens.yml': 'rules:\n  unknown-ref: warning' } },
    check(subject, report) {
      reportProblems('invalid-setting')(subject, report);
      for (const { name, location } of namesOfRulesIn(subject)) {
        if (ruleNames().includes(name)) continue;
        const { advice, fixes } = respell(name, ruleNames(), location);
        report({ location, fixes, message: `No rule is named ${name}.${advice}` });
      }
    },
  });
