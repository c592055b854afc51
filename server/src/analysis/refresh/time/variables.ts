// The values that a script gives its variables.
import { grouped } from '../../../base/grouped';
import { once } from '../../../base/query';
import type { Span } from '../../../base/source-file';

import type { Expression } from '../../../sql/tree';
import type { Step } from '../../../semantic/scripts/step';
import { stepsOf } from '../../../semantic/scripts/steps';
import type { Sql } from '../../../semantic/sql';

interface Setting {
  readonly variable: Span;
  readonly value: Expression;
  readonly step: Step;
}

const nameAt = ({ sql }: Sql, { start, end }: Span): string => sql.slice(start, end).replace(/^[:$]/, '').toLowerCase();

function settingsIn(step: Step): Setting[] {
  const { statement } = step;
  if (statement.kind === 'assignment')
    return statement.value ? [{ variable: statement.target, value: statement.value, step }] : [];
  if (statement.kind !== 'query' || statement.body.kind !== 'select') return [];
  const { items, into } = statement.body;
  return items.flatMap(({ alias, expression }, index) => {
    // T-SQL assigns with `SELECT @name = value`.
    const variable = alias?.name.startsWith('@') ? alias : into[index];
    return variable ? { variable, value: expression, step } : [];
  });
}

const settingsOf = once((sql: Sql) =>
  grouped(stepsOf(sql).flatMap(settingsIn), ({ variable }) => nameAt(sql, variable)),
);

/** What was last assigned to the variable before this use of it. */
export const settingOf = (sql: Sql, use: Span): Setting | undefined =>
  settingsOf(sql)
    .get(nameAt(sql, use))
    ?.findLast(({ value }) => value.end <= use.start);
