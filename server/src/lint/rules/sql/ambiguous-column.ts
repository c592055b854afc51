import { ambiguousColumnsIn, type WrongName } from '../../../analysis/errors/columns';
import { nameList } from '../../../base/word-list';
import { writtenAs } from '../../../semantic/column';
import type { Sql } from '../../../semantic/sql';
import { before, fixIn } from '../../fix-in';
import { defineRule } from '../../rule';
import { reportExample } from '../../sql/examples';
import { nameOfSource, reportFailures, type Failure, type Runs } from '../../sql/failures';

const selecting = (column: string) =>
  reportExample(`select ${column}, region
from {{ ref('orders') }} o
join {{ ref('customers') }} c on c.id = o.customer_id`);

function failureOf(sql: Sql, { reference, sources, certainty }: WrongName): Failure {
  const { name } = reference.column;
  const qualifiers = sources.flatMap(({ alias }) => (alias ? writtenAs(alias, sql.dialect) : []));
  return {
    span: reference.nameSpan,
    problem: `${nameList(sources.map(nameOfSource))} each have a column ${name}`,
    advice: 'Say which is meant.',
    certainty,
    fixes: qualifiers.flatMap((qualifier) =>
      fixIn(sql, { title: `Change to ${qualifier}.${name}`, safe: false }, [before(reference, `${qualifier}.`)]),
    ),
  };
}

export const ambiguousColumn = defineRule<Runs>({
  name: 'ambiguous-column',
  severity: 'error',
  summary: 'A name without its table is a column of more than one table of the select.',
  harm: 'The engine refuses to choose. It often starts when a parent gains a column that another already had.',
  silent: `\`USING\` joins on the column, or the select list may settle the name. Only properties say that a table has the column.
The engine is ClickHouse, which may take the first, or is not known.`,
  bad: selecting('id'),
  good: selecting('o.id'),
  check(runs, report) {
    reportFailures(runs, report, (run) => ambiguousColumnsIn(run).map((name) => failureOf(run.sql, name)));
  },
});
