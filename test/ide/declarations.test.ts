import fc from 'fast-check';
import { dump, load } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { declaredOf } from '../../server/src/analysis/declarations';
import { applyEdits } from '../../server/src/base/edit';
import { completionsAt } from '../../server/src/ide/completion/completion';
import { declarationChange } from '../../server/src/ide/declarations/declare';
import { EXPLAINING_RULES } from '../../server/src/lint/rehearsed';
import { RULES } from '../../server/src/lint/rules';
import { setValue } from '../../server/src/project/yaml/set-value';
import { applyFix, findingsIn, lint } from '../support/lint';
import { change, nodeOf, pathOf, projectOf, ROOT, workspaceOf } from '../support/workspace';
import { ask } from './cursor';

const LOAD = { 'models/fct.sql': "{{ config(materialized='incremental') }} select 1 as id" };
const TABLE = "{{ config(materialized='table') }} select 1 as id, 'a' as genre";
const BOOKS = 'source.shop.shop.books';
const sources = (tables) => `sources:\n  - name: shop\n    tables:\n${tables.replace(/^(?=.)/gm, '      ')}`;

/** Declares that no row of the input is deleted, and gives the file that says so, or the refusal. */
function declare(files, input = BOOKS, workspace = workspaceOf({ ...LOAD, ...files })) {
  const outcome = declarationChange(workspace, pathOf('models/fct.sql'), { input, key: 'deletes', value: false });
  if (outcome.refusal) return outcome.refusal;
  const text = outcome.text ?? applyEdits(workspace.files.get(outcome.path).text, outcome.edits);
  change(workspace, { [outcome.path]: text });
  expect(declaredOf(nodeOf(workspace, input)).deletes).toBe(false);
  return { [outcome.path.slice(ROOT.length + 1)]: text };
}

