// The way by which a value reaches a select.
import type { Expression } from '../../sql/tree';
import { bindingOf } from '../columns/binding';
import type { Column } from '../columns/column';
import type { Names } from '../columns/names';
import type { Input, Scope } from '../columns/scopes';
import { findOwn } from './flow';

export interface Upstream {
  /** All that it is made of, back to the columns of tables. */
  readonly columns: ReadonlySet<Column>;
  /** The entries of FROM that it comes in by. */
  readonly inputs: ReadonlySet<Input>;
  readonly scopes: ReadonlySet<Scope>;
}

export function upstreamOf(names: Names, values: readonly (Column | Expression)[]): Upstream {
  const [columns, inputs, scopes] = [new Set<Column>(), new Set<Input>(), new Set<Scope>()];
  const follow = (expression: Expression): void => {
    for (const reference of findOwn(expression, 'column')) {
      const { column, input } = bindingOf(names, reference);
      columns.add(column);
      if (input) inputs.add(input);
    }
  };
  for (const value of values) {
    if ('key' in value) columns.add(value);
    else follow(value);
  }
  for (const column of columns) {
    if ('scope' in column && column.scope) scopes.add(column.scope);
    if (column.kind === 'passed' && column.input) inputs.add(column.input);
    if (column.kind === 'selected') follow(column.expression);
    for (const each of partsOf(column)) columns.add(each);
  }
  return { columns, inputs, scopes };
}

function partsOf(column: Column): readonly Column[] {
  if (column.kind === 'passed') return [column.column];
  if (column.kind === 'unresolved') return column.candidates;
  return column.kind === 'merged' || column.kind === 'generated' ? (column.columns ?? []) : [];
}

/** The expression or the table's column behind any number of plain copies. */
export function definitionOf(names: Names, value: Column | Expression): Column | Expression {
  const seen = new Set([value]);
  let last = value;
  for (last of seen) {
    if (last.kind === 'column') seen.add(bindingOf(names, last).column);
    else if (last.kind === 'passed') seen.add(last.column);
    else if (last.kind === 'selected') seen.add(last.expression);
  }
  return last;
}
