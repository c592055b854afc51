import { chmodSync, existsSync } from 'node:fs';
import { delimiter } from 'node:path';
import { expect, test } from 'vitest';
import { editorOn } from '../lsp/editing';
import { runCliWith } from '../support/cli';
import { folderOf } from '../support/folder';
import { answersOf } from './answers';

const SECRET = 'hunter2';
const VARIABLES = { DBT_ENV_SECRET_KEY: SECRET, REGION: 'emea' };
const PRYING =
  "{{ target }} {{ target.password }} {{ tojson(target) }} {{ env_var('DBT_ENV_SECRET_KEY') }} {{ env_var('REGION') }} {{ env_var('DBT_ENV_SECRET_PIN') }} {{ env_var('MADE') }}";

const PROFILE = `shop:
  target: dev
  outputs:
    dev: {type: postgres, dbname: dw, schema: "s_{{ env_var('DBT_ENV_SECRET_KEY') }}", password: ${SECRET}, host: "pg://me:${SECRET}@db"}
`;

const FILES = {
  '.env': `DBT_ENV_SECRET_PIN=${SECRET}\nMADE=\${DBT_ENV_SECRET_KEY}\nPASSWORD="${SECRET}`,
  'dbt_project.yml': `name: shop\nprofile: shop\nvars: {key: "{{ env_var('DBT_ENV_SECRET_KEY') }}"}\nmodels: {+post-hook: "select '${PRYING}'"}`,
  'models/a.sql': `{{ config(materialized='incremental', unique_key=target.password) }}{{ log(target, info=true) }}{{ print(target) }}
select '${PRYING} {{ var('key') }} {{ model }} {{ graph }}' as a from {{ ref('b') }}`,
  'models/b.sql': `{% set said %}${PRYING}{% endset %}select {{ exceptions.raise_compiler_error(said) }} {{ ref(said) }}`,
  'models/a.yml': `models: [{name: a, description: "${PRYING}"}]`,
};

const PROFILES = [
  ['a profile', PROFILE, {}],
  ['a profile that is broken on the line of its password', PROFILE.replace('password: ', 'password: "'), {}],
  [
    'a profile among the properties files',
    PROFILE.replace('password: ', 'password: "'),
    { 'dbt_project.yml': `${FILES['dbt_project.yml']}\nmodel-paths: [.]` },
  ],
];

const COMMANDS = [
  ...['text', 'json', 'sarif', 'github'].map((format) => `check --format=${format}`),
  'compile --format=json',
  'plan a',
  'lineage --format=json',
];

test.each(PROFILES)('with %s, no command and no answer of the server holds a secret', async (_, profile, files) => {
  const folder = folderOf({ ...FILES, ...files, 'profiles.yml': profile });
  const printed = COMMANDS.map((command) => runCliWith(VARIABLES, folder.root, ...command.split(' ')));
  const editor = await editorOn(folder, { env: { ...process.env, ...VARIABLES } });
  const paths = [...Object.keys(FILES), 'profiles.yml'];
  for (const path of paths) editor.open(path);
  const answers = [
    await answersOf(editor, paths),
    await editor.request('workspace/symbol', { query: '' }),
    editor.received,
  ];
  for (const all of [printed, answers].map((each) => JSON.stringify(each))) {
    expect(all).toContain('emea');
    expect(all).not.toContain(SECRET);
  }
});

test.skipIf(process.platform === 'win32').each([true, false])(
  'git is run, and the environment and the home folder are read, only with trust (%s)',
  async (trusted) => {
    const home = folderOf({ '.dbt/profiles.yml': PROFILE.replace('dw', 'from_home') });
    chmodSync(home.write({ 'bin/git': `#!/bin/sh\n: > "${home.path('ran')}"\nexit 1\n` })[0], 0o755);
    const folder = folderOf({});
    folder.commit(FILES);
    const env = { ...VARIABLES, HOME: home.root, PATH: `${home.path('bin')}${delimiter}${process.env.PATH}` };
    const editor = await editorOn(folder, { options: { trusted }, env });
    editor.open('models/a.sql');
    await editor.request('refreshLens/preview', { uri: editor.uriOf('models/a.sql'), kind: 'sql', committed: true });
    const all = JSON.stringify(await answersOf(editor, ['models/a.sql']));
    expect([existsSync(home.path('ran')), all.includes('emea'), all.includes('from_home')]).toEqual([
      trusted,
      trusted,
      trusted,
    ]);
  },
);