describe('declaring', () => {
  it.each([
    [
      'an entry with comments and columns',
      '- name: books # the catalogue\n  columns:\n    - name: id\n# end\n',
      '- name: books # the catalogue\n  config:\n    meta:\n      refresh_lens:\n        deletes: false\n  columns:\n    - name: id\n# end\n',
    ],
    ['flow style', '- {name: books}', '- {name: books, config: {meta: {refresh_lens: {deletes: false}}}}'],
    [
      'meta beside config',
      '- name: books\n  meta:\n    owner: ann\n',
      '- name: books\n  meta:\n    owner: ann\n    refresh_lens:\n      deletes: false\n',
    ],
    [
      'an empty meta',
      '- name: books\n  meta: # none yet\n',
      '- name: books\n  meta: # none yet\n    refresh_lens:\n      deletes: false\n',
    ],
    [
      'an earlier declaration',
      "- name: books\n  meta: {refresh_lens: {late: 2 days, deletes: 'yes'}}",
      '- name: books\n  meta: {refresh_lens: {late: 2 days, deletes: false}}',
    ],
    [
      'an alias',
      '- name: a\n  meta: &ours {owner: ann}\n- name: books\n  meta: *ours # shared\n',
      '- name: a\n  meta: &ours {owner: ann}\n- name: books\n  meta: {<<: *ours, refresh_lens: {deletes: false}} # shared\n',
    ],
    [
      'a merge key',
      '- &first\n  name: a\n  meta: {owner: ann}\n- <<: *first\n  name: books\n',
      '- &first\n  name: a\n  meta: {owner: ann}\n- <<: *first\n  name: books\n  meta:\n    owner: ann\n    refresh_lens:\n      deletes: false\n',
    ],
  ])('keeps %s, with either line ending', (_, before, after) => {
    for (const ending of ['\n', '\r\n']) {
      const file = (tables) => ({ 'models/sources.yml': sources(tables).replaceAll('\n', ending) });
      expect(declare(file(before))).toEqual(file(after));
    }
  });

  it('writes a source’s meta outside config for a dbt before 1.10', () => {
    const files = { 'models/sources.yml': sources('- {name: books}'), '/env/dbt/version.py': 'version = "1.9.4"' };
    const workspace = workspaceOf({ ...LOAD, ...files });
    workspace.dbtIncludes.set(new Map([[projectOf(workspace).root, '/env/dbt/include']]));
    expect(declare({}, BOOKS, workspace)['models/sources.yml']).toContain('{name: books, meta: {refresh_lens');
  });

  it('keeps what the table inherited until now', () => {
    const files = {
      'models/sources.yml': sources('- {name: books, meta: {refresh_lens: {updates: true, late: 36 hours}}}'),
      'models/dim.sql': "{{ config(materialized='table') }} select genre from {{ source('shop', 'books') }}",
    };
    expect(load(declare(files, 'model.shop.dim')['models/dim.yml'])).toEqual({
      version: 2,
      models: [
        { name: 'dim', config: { meta: { refresh_lens: { updates: ['genre'], deletes: false, late: '36 hours' } } } },
      ],
    });
  });

  it('adds an entry to the folder’s shared file, and not to another model’s own', () => {
    const described = 'models:\n- name: fct\n  description: >\n    Facts.';
    expect(declare({ 'models/dim.sql': TABLE, 'models/schema.yml': described }, 'model.shop.dim')).toEqual({
      'models/schema.yml': `${described}\n- name: dim\n  config:\n    meta:\n      refresh_lens:\n        deletes: false`,
    });
    const apart = declare({ 'models/dim.sql': TABLE, 'models/fct.yml': described }, 'model.shop.dim');
    expect(Object.keys(apart)).toEqual(['models/dim.yml']);
  });

  it('describes a seed, and one version of a model', () => {
    expect(declare({ 'seeds/genres.csv': 'id\n1' }, 'seed.shop.genres')['seeds/genres.yml']).toContain('seeds:');
    const files = { 'models/dim_v1.sql': TABLE, 'models/dim.yml': 'models: [{name: dim, versions: [{v: 1}]}]' };
    expect(declare(files, 'model.shop.dim.v1')['models/dim.yml']).toContain('{v: 1, config: {meta:');
  });

  it.each([
    [
      { 'models/sources.yml': sources('- name: books\n  meta: &ours {a: 1}\n- name: b\n  meta: *ours') },
      BOOKS,
      'shares',
    ],
    [{ 'models/sources.yml': sources('- name: books\n- name: "b') }, BOOKS, 'not valid YAML'],
    [{ 'models/dim.sql': "{{ config(meta={'refresh_lens': {'late': 0}}) }} select 1" }, 'model.shop.dim', 'config()'],
    [{}, 'table.raw.books', 'no source or model'],
  ])('refuses what would do harm or nothing: %j', (files, input, reason) => {
    expect(declare(files, input)).toContain(reason);
  });

  it.each([
    [undefined, 'tables:\n  raw.books:\n    deletes: false\n'],
    ['# Ours', '# Ours\ntables:\n  raw.books:\n    deletes: false\n'],
    [
      'dialect: postgres\nrules:\n  empty-window: off\n',
      'dialect: postgres\nrules:\n  empty-window: off\ntables:\n  raw.books:\n    deletes: false\n',
    ],
    ['tables:\n  Books: { key: id }\n', 'tables:\n  Books: { key: id, deletes: false }\n'],
  ])('writes a script’s table into the refresh-lens.yml %j', (before, after) => {
    const workspace = workspaceOf({
      'loads/a.sql': 'insert into t select * from raw.books',
      'refresh-lens.yml': before ?? null,
    });
    const declaration = { input: 'table.raw.books', key: 'deletes', value: false } as const;
    const { path, text, edits } = declarationChange(workspace, pathOf('loads/a.sql'), declaration);
    expect([path, text ?? applyEdits(before, edits)]).toEqual([pathOf('refresh-lens.yml'), after]);
  });

  it('sets a value in any layout, as another parser reads it', () => {
    const key = fc.constantFrom('a', 'b', 'c', 'on', 'two words');
    const { map } = fc.letrec((tie) => ({
      value: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(1, null, 'x: #y', 'one\ntwo', '{}', ''),
        fc.array(tie('value'), { maxLength: 2 }),
        tie('map'),
      ),
      map: fc.dictionary(key, tie('value'), { noNullPrototype: true }),
    }));
    const layout = fc.record({ flowLevel: fc.integer({ min: -1, max: 3 }), indent: fc.constantFrom(2, 4) });
    fc.assert(
      fc.property(map, layout, fc.array(key, { minLength: 1, maxLength: 3 }), (data, options, path) => {
        const text = dump(data, { ...options, noRefs: true });
        const wanted = load(text);
        let holder = wanted;
        for (const step of path.slice(0, -1)) {
          fc.pre(!Array.isArray(holder[step]) && (typeof holder[step] === 'object' || holder[step] === undefined));
          holder = holder[step] ??= {};
        }
        holder[path.at(-1)] = '2 days';
        expect(load(applyEdits(text, [setValue({ path: '/a.yml', text }, path, '2 days')]))).toEqual(wanted);
      }),
    );
  });
});

