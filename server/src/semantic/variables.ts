// The values that a script gives its variables.
import { grouped } from '../base/grouped';
import { once } from '../base/query';
import type { Expr, Parameter } from './expr';
import type { Lowered } from './lower/lower';
import type { Select, Statement } from './statement';

interface Assigned {
  readonly name: string;
  readonly value: Expr;
  readonly statement: Statement;
}

/** `:since` and `$since` read the variable `since`. */
const withoutSign = (name: string): string => name.replace(/^[:$]/, '').toLowerCase();

/** `SELECT @name = value` and `SELECT value INTO name` give the variable what a subquery would. */
function assignedBySelect(statement: Select): Assigned[] {
  const { rows, into } = statement;
  return rows.columns.list.flatMap((column, index) => {
    const name = column.name.startsWith('@') ? column.name : into[index]?.table.name;
    return name !== undefined && column.kind === 'computed' ? { name, value: column.expr, statement } : [];
  });
}

function assignedBy(statement: Statement): Assigned[] {
  switch (statement.kind) {
    case 'assignment':
      return statement.value ? [{ name: statement.name, value: statement.value, statement }] : [];
    case 'select':
      return assignedBySelect(statement);
    case 'branch':
      return statement.arms.flatMap(({ body }) => body.flatMap(assignedBy));
    case 'block':
    case 'loop':
    case 'routine':
      return statement.body.flatMap(assignedBy);
    default:
      return [];
  }
}

const assignmentsByName = once(({ statements }: Lowered) =>
  grouped(statements.flatMap(assignedBy), ({ name }) => withoutSign(name)),
);

/** What was last assigned to the variable before this use of it. */
export const assignmentOf = (lowered: Lowered, { name, start }: Parameter): Assigned | undefined =>
  assignmentsByName(lowered)
    .get(withoutSign(name))
    ?.findLast(({ value }) => value.end <= start);

export const assignedValueOf = (lowered: Lowered, use: Parameter): Expr | undefined =>
  assignmentOf(lowered, use)?.value;
