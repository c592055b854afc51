// The server follows real git with no word from the editor, which does not report changes under .git.
import { expect, it, vi } from 'vitest';
import { folderOf } from '../support/folder';
import { editorOn, problemsOf, PROJECT } from './editing';

const model = (key) => `{{ config(materialized='incremental', unique_key='${key}') }} select 1 as a, 2 as b, 3 as c`;
const WARNED = ['models/m.sql:1 unique-key-changed'];

const shows = (editor, problems) => vi.waitFor(() => expect(problemsOf(editor)).toEqual(problems), 20_000);

it.each(['main', 'team/live'])('follows every move of %s, back as well as forth', async (branch) => {
  const folder = folderOf({ ...PROJECT, 'models/m.sql': model('a') });
  folder.commit();
  const editor = await editorOn(folder);
  folder.git('branch', '-M', branch);
  for (const key of ['b', 'c', 'a']) {
    folder.write({ 'models/m.sql': model(key) });
    editor.touched('models/m.sql');
    await shows(editor, WARNED);
    folder.commit();
    await shows(editor, []);
    folder.git('update-ref', 'HEAD', 'HEAD^');
    await shows(editor, WARNED);
    folder.commit();
    await shows(editor, []);
    if (key === 'c') folder.git('pack-refs', '--all');
  }
});

it('takes up a repository that is made while it runs', async () => {
  const folder = folderOf({ ...PROJECT, 'models/m.sql': model('a') });
  const editor = await editorOn(folder);
  folder.write({ 'models/m.sql': model('b') });
  editor.touched('models/m.sql');
  await shows(editor, WARNED);
  folder.commit();
  await shows(editor, []);
});

it('says in the status why commits are not checked', async () => {
  const folder = folderOf({ ...PROJECT, 'models/m.sql': model('a') });
  folder.commit();
  const baselineIn = async (editor) =>
    (await editor.request('refreshLens/status', { uri: editor.uriOf('models/m.sql') })).facts.at(-1);
  const env = { ...process.env, HOME: folder.root, GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' };
  expect(await baselineIn(await editorOn(folder, { env }))).toMatchObject({
    value: 'as opened',
    explanation: expect.stringContaining('safe.directory'),
  });
  folder.git('branch', '--move', 'one');
  folder.git('branch', 'other');
  expect(await baselineIn(await editorOn(folder))).toMatchObject({ value: 'HEAD only', missing: true });
});
