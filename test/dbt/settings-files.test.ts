import fc from 'fast-check';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ignoredBy } from '../../server/src/project/dbtignore';
import { variableOf } from '../../server/src/project/variables';
import { pathOf, projectOf, workspaceOf } from '../support/workspace';
import { runPython } from './harness/python';

const ORACLE = join(import.meta.dirname, 'settings-files.py');
const PROJECT = { 'dbt_project.yml': 'name: shop' };

const joined = (parts: fc.Arbitrary<string>, separator: string, maxLength: number) =>
  fc.array(parts, { minLength: 1, maxLength }).map((each) => each.join(separator));

test('.env gives the variables that python-dotenv gives', () => {
  const names = ['A', 'B', 'SHELL_SET'];
  const shell = { SHELL_SET: 'shell' };
  const start = fc.constantFrom('A=', 'B = ', 'export A=', "'B'=", 'SHELL_SET=', '# ', 'A', ' B="', "A='", '=');
  const piece = fc.constantFrom(
    ...`x,é, ,#, #,",',\\,\\n,\\",=,$A,\${A},\${B:-d},\${SHELL_SET},\${C},\${A:x},\t`.split(','),
  );
  const line = fc.tuple(start, fc.array(piece, { maxLength: 4 }), fc.constantFrom('\n', '\r\n', '"\n', "'\n"));
  const texts = fc.sample(
    joined(
      line.map((parts) => parts.flat().join('')),
      '',
      4,
    ),
    2000,
  );
  const answers = runPython(
    ORACLE,
    texts.map((text) => ({ text, shell })),
  );
  texts.forEach((text, index) => {
    const project = projectOf(workspaceOf({ ...PROJECT, '.env': text }, { env: shell }));
    const ours = names.map((name) => variableOf(project, name));
    expect(ours, JSON.stringify(text)).toEqual(names.map((name) => answers[index][name]));
  });
});

test('.dbtignore leaves out the files that pathspec matches', () => {
  const paths = ['a.sql', 'models/a.sql', 'models/old/a.sql', 'models/old/b.sql', 'models/old/deep/a.sql', 'old/a.py'];
  const segment = fc.constantFrom('models', 'old', 'deep', 'a.sql', '*.sql', '*', '**', '[ab].*', 'OLD');
  const line = fc.tuple(
    fc.constantFrom('', '', '!', '#'),
    fc.constantFrom('', '/'),
    joined(segment, '/', 3),
    fc.constantFrom('', '/', ' '),
  );
  const texts = fc.sample(
    joined(
      line.map((parts) => parts.join('')),
      '\r\n',
      4,
    ),
    2000,
  );
  const answers = runPython(
    ORACLE,
    texts.map((text) => ({ text, paths })),
  );
  texts.forEach((text, index) => {
    const isIgnored = ignoredBy(projectOf(workspaceOf({ ...PROJECT, '.dbtignore': text })));
    expect(
      paths.filter((path) => isIgnored(pathOf(path))),
      JSON.stringify(text),
    ).toEqual(answers[index]);
  });
});
