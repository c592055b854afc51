import fc from 'fast-check';
import { expect, test } from 'vitest';
import { textAt, type Location } from '../../server/src/base/source-file';
import { compiled, compiledHooks } from '../../server/src/compile/compiled';
import { configOf } from '../../server/src/compile/config';
import { childrenOf, isOnCycle, parentsOf } from '../../server/src/compile/graph';
import { referencesOf } from '../../server/src/compile/references';
import { relationOf } from '../../server/src/compile/relation';
import { nodesOf } from '../../server/src/project/nodes';
import type { Workspace } from '../../server/src/project/workspace';
import { change, profileFor, projectOf, workspaceOf, type Files } from '../support/workspace';

const MODELS = [
  null,
  'select 1 as id',
  "select * from {{ ref('a') }}",
  "{{ config(materialized='ephemeral') }} select * from {{ ref('b') }}",
  "{{ config(materialized='incremental', post_hook='analyze {{ this }}') }} select 1 {{ newer() }}",
  "{{ config(enabled=false) }} select {{ var('n') }}",
  "{{ config(schema=env_var('UNSET'), alias=var('n', 'x')) }} select 2 as other",
  "\n{{ config(schema=env_var('UNSET')) }} select {% if %}",
  "select {{ adapter.get_columns_in_relation(ref('c')) | map(attribute='name') | join(',') }}",
  '{% if execute %}{{ graph.nodes.values() | map(attribute="alias") | join }}{% endif %}',
];

const VERSIONS: Record<string, (string | null)[]> = {
  'models/a.sql': MODELS,
  'models/b.sql': MODELS,
  'models/c.sql': MODELS,
  'models/a.yml': [
    null,
    'models: [{name: a, config: {schema: s}, columns: [{name: id, tests: [unique]}]}]',
    'models: [',
  ],
  'macros/m.sql': [
    null,
    "{% macro newer() %}{% if is_incremental() %}where {{ ref('c') }}{% endif %}{% endmacro %}",
    '{% macro generate_schema_name(custom, node) %}{{ custom or node.name }}{% endmacro %}',
    '{% macro generate_schema_name(custom, node) %}fixed{% endmacro %}',
  ],
  'dbt_project.yml': ['', 'vars: {n: one}', 'quoting: {schema: false}'].map(
    (text) => `name: shop\nprofile: shop\n${text}`,
  ),
  'profiles.yml': [null, profileFor('postgres'), profileFor('bigquery')],
};

const edits = fc.oneof(
  ...Object.entries(VERSIONS).map(([path, texts]) =>
    fc.constantFrom(...texts).map((text): Files => ({ [path]: text })),
  ),
);

function answersOf(workspace: Workspace) {
  const place = (location: Location | undefined) =>
    location && {
      isCurrent: workspace.files.get(location.file.path) === location.file,
      start: location.start,
      text: textAt(location),
    };
  return nodesOf(projectOf(workspace)).map((node) => ({
    config: configOf(node),
    relation: relationOf(node),
    edges: [parentsOf(node), childrenOf(node)].map((nodes) => nodes.map(({ id }) => id)),
    isOnCycle: isOnCycle(node),
    references: referencesOf(node).map(({ location, resolution, hidden }) => [
      place(location),
      resolution.kind,
      hidden,
    ]),
    runs: [compiled(node, 'first'), compiled(node, 'incremental'), ...compiledHooks(node, 'incremental')].map(
      (result) => ({
        sql: result.sql,
        places: [...result.errors, ...result.unknowns, ...result.map.segments.map(({ piece }) => piece)].map(
          ({ location }) => place(location),
        ),
      }),
    ),
  }));
}

test('after any edits, every answer and location equals that of a fresh workspace', () => {
  fc.assert(
    fc.property(fc.array(edits, { minLength: 8, maxLength: 16 }), (steps) => {
      const files: Files = { 'models/a.sql': MODELS[1], 'models/b.sql': MODELS[2] };
      const workspace = workspaceOf(files);
      for (const step of steps) {
        change(workspace, step);
        expect(answersOf(workspace)).toEqual(answersOf(workspaceOf(Object.assign(files, step))));
      }
    }),
    { numRuns: 25 },
  );
});
