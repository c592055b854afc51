// These files are generated. `npm run docs` rewrites them.
import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { grouped } from '../../server/src/base/grouped';
import { rulePage } from '../../server/src/lint/rule-page';
import { RULES, RULE_SETS } from '../../server/src/lint/rules';

test.each([...RULES.values()])('the page of $name', async (rule) => {
  await expect(rulePage(rule)).toMatchFileSnapshot(`../../docs/rules/${rule.name}.md`);
});

test('the list of rules', async () => {
  const row = ({ name, severity, summary }) => `| [${name}](${name}.md) | ${severity} | ${summary} |`;
  const sections = [...grouped(RULE_SETS, ({ title }) => title)].map(([title, sets]) => {
    const rules = new Map(sets.flatMap((set) => set.rules).map((rule) => [rule.name, rule]));
    return [
      `## ${title}\n`,
      '| Rule | Severity | Fires when |',
      '| --- | --- | --- |',
      ...[...rules.values()].map(row),
    ].join('\n');
  });
  const intro = `# Rules

An **error** means that the run will fail or corrupt data. A **warning** means that it loses or doubles data under
conditions that real loads meet. **Info** is worth knowing, and often deliberate. Some rules raise or lower their
severity with the evidence. [Findings](../findings.md) says how to silence a rule or change its severity.`;
  await expect(`${[intro, ...sections].join('\n\n')}\n`).toMatchFileSnapshot('../../docs/rules/README.md');
});

test('no page outlives its rule', () => {
  expect(
    readdirSync('docs/rules').filter((page) => page !== 'README.md' && !RULES.has(page.replace('.md', ''))),
  ).toEqual([]);
});
