import { describe, expect, test } from 'vitest';
import { positionAt } from '../../server/src/base/line-index';
import { silencingFixes } from '../../server/src/lint/fixes';
import { RULES } from '../../server/src/lint/rules';
import { applyFix, findingsIn, workspaceOfExample } from '../support/lint';

const mapTexts = (files, change) =>
  files && Object.fromEntries(Object.entries(files).map(([name, text]) => [name, change(text)]));

function savedOnWindows({ files, edit, ...rest }) {
  const crlf = (text) => `${text}\n`.replaceAll('\n', '\r\n');
  return { ...rest, files: mapTexts(files, crlf), edit: mapTexts(edit, crlf) };
}

const gist = ({ rule, severity, message, location }) => [
  rule,
  severity,
  message,
  positionAt(location.file, location.start),
];

describe.each([...RULES.values()].filter((rule) => rule.bad))('$name', ({ name, bad, good }) => {
  test('fires on its bad example', () => {
    expect(findingsIn(workspaceOfExample(bad), name)).not.toEqual([]);
  });

  test('its good example has no such finding, and no error or warning', () => {
    const findings = findingsIn(workspaceOfExample(good));
    expect(findings.filter(({ rule, severity }) => rule === name || severity !== 'info').map(gist)).toEqual([]);
  });

  test('says the same of files saved on Windows', () => {
    const [clean, windows] = [bad, savedOnWindows(bad)].map((each) => findingsIn(workspaceOfExample(each), name));
    expect(windows.map(gist)).toEqual(clean.map(gist));
  });

  test('each fix settles its finding, keeps line endings and breaks nothing', () => {
    const example = savedOnWindows(bad);
    const before = findingsIn(workspaceOfExample(example));
    const original = before.find(({ rule }) => rule === name);
    const count = (findings, wanted) => findings.filter(wanted).length;
    const fixesOf = (workspace, finding) => [...(finding.fixes ?? []), ...silencingFixes(workspace, finding)];
    fixesOf(workspaceOfExample(example), original).forEach(({ title }, index) => {
      const workspace = workspaceOfExample(example);
      const [finding] = findingsIn(workspace, name);
      expect(applyFix(workspace, finding, fixesOf(workspace, finding)[index]), title).not.toMatch(/(?<!\r)\n/);
      const after = findingsIn(workspace);
      const isSame = ({ rule, severity }) => rule === name && severity === original.severity;
      const isError = ({ severity }) => severity === 'error';
      expect(count(after, isSame), title).toBeLessThan(count(before, isSame));
      expect(count(after, isError), title).toBeLessThanOrEqual(count(before, isError));
    });
  });
});
