import { expect, it } from 'vitest';
import { remembered } from '../../server/src/base/query';
import { configLayersOf } from '../../server/src/project/config-layers';
import { declarationOf } from '../../server/src/project/declaration';
import { macrosOf } from '../../server/src/project/macros';
import { nodesNamed, sourcesNamed } from '../../server/src/project/names';
import { nodesOf } from '../../server/src/project/nodes';
import { scriptsOf } from '../../server/src/project/scripts';
import { change, nodeOf, projectOf, workspaceOf, type Files } from '../support/workspace';

/** Which of a few readers run again after an edit. */
function rerunBy(edit: Files) {
  const workspace = workspaceOf({
    'models/a.sql': '',
    'models/b.sql': '',
    'models/a.yml':
      'models: [{name: a, columns: [{name: id, tests: [unique]}]}]\nsources: [{name: erp, tables: [{name: pay}]}]',
    'models/b.yml': 'models: [{name: b}]',
    'macros/m.sql': '{% macro m() %}{% endmacro %}',
    'snapshots/s.sql': '{% snapshot s %}{% endsnapshot %}',
    'etl/load.sql': '',
  });
  const [project, a, b] = [projectOf(workspace), nodeOf(workspace, 'a'), nodeOf(workspace, 'b')];
  let ran: string[] = [];
  const readers = Object.entries({
    nodes: () => nodesOf(project),
    macros: () => macrosOf(project),
    scripts: () => scriptsOf(workspace),
    ref: () => [nodesNamed(project, 'a'), sourcesNamed(project, 'erp', 'pay')],
    a: () => [declarationOf(a), configLayersOf(a)],
    b: () => [declarationOf(b), configLayersOf(b)],
  }).map(([name, read]) => remembered(() => [ran.push(name), read()]));
  readers.forEach((read) => read());
  ran = [];
  change(workspace, edit);
  readers.forEach((read) => read());
  return ran;
}

it.each([
  [{ 'models/a.sql': 'select 1' }, []],
  [{ 'macros/m.sql': '\n{% macro m(x) %}1{% endmacro %}' }, []],
  [{ 'snapshots/s.sql': '{% snapshot s %}select 1{% endsnapshot %}' }, []],
  [{ 'etl/load.sql': 'select 1' }, []],
  [
    {
      'models/a.yml':
        '\nmodels: [{name: a, description: x, columns: [{name: id, tests: [unique]}]}]\nsources: [{name: erp, tables: [{name: pay}]}]',
    },
    ['a'],
  ],
  [{ 'macros/m.sql': '{% macro n() %}{% endmacro %}' }, ['macros']],
  [{ 'models/c.sql': '' }, ['nodes']],
])('the edit %j disturbs only %j', (edit, expected) => {
  expect(rerunBy(edit)).toEqual(expected);
});