describe('completion', () => {
  const labels = (files) =>
    ask(completionsAt, files).items.flatMap(({ kind, label }) => (kind === 'snippet' ? [] : label));
  const KEYS = ['updates', 'deletes', 'duplicates', 'late'];

  it.each([
    ['ref‸', ['refresh_lens']],
    ['refresh_lens:\n          ‸', KEYS],
    ['refresh_lens: {deletes: true, du‸}', KEYS],
    ['refresh_lens:\n          deletes: ‸', ['true', 'false']],
    ['refresh_lens: {updates: ‸}', ['true', 'false', 'id', 'genre']],
    ['refresh_lens: {updates: [id, g‸]}', ['id', 'genre']],
    ['refresh_lens:\n          updates:\n          - ‸', ['id', 'genre']],
    ['refresh_lens: {late: 0} # ‸', []],
    ['owner:\n          ‸', []],
  ])('in meta, of %j', (typed, expected) => {
    const properties = `models:\n  - name: dim\n    config:\n      meta:\n        ${typed}\n`;
    for (const ending of ['\n', '\r\n'])
      expect(labels({ 'models/dim.sql': TABLE, 'models/dim.yml': properties.replaceAll('\n', ending) })).toEqual(
        expected,
      );
  });

  it('in dbt_project.yml and refresh-lens.yml', () => {
    expect(labels({ 'dbt_project.yml': 'name: shop\nmodels:\n  +meta:\n    refresh_lens: {‸}' })).toEqual(KEYS);
    expect(labels({ 'refresh-lens.yml': 'tables:\n  raw.orders:\n    ‸' })).toEqual([...KEYS, 'key']);
    expect(labels({ 'refresh-lens.yml': 'tables:\n  ‸' })).toEqual([]);
  });
});

describe('invalid-declaration', () => {
  const described = (meta) => ({ 'models/dim.sql': TABLE, 'models/dim.yml': `models: [{name: dim, meta: {${meta}}}]` });

  it.each([
    ['refresh_lens: {delete: true}', 'refresh_lens: {deletes: true}'],
    ['refresh_lens: {updates: [id, genr]}', 'refresh_lens: {updates: [id, genre]}'],
    ['refresh-lens: {late: 2 days}', 'refresh_lens: {late: 2 days}'],
  ])('respells %s', (wrong, right) => {
    const workspace = workspaceOf(described(wrong));
    expect(applyFix(workspace, findingsIn(workspace, 'invalid-declaration')[0])).toBe(
      described(right)['models/dim.yml'],
    );
    expect(findingsIn(workspace)).toEqual([]);
  });

  it.each(['true', '{late: 2}', '{deletes: often}', '{updates: {a: b}}', '{key: id}'])('reports %s', (declaration) => {
    expect(lint(described(`refresh_lens: ${declaration}`), { rule: 'invalid-declaration' })).toHaveLength(1);
  });

  it('reports a config() call, and a folder’s declaration once', () => {
    const files = {
      'dbt_project.yml': 'name: shop\nprofile: shop\nmodels:\n  +meta: {refresh_lens: {updates: [status], lte: 1 day}}',
      'models/a.sql': TABLE,
      'models/b.sql': "{{ config(meta={'refresh_lens': {'updates': ['nothing']}}) }} select 1 as id",
    };
    expect(lint(files)).toEqual(['invalid-declaration dbt_project.yml:4:45', 'invalid-declaration models/b.sql:1:47']);
  });

  it('is silent on what it cannot know, and on letter case', () => {
    expect(
      lint({ 'models/s.yml': sources('- {name: a, columns: [{name: id}], meta: {refresh_lens: {updates: [b]}}}') }),
    ).toEqual([]);
    expect(
      lint(described(`refresh_lens: {updates: GENRE, late: "{{ env_var('LATE') }}"}, refresh_days: 1`), {
        env: null,
        rule: 'invalid-declaration',
      }),
    ).toEqual([]);
  });
});

it('names only rules that exist as explaining a failure', () => {
  expect(Object.keys(EXPLAINING_RULES).filter((name) => !RULES.has(name))).toEqual([]);
});
