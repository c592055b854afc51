import { expect, it } from 'vitest';
import { applyEdits } from '../../server/src/base/edit';
import { declarationChange } from '../../server/src/ide/declarations/declare';
import { pathOf, ROOT } from '../support/workspace';
import { dbtProject } from './harness/project';

const TABLE = "{{ config(materialized='table') }} select 1 as id";

it('dbt accepts each declaration that the editor writes, and keeps the meta beside it', async () => {
  const project = await dbtProject(
    {
      'models/fct.sql': "{{ config(materialized='incremental') }} select 1 as id",
      'models/undescribed/plain.sql': TABLE,
      'models/old_style.sql': TABLE,
      'models/aliased.sql': TABLE,
      'models/versioned_v1.sql': TABLE,
      'seeds/genres.csv': 'id\n1\n',
      'models/schema.yml': `sources:
  - name: raw
    meta: &ours {owner: ann}
    tables:
      - name: books
models:
  - name: old_style
    meta: {owner: ann}
  - name: aliased
    config:
      meta: *ours
  - name: versioned
    meta: {owner: ann}
    versions:
      - v: 1
`,
    },
    'duckdb',
  );
  const owned = ['source.shop.raw.books', 'model.shop.old_style', 'model.shop.aliased', 'model.shop.versioned.v1'];
  const inputs = [...owned, 'model.shop.plain', 'seed.shop.genres'];
  for (const input of inputs) {
    const workspace = project.workspace();
    const change = declarationChange(workspace, pathOf('models/fct.sql'), { input, key: 'late', value: '3 days' });
    const text = change.text ?? applyEdits(workspace.files.get(change.path).text, change.edits);
    project.write({ [change.path.slice(ROOT.length + 1)]: text });
  }
  await project.dbt('parse');
  const { nodes, sources } = project.manifest();
  for (const input of inputs) {
    expect((nodes[input] ?? sources[input]).config.meta, input).toEqual({
      ...(owned.includes(input) && { owner: 'ann' }),
      refresh_lens: { late: '3 days' },
    });
  }
});
