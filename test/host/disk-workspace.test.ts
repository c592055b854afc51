import fc from 'fast-check';
import { chmodSync, readFileSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { win32 } from 'node:path';
import { describe, expect, it } from 'vitest';
import { DiskWorkspace } from '../../server/src/host/disk-workspace';
import { corePath } from '../../server/src/host/native-path';
import { applyChanges } from '../../server/src/host/write';
import { dbtPackagesOf } from '../../server/src/project/dbt-packages';
import { macrosOf } from '../../server/src/project/macros';
import { nodesOf } from '../../server/src/project/nodes';
import { foldersUpFrom, relativePath } from '../../server/src/project/paths';
import { problemsIn } from '../../server/src/project/problems';
import { seedColumnsOf } from '../../server/src/project/seeds';
import { folderOf } from '../support/folder';
import { nodeOf, profileFor, projectOf } from '../support/workspace';

const PROJECT = { 'dbt_project.yml': 'name: shop\nprofile: shop\n', 'profiles.yml': profileFor('postgres') };

async function open(root: string, trusted = false) {
  const host = new DiskWorkspace({ roots: [root], trusted });
  await host.load();
  return host;
}

const textsIn = ({ workspace: { files, roots } }: DiskWorkspace) =>
  Object.fromEntries(files.paths().map((path) => [relativePath(roots.get()[0], path), files.get(path)?.text]));

const idsIn = ({ workspace }: DiskWorkspace) => nodesOf(projectOf(workspace)).map(({ id }) => id);

const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le');

describe('loading', () => {
  it('reads what dbt reads, and the scripts that git does not ignore', async () => {
    const wanted = {
      ...PROJECT,
      'models/generated/a.sql': 'a',
      'dbt_packages/tools/dbt_project.yml': 'name: tools',
      'dbt_packages/tools/macros/m.sql': 'm',
      'target/catalog.json': '{}',
      'etl/load.sql': 'load',
      'etl/target/keep.tmp.sql': 'kept',
    };
    const { root } = folderOf({
      ...wanted,
      '.gitignore': 'generated/\ndbt_packages/\nprofiles.yml\n*.tmp.sql\n',
      'etl/.gitignore': '!keep.tmp.sql',
      'etl/scratch.tmp.sql': '',
      'dbt_packages/tools/integration_tests/models/x.sql': '',
      'target/compiled/a.sql': '',
      'node_modules/x/a.sql': '',
      'myenv/pyvenv.cfg': '',
      'myenv/a.sql': '',
      'notes/a.md': '',
    });
    expect(textsIn(await open(root))).toEqual(wanted);
  });

  it('reads local packages outside the root and linked ones, and survives a loop of links', async () => {
    const { path } = folderOf({
      'app/dbt_project.yml': 'name: shop',
      'app/packages.yml': 'packages: [{local: ../near}]',
      'app/models/a.sql': '',
      'app/dbt_packages/.keep': '',
      'near/dbt_project.yml': 'name: near',
      'near/models/b.sql': '',
      'far/dbt_project.yml': 'name: far',
      'far/models/c.sql': '',
    });
    symlinkSync(path('far'), path('app/dbt_packages/far'));
    symlinkSync(path('app'), path('app/models/loop'));
    symlinkSync(path('app/self.sql'), path('app/self.sql'));
    expect(idsIn(await open(path('app')))).toEqual(['model.shop.a', 'model.near.b', 'model.far.c']);
  });

  it('decodes by the byte order mark', async () => {
    const { root } = folderOf({ 'a.sql': '\uFEFFé\r\n', 'b.sql': utf16('é\r\n'), 'c.sql': utf16('é\r\n').swap16() });
    expect(textsIn(await open(root))).toEqual({ 'a.sql': 'é\r\n', 'b.sql': 'é\r\n', 'c.sql': 'é\r\n' });
  });

  it('refuses a large file by name, and reads the header of a seed of any size', async () => {
    const large = '1,2\n'.repeat(3 * 2 ** 20);
    const { root, path } = folderOf({ ...PROJECT, 'models/dump.sql': large, 'seeds/big.csv': `id,n\n${large}` });
    const { workspace } = await open(root);
    expect(problemsIn(workspace, path('models/dump.sql'))[0].message).toBe(
      'This file is not read: it has 12 MB, and the limit is 10 MB.',
    );
    expect(nodeOf(workspace, 'dump').id).toBe('model.shop.dump');
    expect(seedColumnsOf(nodeOf(workspace, 'big'))?.map(({ name }) => name)).toEqual(['id', 'n']);
  });

  it("offers the macros of the user's dbt only to a trusted workspace", async () => {
    const include = '.venv/lib/python3.12/site-packages/dbt/include';
    const { root } = folderOf({
      ...PROJECT,
      [`${include}/global_project/dbt_project.yml`]: 'name: dbt',
      [`${include}/postgres/dbt_project.yml`]: 'name: dbt_postgres',
      [`${include}/postgres/macros/a.sql`]: '{% macro postgres__now() %}{% endmacro %}',
    });
    const offered = async (trusted: boolean) =>
      dbtPackagesOf(projectOf((await open(root, trusted)).workspace)).map((pkg) => [pkg.name, ...macrosOf(pkg).keys()]);
    expect(await offered(true)).toEqual([['dbt_postgres', 'postgres__now'], ['dbt']]);
    expect(await offered(false)).toEqual([]);
  });
});

describe('changes', () => {
  it('follows a folder that is moved', async () => {
    const { root, path } = folderOf({ ...PROJECT, 'models/old/a.sql': 'a' });
    const host = await open(root);
    renameSync(path('models/old'), path('models/new'));
    await host.changed([path('models/old'), path('models/new')]);
    expect(textsIn(host)).toEqual({ ...PROJECT, 'models/new/a.sql': 'a' });
  });

  it('keeps an unsaved buffer above the disk until it is closed', async () => {
    const { root, path, write } = folderOf({ 'a.sql': 'saved' });
    const host = await open(root);
    await host.edit(path('a.sql'), 'typed');
    await host.changed(write({ 'a.sql': 'pulled' }));
    expect(textsIn(host)).toEqual({ 'a.sql': 'typed' });
    await host.close(path('a.sql'));
    expect(textsIn(host)).toEqual({ 'a.sql': 'pulled' });
  });

  it('ends, after any changes, where a fresh load does', async () => {
    const name = fc.constantFrom(
      'models/a.sql',
      'models/d/b.yml',
      'sql/c.sql',
      'sql/c.csv',
      'etl/d.sql',
      'lib/models/e.sql',
    );
    const file = fc.oneof(
      fc.tuple(name, fc.constantFrom('1', '2')),
      fc.tuple(fc.constant('dbt_project.yml'), fc.constantFrom('name: a', 'name: a\nmodel-paths: [sql]', 'name: [')),
      fc.constantFrom<[string, string]>(
        ['packages.yml', 'packages: [{local: lib}]'],
        ['lib/dbt_project.yml', 'name: lib'],
        ['.gitignore', 'etl\nlib'],
      ),
    );
    const step = fc.tuple(fc.constantFrom('write', 'write', 'delete', 'delete folder', 'type', 'close'), file);
    await fc.assert(
      fc.asyncProperty(fc.array(step, { maxLength: 25, size: 'max' }), async (steps) => {
        const { root, path, write } = folderOf({});
        const host = await open(root);
        const buffers = new Map<string, string>();
        for (const [action, [name, text]] of steps) {
          if (action === 'type') await host.edit(path(name), buffers.set(path(name), text).get(path(name))!);
          else if (action === 'close') await host.close((buffers.delete(path(name)), path(name)));
          else
            await host.changed(
              write({ [action === 'delete folder' ? name.split('/')[0] : name]: action === 'write' ? text : null }),
            );
        }
        const fresh = await open(root);
        for (const [each, text] of buffers) await fresh.edit(each, text);
        expect(textsIn(host)).toEqual(textsIn(fresh));
      }),
      { numRuns: 60 },
    );
  });
});

describe('writing', () => {
  const prefix = (path: string) => [{ kind: 'edit', path, edits: [{ start: 0, end: 0, text: '-- é\r\n' }] }] as const;

  it.each([
    ['UTF-8', (text: string) => Buffer.from(text)],
    ['UTF-8 with a mark', (text: string) => Buffer.from(`\uFEFF${text}`)],
    ['UTF-16', utf16],
    ['big-endian UTF-16', (text: string) => utf16(text).swap16()],
  ])('keeps %s and the mode', async (_, encode) => {
    const { root, path } = folderOf({ 'a.sql': encode('select 1') });
    chmodSync(path('a.sql'), 0o750);
    await applyChanges((await open(root)).workspace, prefix(path('a.sql')));
    expect(readFileSync(path('a.sql'))).toEqual(encode('-- é\r\nselect 1'));
    expect(statSync(path('a.sql')).mode & 0o777).toBe(0o750);
  });

  it('leaves alone what it would damage or overwrite', async () => {
    const { root, path, write } = folderOf({ 'latin.sql': Buffer.from("select 'é'", 'latin1'), 'b.sql': 'old' });
    const { workspace } = await open(root);
    write({ 'b.sql': 'newer' });
    await expect(applyChanges(workspace, prefix(path('latin.sql')))).rejects.toThrow('neither UTF-8 nor UTF-16');
    await expect(applyChanges(workspace, prefix(path('b.sql')))).rejects.toThrow('differs from what was read');
    await expect(
      applyChanges(workspace, [{ kind: 'rename', path: path('latin.sql'), to: path('b.sql') }]),
    ).rejects.toThrow('exists');
  });
});

it.each([
  ['C:\\Work\\my shop\\', ['c:/Work/my shop', 'c:/Work', 'c:/']],
  ['\\\\server\\share\\shop', ['//server/share/shop', '//server/share']],
])('spells the Windows folder %s and those around it', (native, folders) => {
  expect(foldersUpFrom(corePath(native, win32))).toEqual(folders);
});
