// The work on a project with no open file is forgotten, and its findings must still follow every change.
import { expect, it } from 'vitest';
import { folderOf } from '../support/folder';
import { profileFor } from '../support/workspace';
import { editorOn, problemsOf } from './editing';

const NAMES = ['a', 'b', 'c'];
const MACRO = 'shared/columns.sql';
const columns = (list) => `{% macro columns() %}${list}{% endmacro %}`;

const projectFiles = (name) => [
  [`${name}/dbt_project.yml`, `name: ${name}\nprofile: shop\nmacro-paths: [../shared]\n`],
  [`${name}/profiles.yml`, profileFor('postgres')],
  [`${name}/models/parent.sql`, 'select {{ columns() }}'],
  [
    `${name}/models/child.sql`,
    "{{ config(materialized='incremental', unique_key='id') }} select * from {{ ref('parent') }}",
  ],
];

async function editingProjects() {
  const folder = folderOf({ ...Object.fromEntries(NAMES.flatMap(projectFiles)), [MACRO]: columns('1 as id') });
  const editor = await editorOn(folder);
  const save = (files) => {
    folder.write(files);
    editor.touched(...Object.keys(files));
    return editor.settled();
  };
  return { editor, save };
}

const pathsWith = (editor, rule) =>
  problemsOf(editor)
    .filter((problem) => problem.endsWith(rule))
    .map((problem) => problem.split(':')[0]);

const CHILDREN = NAMES.map((name) => `${name}/models/child.sql`);

it('checks each project again when one of its files is saved, twice over', async () => {
  const { editor, save } = await editingProjects();
  for (const name of [...NAMES, ...NAMES]) {
    await save({ [`${name}/models/parent.sql`]: 'select 1 as other' });
    expect(pathsWith(editor, 'key-not-in-output')).toEqual([`${name}/models/child.sql`]);
    await save({ [`${name}/models/parent.sql`]: 'select 1 as id' });
    expect(pathsWith(editor, 'key-not-in-output')).toEqual([]);
  }
});

it('checks a file that comes into a forgotten project', async () => {
  const { editor, save } = await editingProjects();
  await save({ 'a/models/new.sql': "{{ config(materialized='incremental', unique_key='id') }} select 1 as other" });
  expect(pathsWith(editor, 'key-not-in-output')).toEqual(['a/models/new.sql']);
});

it('checks all projects again when a macro that they share changes, saved or not', async () => {
  const { editor, save } = await editingProjects();
  await save({ [MACRO]: columns('1 as other') });
  expect(pathsWith(editor, 'key-not-in-output')).toEqual(CHILDREN);
  editor.open(MACRO);
  editor.edit(MACRO, 'other', 'id');
  await editor.settled();
  expect(pathsWith(editor, 'key-not-in-output')).toEqual([]);
  editor.close(MACRO);
  await editor.settled();
  expect(pathsWith(editor, 'key-not-in-output')).toEqual(CHILDREN);
});

it('answers in a project that was forgotten as in one that was not', async () => {
  const { editor } = await editingProjects();
  const answersIn = async (name) => {
    const path = `${name}/models/child.sql`;
    editor.open(path);
    await editor.settled();
    const places = await editor.request('textDocument/definition', editor.at(path, 'parent', 1));
    const { contents } = await editor.request('textDocument/hover', editor.at(path, 'parent', 1));
    expect(contents.value).toContain('child');
    return places.map(({ uri, targetUri }) => editor.pathOf(uri ?? targetUri));
  };
  for (const name of NAMES) expect(await answersIn(name)).toEqual([`${name}/models/parent.sql`]);
});

it("knows a model's neighbours in a script that names it, whichever project it is in", async () => {
  const { editor, save } = await editingProjects();
  await save({ 'load.sql': 'insert into report select id from elsewhere;' });
  editor.open('load.sql');
  for (const name of NAMES) {
    await save({
      [`${name}/models/${name}_orders.sql`]: 'select 1 as id',
      [`${name}/models/${name}_totals.sql`]: `select id from {{ ref('${name}_orders') }}`,
    });
  }
  for (const name of NAMES) {
    editor.edit('load.sql', editor.textOf('load.sql'), `insert into report select id from main.${name}_orders;`);
    await editor.settled();
    const { contents } = await editor.request('textDocument/hover', editor.at('load.sql', '_orders'));
    expect(contents.value).toMatch(/\*\*Children:\*\* \[.*totals\]/);
    expect(contents.value).toContain('**Read by:** [load');
  }
});
