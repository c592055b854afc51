// One project holds every oversized input at once, and is checked under a cap on memory.
import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { editorOn, PROJECT } from '../lsp/editing';
import { runCliWith } from '../support/cli';
import { folderOf } from '../support/folder';

const CAPPED = { NODE_OPTIONS: '--max-old-space-size=400' };

const nested = (open, close) => `${open.repeat(10_000)}1${close.repeat(10_000)}`;
const aliases = Array.from(
  { length: 30 },
  (_, level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}, *a${level}]`,
);

/** By file: its text, and what the user is told. */
const REFUSED = {
  'load/dump.sql': ["insert into t values (1, 'a');\n".repeat(1_700_000), /has 50.3 MB, and the limit is 10 MB/],
  'load/nested.sql': [`insert into t select ${nested('(', ')')}`, /nests more than 200 deep/],
  'models/sql.sql': [`select ${nested('(', ')')} as a`, /nests more than 200 deep/],
  'models/operators.sql': [`select ${'1 + 1 - '.repeat(1000)}1 as a`, /more than 600 mixed operators/],
  'models/tokens.sql': ["select {{ '1,' * 9000000 }} 1", /more than two million/],
  'models/jinja.sql': [`select {{ ${nested('[', ']')} }}`, /nest more than 200 deep/],
  'models/range.sql': ['{% for i in range(10**12) %}x{% endfor %}', /at most 100,000 items/],
  'models/text.sql': ["{{ 'x' * 10**10 }}", /more than 20,000,000 characters/],
  'models/loops.sql': [
    '{% for i in range(99999) %}{% for j in range(99999) %}{% endfor %}{% endfor %}',
    /20,000,000 steps/,
  ],
  'models/nested.yml': [`models: ${nested('[', ']')}`, /nests more than 100 deep/],
  'models/aliases.yml': [['a0: &a0 [x]', ...aliases].join('\n'), /aliases expand to more than 1,000,000/],
};

const EXPECTED = {
  ...Object.fromEntries(Object.entries(REFUSED).map(([path, [, said]]) => [path, [expect.stringMatching(said)]])),
  'models/reader.sql': [expect.stringContaining("ref('backtracking')")],
};

function oversizedFolder() {
  const folder = folderOf({
    ...PROJECT,
    ...Object.fromEntries(Object.entries(REFUSED).map(([path, [text]]) => [path, text])),
    'models/backtracking.sql': "select '{{ modules.re.match('(a+)+$', 'a' * 50 ~ '!') }}' as a",
    'models/reader.sql': "select * from {{ ref('tokens') }}, {{ ref('sql') }}, main.backtracking",
  });
  symlinkSync('..', folder.path('models/up'), 'dir');
  symlinkSync('itself.sql', folder.path('models/itself.sql'));
  return folder;
}

test('the command line refuses each by name, and still checks and compiles the others', () => {
  const { root } = oversizedFolder();
  const said = {};
  for (const { file, message } of JSON.parse(runCliWith(CAPPED, root, 'check', '--format=json').stdout).diagnostics)
    (said[file] ??= []).push(message);
  expect(said).toEqual(EXPECTED);
  expect(runCliWith(CAPPED, root, 'compile', 'backtracking').stdout).toContain("select 'None' as a");
});

test('so does the server, which answers about each of them and takes back a refusal once the file is mended', async () => {
  const editor = await editorOn(oversizedFolder(), { env: { ...process.env, ...CAPPED } });
  const said = [...editor.diagnostics].map(([path, diagnostics]) => [path, diagnostics.map(({ message }) => message)]);
  expect(Object.fromEntries(said)).toEqual(EXPECTED);

  for (const path of Object.keys(REFUSED).filter((each) => each !== 'load/dump.sql')) {
    editor.open(path);
    const textDocument = { uri: editor.uriOf(path) };
    for (const method of ['hover', 'completion', 'definition', 'documentSymbol', 'foldingRange', 'codeLens'])
      await editor.request(`textDocument/${method}`, { textDocument, position: { line: 0, character: 300 } });
  }
  const preview = await editor.request('refreshLens/preview', { uri: editor.uriOf('models/range.sql'), kind: 'sql' });
  expect(preview.marks).toMatchObject([{ kind: 'error', message: expect.stringMatching(/at most 100,000 items/) }]);

  editor.open('load/dump.sql', 'select 1');
  expect((await editor.diagnosticsFor('load/dump.sql', 1)).diagnostics).toEqual([]);
});
