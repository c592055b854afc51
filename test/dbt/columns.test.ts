import { describe, expect, test } from 'vitest';
import { schemaOf } from '../../server/src/semantic/schema';
import { nodeOf } from '../support/workspace';
import { COLUMNS, COLUMNS_OF } from './fixtures/columns';
import { CONTEXT, CONTEXT_ENV } from './fixtures/context';
import { RESOURCES } from './fixtures/resources';
import { dbtProject } from './harness/project';

describe.each(['postgres', 'duckdb'] as const)('on %s, each relation has the columns that we expect', (adapter) => {
  test.each([
    ['every kind of node', RESOURCES],
    ['the context', CONTEXT],
    ['ways to name columns', { ...COLUMNS, ...COLUMNS_OF[adapter] }],
  ])('%s', async (_, files) => {
    const project = await dbtProject(files, adapter, CONTEXT_ENV);
    await project.dbt('build', '--exclude-resource-type', 'test');
    const workspace = project.workspace();
    const nodes: { unique_id: string; relation_name?: string; resource_type: string }[] = Object.values(
      project.manifest().nodes,
    );
    const built = nodes.filter(
      (node) => node.relation_name && ['model', 'seed', 'snapshot'].includes(node.resource_type),
    );
    expect(built.length).toBeGreaterThan(5);

    for (const { unique_id: id, relation_name: relation } of built) {
      const stored = (await project.query(`select * from ${relation} limit 0`)).columns;
      const { columns, gap } = schemaOf(nodeOf(workspace, id));
      // DuckDB keeps a name's case as written, and Postgres folds it.
      const ours = columns.map(({ name, key }) => (adapter === 'duckdb' ? name : key));
      expect.soft({ id, columns: ours, gap }).toEqual({ id, columns: stored, gap: undefined });
    }
  });
});
