import { onTestFinished } from 'vitest';
import { folderOf } from '../support/folder';
import { profileFor } from '../support/workspace';
import { Editor } from './client.mjs';

export const PROJECT = { 'dbt_project.yml': 'name: shop\nprofile: shop\n', 'profiles.yml': profileFor('postgres') };

/** A server on a folder, which has checked it once. A fault that it logs fails the test. It rehearses only if given settings. */
export async function editorOn(folder, options = {}) {
  const editor = await Editor.start(folder.root, { settings: { rehearse: false }, ...options });
  onTestFinished(async () => {
    await editor.stop();
    const fault = editor.received.find(({ method }) => method === 'window/logMessage');
    if (fault) throw new Error(fault.params.message);
  });
  await editor.settled();
  return editor;
}

export async function editing(files, options = {}) {
  const folder = folderOf({ ...PROJECT, ...files });
  return { folder, editor: await editorOn(folder, options) };
}

/** As `path:line rule`. */
export const problemsOf = (editor) =>
  [...editor.diagnostics]
    .flatMap(([path, diagnostics]) => diagnostics.map(({ range, code }) => `${path}:${range.start.line + 1} ${code}`))
    .sort();
