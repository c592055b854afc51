import { describe, expect, test } from 'vitest';
import { textAt } from '../../server/src/base/source-file';
import { Unknown } from '../../server/src/base/unknown';
import { compiled, compiledHooks } from '../../server/src/compile/compiled';
import { compiledScript } from '../../server/src/compile/script';
import { configOf } from '../../server/src/compile/config';
import { parentsOf } from '../../server/src/compile/graph';
import { relationOf } from '../../server/src/compile/relation';
import { nodeOf, scriptOf, workspaceOf, type Files, type Options } from '../support/workspace';

function compile(sql: string, files: Files = {}, options?: Options) {
  const node = nodeOf(workspaceOf({ 'models/m.sql': sql, ...files }, options), 'm');
  const result = compiled(node, 'first');
  return {
    ...result,
    node,
    labels: result.unknowns.map(({ label }) => label),
    parents: parentsOf(node).map(({ name }) => name),
  };
}

describe('what the files do not give is an unknown, and no error', () => {
  test.each([
    ["{{ env_var('TENANT') }}", 'env_var TENANT'],
    ["{{ var('day') }}", 'var day'],
    ["{% if execute %}{{ run_query('select 1').columns[0].values() | join(',') }}{% endif %}", 'run_query'],
    [
      "{% call statement('n', fetch_result=true) %}select 1{% endcall %}{{ load_result('n')['data'][0][0] if execute }}",
      'statement n',
    ],
    ["{{ adapter.get_relation('dw', 'main', 'elsewhere') }}", 'adapter.get_relation'],
    ["{{ adapter.list_schemas('dw') }}", 'adapter.list_schemas'],
    ['{{ invocation_args_dict.select }}', 'invocation_args_dict'],
    ['{{ get_merge_sql(this, this) }}', 'dbt.get_merge_sql'],
    ['{{ model.checksum.checksum }}', 'node.checksum'],
    ["{{ ref('finance', 'ledger') }}", 'ref ledger'],
  ])('%s', (sql, label) => {
    expect(compile(sql)).toMatchObject({ sql: `«unknown: ${label}»`, labels: [label], errors: [] });
  });

  test('an error in a branch that an unknown decides is not reported', () => {
    const { errors, labels } = compile(
      "{% if not env_var('KEY') %}{{ exceptions.raise_compiler_error('no key') }}{% endif %}select 1",
    );
    expect({ errors, labels }).toEqual({ errors: [], labels: ['env_var KEY'] });
  });

  test('config under such a branch is not a fact', () => {
    const { node } = compile(
      "{% if env_var('BIG') %}{{ config(materialized='table') }}{% else %}{{ config(materialized='incremental') }}{% endif %}",
    );
    expect(configOf(node).get('materialized')).toBeInstanceOf(Unknown);
  });

  test('with no profile, the database and schema are unknown and the rest of a name is kept', () => {
    const { sql, errors, node } = compile("{{ config(schema='marts') }}{{ this }}", { 'profiles.yml': null });
    expect({ sql, errors }).toEqual({
      sql: expect.stringMatching(/^"«unknown: [^»]+»"\."«unknown: [^»]+»_marts"\."m"$/),
      errors: [],
    });
    expect(relationOf(node)).toMatchObject({
      database: expect.any(Unknown),
      schema: expect.any(Unknown),
      identifier: 'm',
    });
  });

  test('with no profile, a dispatch that depends on the adapter says so and keeps its edges', () => {
    const macros = "{% macro default__pick() %}{{ ref('a') }}{% endmacro %}{% macro bigquery__pick() %}{% endmacro %}";
    const { labels, parents } = compile("{{ adapter.dispatch('pick')() }}", {
      'profiles.yml': null,
      'macros/pick.sql': macros,
      'models/a.sql': '',
    });
    expect(labels).toContain('adapter for pick');
    expect(parents).toEqual(['a']);
  });

  test('an undefined macro is an error, unless the adapter may ship it', () => {
    const errorsOf = (macro: string, adapter?: string) =>
      compile(`{{ ${macro}() }}`, adapter ? {} : { 'profiles.yml': null }, { adapter }).errors.length;
    expect([
      errorsOf('on_cluster_clause', 'clickhouse'),
      errorsOf('on_cluster_clause'),
      errorsOf('anything', 'teradata'),
    ]).toEqual([0, 0, 0]);
    expect([errorsOf('on_cluster_clause', 'postgres'), errorsOf('anything')]).toEqual([1, 1]);
  });

  test('a name that a script does not define', () => {
    const workspace = workspaceOf({
      'load.sql.j2': '{% for n in range(2) %}select {{ n }}, {{ params.day }};{% endfor %}',
    });
    expect(compiledScript(scriptOf(workspace, 'load.sql.j2')).sql).toBe(
      'select 0, «unknown: params.day»;select 1, «unknown: params.day»;',
    );
  });

  const script = (text) => compiledScript(scriptOf(workspaceOf({ 'load.sql': text }), 'load.sql'));

  test.each([
    ["select '{{ ds }}', {{ 1 + 1 }}", "select '{{ ds }}', 2"],
    ["select '{{ params['day'] }}'", "select '«unknown: params day»'"],
    ['select 1{% if true %}, 2{% endif %}{# c #}', 'select 1, 2'],
  ])('the plain script %s is a template', (text, sql) => expect(script(text)).toMatchObject({ sql, errors: [] }));

  test.each([
    "select '{{1,2},{3,4}}', '{{1,2}}', '{{a,b}}', '{{a}}', '{{ 1 }}', '{{ a, b }}'",
    `select '{"a": {"b": 1}}' where a like '{%' and b like '%}' -- {% if`,
    'select {{ .Values.day }}',
  ])('the plain script %s is not', (sql) => expect(script(sql)).toMatchObject({ sql, errors: [] }));

  test('a parent that may be ephemeral', () => {
    const parent = { 'models/p.sql': "{{ config(materialized=env_var('HOW')) }}select 1" };
    expect(compile("{{ ref('p') }}", parent).labels).toEqual(['materialization of p']);
  });

  test.each([
    ['{{ push(l) }}', '«unknown: var on»'],
    ["{{ adapter.dispatch('push')(l) }}", '«unknown: var on»'],
    ["{% set m = adapter.dispatch('push') %}{{ m(l) }}", '«unknown: var on»'],
    ["{{ adapter.dispatch('pu' ~ 'sh')(l) }}", '«unknown: var on»'],
    ["{{ adapter.dispatch('show')(l) }}", '[]'],
  ])('a list that the skipped %s may change', (call, sql) => {
    const macros = `{% macro push(l) %}{{ return(adapter.dispatch('push')(l)) }}{% endmacro %}
      {% macro default__push(l) %}{% do l.append(1) %}{% endmacro %}{% macro default__show(l) %}{{ l }}{% endmacro %}`;
    const model = `{% set l = [] %}{% if not var('on') %}${call}{% endif %}{{ l }}`;
    expect(compile(model, { 'macros/m.sql': macros }).sql).toBe(sql);
  });
});

