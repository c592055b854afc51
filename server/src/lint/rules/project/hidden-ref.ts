import { referencesOf } from '../../../compile/references';
import type { Node } from '../../../project/handles';
import { definitionOf } from '../../../project/nodes';
import { defineRule, type Fix } from '../../rule';
import { placeOfReference } from '../../reference-report';

const EVENTS = `{{ config(materialized='incremental', unique_key='id') }}
select id from {{ ref('raw_events') }}
{% if is_incremental() %}
where id > (select max(id) from {{ ref('cutoff') }})
{% endif %}`;
const PARENTS = { 'models/raw_events.sql': 'select 1 as id', 'models/cutoff.sql': 'select 1 as id' };

function declaring(node: Node, call: string): Fix {
  const { file, start } = definitionOf(node);
  // A tag that trims the line break would pull the query into a line comment.
  const isLineBreakTrimmed = /^\s*\{[{%#]-/.test(file.text.slice(start));
  const comment = isLineBreakTrimmed ? `/* depends_on: {{ ${call} }} */` : `-- depends_on: {{ ${call} }}`;
  const edits = [{ start, end: start, text: `${comment}\n\n` }];
  return { title: 'Declare the dependency', safe: false, changes: () => [{ kind: 'edit', path: file.path, edits }] };
}

export const hiddenRef = defineRule<Node>({
  name: 'hidden-ref',
  severity: 'error',
  summary: 'A run reaches a `ref` that dbt does not see when it parses the project.',
  harm: `dbt finds dependencies with \`execute\` and \`is_incremental()\` false. A \`ref\` behind either is missed, and the run
that reaches it fails. Name it once more in a \`-- depends_on:\` comment.`,
  bad: { files: { ...PARENTS, 'models/events.sql': EVENTS } },
  good: { files: { ...PARENTS, 'models/events.sql': `-- depends_on: {{ ref('cutoff') }}\n${EVENTS}` } },
  check(node, report) {
    for (const reference of referencesOf(node)) {
      const { target, hidden } = reference;
      if (!hidden || target.kind !== 'ref') continue;
      const names = [target.package, target.name].filter((name) => name !== undefined).map((name) => `'${name}'`);
      const version = target.version === undefined ? [] : [`v='${target.version}'`];
      const call = `ref(${[...names, ...version].join(', ')})`;
      report({
        ...placeOfReference(reference),
        message: `dbt does not see this ref to ${target.name} when it parses ${node.name}, so the run that reaches it will fail. Add the line -- depends_on: {{ ${call} }}`,
        fixes: node.language === 'sql' ? [declaring(node, call)] : [],
      });
    }
  },
});
