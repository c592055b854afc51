import { expect, it } from 'vitest';
import { compiled } from '../../server/src/compile/compiled';
import { nodeOf, workspaceOf } from '../support/workspace';

function dispatchOn(adapter: string, prefixes: string[], namespace = 'none') {
  const macros = prefixes.map((prefix) => `{% macro ${prefix}__cents() %}${prefix}{% endmacro %}`).join('');
  const files = { 'macros/cents.sql': macros, 'models/m.sql': `{{ adapter.dispatch('cents', ${namespace})() }}` };
  const { sql, errors, unknowns } = compiled(nodeOf(workspaceOf(files, { adapter }), 'm'), 'first');
  if (errors.length > 0) return 'an error';
  return unknowns.length === 0 ? sql : sql.startsWith('«') ? 'unknown' : `perhaps ${sql}`;
}

it.each([
  ['synapse', ['fabric', 'default'], 'fabric'],
  ['synapse', ['sqlserver', 'default'], 'default'],
  ['glue', ['spark', 'default'], 'spark'],
  ['materialize', ['materialize', 'postgres'], 'materialize'],
  ['materialize', ['default'], 'default'],
  ['materialize', ['postgres', 'default'], 'perhaps default'],
  ['materialize', ['cockroach'], 'unknown'],
  ['materialize', [], 'unknown'],
  ['snowflake', ['postgres'], 'an error'],
])('on %s, dispatch among %j gives %s', (adapter, prefixes, outcome) => {
  expect(dispatchOn(adapter, prefixes)).toBe(outcome);
});

it('a macro that a package has in no form is an error on any adapter', () => {
  expect(dispatchOn('materialize', [], "'shop'")).toBe('an error');
});
