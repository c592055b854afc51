// The values that a script gives its variables.
import { grouped } from '../../../base/grouped';
import { once } from '../../../base/query';
import type { Span } from '../../../base/source-file';
import type { Statement } from '../../../sql/statement-tree';
import type { Expression } from '../../../sql/tree';
import { stepsOf } from '../../scripts/steps';
import type { Sql } from '../../sql-of';

interface Setting {
  readonly variable: Span;
  readonly value: Expression;
}

const nameAt = ({ sql }: Sql, { start, end }: Span): string => sql.slice(start, end).replace(/^[:$]/, '').toLowerCase();

function settingsIn(statement: Statement): Setting[] {
  if (statement.kind === 'assignment')
    return statement.value ? [{ variable: statement.target, value: statement.value }] : [];
  if (statement.kind !== 'query' || statement.body.kind !== 'select') return [];
  const { items, into } = statement.body;
  return items.flatMap(({ alias, expression }, index) => {
    // T-SQL assigns with `SELECT @name = value`.
    const variable = alias?.name.startsWith('@') ? alias : into[index];
    return variable ? { variable, value: expression } : [];
  });
}

const settingsOf = once((sql: Sql) =>
  grouped(
    stepsOf(sql).flatMap(({ statement }) => settingsIn(statement)),
    ({ variable }) => nameAt(sql, variable),
  ),
);

/** What was last assigned to the variable before this use of it. */
export const valueOfVariable = (sql: Sql, use: Span): Expression | undefined =>
  settingsOf(sql)
    .get(nameAt(sql, use))
    ?.findLast(({ value }) => value.end <= use.start)?.value;
