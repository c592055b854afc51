// test/dbt/settings-files.test.ts compares the syntax with python-dotenv's.
import { symlinkSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { compiled } from '../../server/src/compile/compiled';
import { DiskWorkspace } from '../../server/src/host/disk-workspace';
import { problemsIn } from '../../server/src/project/problems';
import { profileOf } from '../../server/src/project/profile';
import { folderOf } from '../support/folder';
import { change, nodeOf, profileFor, projectOf, workspaceOf } from '../support/workspace';

const MODEL = { 'models/m.sql': "{{ env_var('SHOP_DAYS', 30) }}" };
const sqlIn = (workspace) => compiled(nodeOf(workspace, 'm'), 'first').sql;
const UNKNOWN = '«unknown: env_var SHOP_DAYS»';

describe('.env', () => {
  it.each([
    ['is read', { '.env': 'SHOP_DAYS=3' }, {}, '3'],
    ['gives way to the shell', { '.env': 'SHOP_DAYS=3' }, { SHOP_DAYS: '4' }, '4'],
    ['is looked for further up', { '/.env': 'SHOP_DAYS=5' }, {}, '5'],
    ['hides one further up', { '/.env': 'SHOP_DAYS=5', '.env': 'OTHER=1' }, {}, '30'],
    ['can be turned off', { '.env': 'SHOP_DAYS=3' }, { PYTHON_DOTENV_DISABLED: '1' }, '30'],
    ['waits for trust', { '.env': 'SHOP_DAYS=3' }, null, UNKNOWN],
    [
      'keeps its own secret',
      { '.env': 'DBT_ENV_SECRET_A=hunter2\nB=${DBT_ENV_SECRET_A}\nSHOP_DAYS=${B}' },
      {},
      UNKNOWN,
    ],
    ["keeps the shell's secret", { '.env': 'SHOP_DAYS=${DBT_ENV_SECRET_A}' }, { DBT_ENV_SECRET_A: 'hunter2' }, UNKNOWN],
    [
      'cannot grow without end',
      { '.env': `SHOP_DAYS=x\n${'SHOP_DAYS=${SHOP_DAYS}${SHOP_DAYS}\n'.repeat(99)}` },
      {},
      UNKNOWN,
    ],
  ])('%s', (_, files, env, sql) => {
    expect(sqlIn(workspaceOf({ ...MODEL, ...files }, { env }))).toBe(sql);
  });

  it('chooses the target, and fills in the profile', () => {
    const profiles = `shop: {target: dev, outputs: {ci: {type: duckdb, schema: "{{ env_var('SCHEMA') }}"}}}`;
    const workspace = workspaceOf({ ...MODEL, 'profiles.yml': profiles, '.env': 'DBT_TARGET=ci\nSCHEMA=mine' });
    expect(profileOf(projectOf(workspace))).toMatchObject({ targetName: 'ci', schema: 'mine' });
  });

  it('ignores the case of a name where the system does', () => {
    const workspace = workspaceOf({ ...MODEL, '.env': 'shop_days=3' });
    expect(sqlIn(workspace)).toBe('30');
    workspace.environment.set({ ...workspace.environment.get(), ignoresCase: true });
    expect(sqlIn(workspace)).toBe('3');
    change(workspace, { '.env': 'dbt_env_secret_a=hunter2\nSHOP_DAYS=${dbt_env_secret_a}' });
    expect(sqlIn(workspace)).toBe(UNKNOWN);
  });
});

describe('on disk, .env', () => {
  const PROJECT = { ...MODEL, 'dbt_project.yml': 'name: shop\nprofile: shop', 'profiles.yml': profileFor('postgres') };

  async function open(root: string, trusted: boolean) {
    const host = new DiskWorkspace({ roots: [root], trusted });
    await host.load();
    return host;
  }

  it('is followed as it comes, changes and goes, though git ignores it', async () => {
    const folder = folderOf({ ...PROJECT, '.gitignore': '.env' });
    const host = await open(folder.root, true);
    for (const [text, sql] of [
      ['\uFEFFSHOP_DAYS=3\r\n', '3'],
      ['SHOP_DAYS=4', '4'],
      [null, '30'],
    ]) {
      await host.changed(folder.write({ '.env': text }));
      expect(sqlIn(host.workspace)).toBe(sql);
    }
  });

  it('is quoted by no finding, even in another encoding', async () => {
    const folder = folderOf({ ...PROJECT, '.env': Buffer.from('SHOP_DAYS=3\nPASSWORD=hunter2é', 'latin1') });
    const { workspace } = await open(folder.root, true);
    expect(sqlIn(workspace)).toBe('3');
    expect(problemsIn(workspace, folder.path('.env'))).toEqual([]);
  });

  it.each([
    ['.env.dev', '3'],
    ['credentials', '30'],
  ])('as a link to %s gives %s', async (target, sql) => {
    const folder = folderOf({ ...PROJECT, [target]: 'SHOP_DAYS=3' });
    symlinkSync(target, folder.path('.env'));
    expect(sqlIn((await open(folder.root, true)).workspace)).toBe(sql);
  });

  it('is not opened without trust', async () => {
    const folder = folderOf({ ...PROJECT, '.env': 'SHOP_DAYS=3' });
    expect((await open(folder.root, false)).workspace.files.paths()).not.toContain(folder.path('.env'));
  });

  it("is the baseline's too, like the rest of the environment", async () => {
    const folder = folderOf(PROJECT);
    folder.commit();
    folder.write({ '.env': 'SHOP_DAYS=3' });
    const host = await open(folder.root, true);
    await host.readBaseline();
    expect(sqlIn(host.workspace.baseline.get().workspace)).toBe('3');
  });
});
