// What the server forgets of a project that no open file needs, and which changes make it check that project again.
import { expect, it } from 'vitest';
import { checkOrderOf } from '../../server/src/lint/check-order';
import { checkInTurn } from '../../server/src/lint/check-workspace';
import { IdleProjects } from '../../server/src/lsp/idle-projects';
import { Job } from '../../server/src/lsp/job';
import { nodesInFile } from '../../server/src/project/nodes';
import { fileAt } from '../../server/src/project/workspace';
import { parseYaml } from '../../server/src/project/yaml/parse';
import { change, pathOf, profileFor, workspaceOf } from '../support/workspace';

const projectFiles = (name) => ({
  [`${name}/dbt_project.yml`]: `name: ${name}\nprofile: shop\n`,
  [`${name}/profiles.yml`]: profileFor('postgres'),
  [`${name}/models/m.sql`]: "select 1 as id, '{{ run_started_at }}' as loaded_at",
  [`${name}/models/m.yml`]: 'models: [{name: m, columns: [{name: id, tests: [unique]}]}]',
});

function twoProjects(executor = { isRunning: false }) {
  const workspace = workspaceOf({ ...projectFiles('a'), ...projectFiles('b') }, { edit: {} });
  const projects = new IdleProjects({ workspace, openDocuments: new Map() }, executor);
  /** Gives the names of the projects that were checked. */
  async function checkAll() {
    const checked = [];
    for (const project of projects.sorted().idle) {
      await projects.checkIfChanged(project, new Job(), async (reads) => {
        checked.push(project.name);
        reads.recorded(() => checkOrderOf(project).map((path) => checkInTurn(workspace, path)));
      });
    }
    return checked;
  }
  const workOn = (name) => [
    nodesInFile(workspace, pathOf(`${name}/models/m.sql`))[0],
    parseYaml(fileAt(workspace, pathOf(`${name}/models/m.yml`))),
  ];
  /** For a node and a tree of each project, whether it is still there after the check. */
  async function keptByCheck() {
    const before = ['a', 'b'].flatMap(workOn);
    await checkAll();
    return ['a', 'b'].flatMap(workOn).map((each, index) => each === before[index]);
  }
  return { workspace, checkAll, keptByCheck };
}

it('forgets the nodes and trees of all projects but the last', async () => {
  expect(await twoProjects().keptByCheck()).toEqual([false, false, true, true]);
});

it('forgets nothing while a unit test may hold a node', async () => {
  expect(await twoProjects({ isRunning: true }).keptByCheck()).toEqual([true, true, true, true]);
});

it.each([
  ['an edit', { 'b/models/m.sql': 'select 2 as id' }],
  ['a new model', { 'b/models/n.sql': 'select 1 as id' }],
  ['a deleted file', { 'b/models/m.yml': null }],
])('does not check a forgotten project again after %s in another', async (_, files) => {
  const { workspace, checkAll } = twoProjects();
  expect(await checkAll()).toEqual(['a', 'b']);
  change(workspace, files);
  expect(await checkAll()).not.toContain('a');
  change(workspace, { 'a/models/m.sql': 'select 3 as id' });
  expect(await checkAll()).toContain('a');
});

it('does not check a forgotten project again because time has passed', async () => {
  const { workspace, checkAll } = twoProjects();
  await checkAll();
  workspace.now.set(new Date('2024-05-07T00:00:00Z'));
  expect(await checkAll()).not.toContain('a');
});
