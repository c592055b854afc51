import type { SlipKind } from '../../../dialects/strictness';
import { syntaxErrorsIn } from '../../../semantic/syntax-errors';
import { defineRule } from '../../rule';
import { reportExample } from '../../sql/examples';
import { reportFailures, type Runs } from '../../sql/failures';

const REMOVE_COMMA = 'Remove it. In a loop, write it only if not loop.last.';

const WORDING: Readonly<Record<SlipKind, readonly [problem: string, advice: string]>> = {
  'comma after select list': ['No column follows this comma', REMOVE_COMMA],
  'comma after list': ['Nothing follows this comma in its list', REMOVE_COMMA],
  'comma before bracket': ['Nothing follows this comma in its brackets', REMOVE_COMMA],
  'comma after ctes': ['No CTE follows this comma', REMOVE_COMMA],
  'no comma between ctes': ['No comma comes before this CTE', 'Add one.'],
  'empty item': ['No column comes before this comma', 'Remove it.'],
  'second where': ['The select already has a WHERE', 'Join the conditions with AND.'],
  'late where': [
    'This WHERE comes after a clause that must follow it',
    'Move it up, to just after FROM and its joins.',
  ],
  'missing where': ['This condition has no WHERE before it', 'Start it with WHERE.'],
  'missing condition': ['No condition follows this word', 'Add one, or remove the word.'],
  'missing arm': ['No query follows this word', REMOVE_COMMA],
};

const flags = (comma: string) =>
  reportExample(`select id,
{% for size in [10, 100] %}
  net_amount > {{ size }} as over_{{ size }}${comma}
{% endfor %}
from {{ ref('orders') }}`);

export const syntaxError = defineRule<Runs>({
  name: 'syntax-error',
  severity: 'error',
  summary: 'The SQL of a first or an incremental run has a slip that this engine refuses.',
  harm: `A template hides these until the run that has them. They are: a comma or a \`UNION\` with nothing after it, a comma
with nothing before it, no comma between two CTEs, a second \`WHERE\`, one after \`GROUP BY\` or \`ORDER BY\`, an \`AND\` with no
\`WHERE\`, and a \`WHERE\`, \`AND\` or \`OR\` with no condition.`,
  silent: `The engine may accept it, as BigQuery, ClickHouse, DuckDB and Snowflake do a comma after a select list. The template
branches on an unknown. SQL that Refresh Lens merely cannot read is never an error.`,
  bad: flags(','),
  good: flags("{{ ',' if not loop.last }}"),
  check(runs, report) {
    reportFailures(runs, report, ({ sql }) =>
      syntaxErrorsIn(sql).map((slip) => {
        const [problem, advice] = WORDING[slip.kind];
        return { span: slip, problem, advice };
      }),
    );
  },
});