describe('secrets', () => {
  test('never reach SQL, hooks, config or messages', () => {
    const secret = "env_var('DBT_ENV_SECRET_KEY')";
    const { node, ...result } = compile(
      `{{ config(post_hook="grant {{ ${secret} }}", meta={'key': ${secret}}) }}{{ ${secret} }} {{ target.password }} {{ target }}`,
      {
        'profiles.yml':
          'shop: {target: dev, outputs: {dev: {type: postgres, dbname: dw, schema: main, password: hunter2}}}',
      },
      { env: { DBT_ENV_SECRET_KEY: 'hunter2' } },
    );
    const shown = [
      result.sql,
      ...result.unknowns.map(({ reason }) => reason),
      ...compiledHooks(node, 'first').map(({ sql }) => sql),
    ];
    expect(shown.join()).not.toContain('hunter2');
    expect(configOf(node).get('meta')).toEqual(new Map([['key', expect.any(Unknown)]]));
  });

  test('an untrusted workspace does not take a default for the variable’s value', () => {
    expect(compile("{{ env_var('REGION', 'eu') }}", {}, { env: null }).sql).toBe('«unknown: env_var REGION»');
  });
});

describe('a package that is not installed', () => {
  const declared = (address: string): Files => ({
    'packages.yml': `packages: [{package: ${address}, version: 1.0.0}]`,
    'models/a.sql': '',
    'models/b.sql': '',
    'models/sources.yml': 'sources: [{name: raw, tables: [{name: events}]}]',
  });

  test('has its calls recorded with where each argument was written', () => {
    const { sql, calls } = compile(
      "{% set keys = ['id', 'day'] %}{{ dbt_utils.generate_surrogate_key(keys) }}",
      declared('dbt-labs/dbt_utils'),
    );
    expect(sql).toBe('«unknown: dbt_utils.generate_surrogate_key»');
    expect(calls.map(({ macro, positional }) => [macro, positional[0].items.map(textAt)])).toEqual([
      ['generate_surrogate_key', ['id', 'day']],
    ]);
  });

  test('may bring other packages, without making every name defined', () => {
    expect(
      compile('{{ dbt_utils.star() }} {{ other is defined }}', declared('Datavault-UK/automate_dv')),
    ).toMatchObject({
      sql: '«unknown: dbt_utils.star» False',
      errors: [],
    });
    expect(compile('{{ dbt_utils.star() }}').errors).toHaveLength(1);
  });

  test.each([
    ["automate_dv.hub(src_pk='k', source_model=['a', 'b'])", ['a', 'b']],
    ["automate_dv.hub('k', 'nk', none, 'ldts', 'source', 'a')", ['a']],
    ["automate_dv.stage(source_model={'raw': 'events'})", ['events']],
    ["automate_dv.pit(source_model='a', satellites={'b': {'pk': {}}})", ['a', 'b']],
    ["automate_dv.sat(**fromyaml('source_model: a'))", ['a']],
  ])('%s has its edges', (call, parents) => {
    expect(compile(`{{ ${call} }}`, declared('Datavault-UK/automate_dv')).parents).toEqual(parents);
  });

  test.each([
    ["datavault4dbt.hub(source_models={'a': {'rsrc_static': 'x'}, 'b': {}})", ['a', 'b']],
    ["datavault4dbt.link(yaml_metadata='source_models: [{name: a}, {name: b}]')", ['a', 'b']],
    ["datavault4dbt.sat_v1('sat_v0: a')", ['a']],
    [
      "datavault4dbt.stage(source_model='a', prejoined_columns=[{'src_name': 'raw', 'src_table': 'events'}])",
      ['a', 'events'],
    ],
  ])('%s has its edges', (call, parents) => {
    expect(compile(`{{ ${call} }}`, declared('ScalefreeCOM/datavault4dbt')).parents).toEqual(parents);
  });
});
