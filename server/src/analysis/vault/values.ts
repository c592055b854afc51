// Follows a value back through CTEs, models and scripts, keeping the text that each step is written in.
import { once } from '../../base/query';
import type { Script } from '../../project/handles';
import type { Expression } from '../../sql/tree';
import { findAll } from '../../sql/walk';
import { bindingOf } from '../columns/binding';
import type { Column, Stored } from '../columns/column';
import { outputOf, resultOf, starResult } from '../columns/results';
import { columnsWrittenBy } from '../columns/writes';
import type { TableStep } from '../../semantic/scripts/step';
import { stepsByTable } from '../../semantic/scripts/steps';
import { isTable, tableGraphOf } from '../scripts/table-graph';
import { hasQuery, isNode, readingOf, readingOfScript, type Reading } from './reading';

export interface Value<Of extends Expression | Column = Expression | Column> {
  readonly reading: Reading;
  readonly of: Of;
}

export const isColumn = (value: Value): value is Value<Column> => 'key' in value.of;

export const isExpression = (value: Value): value is Value<Expression> => !isColumn(value);

export const isStored = (value: Value): value is Value<Stored> => value.of.kind === 'stored';

const writesIn = once((reading: Reading) =>
  once(({ statement }: TableStep): Value<Column>[] =>
    columnsWrittenBy(reading.names, statement).map((column) => ({ reading, of: column })),
  ),
);

/** What a step of a script puts in each column. */
export const writtenBy = (reading: Reading, step: TableStep): Value<Column>[] => writesIn(reading)(step);

/** A star over a table whose columns are not known lets through any name. */
function writtenTo(reading: Reading, step: TableStep, column: Stored): Value[] {
  const listed = writtenBy(reading, step).filter(({ of }) => of.key === column.key);
  const { statement } = step;
  const isByName = (statement.kind === 'create' || statement.kind === 'insert') && statement.columns.length === 0;
  if (listed.length > 0 || !isByName || !statement.query) return listed;
  const starred = reading.names.find(resultOf(reading.names, statement.query), column);
  return starred ? [{ reading, of: starred }] : [];
}

/** The script's own statements, or else those of the scripts that load the table. */
function scriptWriters(reading: Reading, script: Script, column: Stored): Value[] {
  const { table } = column;
  const writtenIn = (each: Reading): Value[] =>
    (stepsByTable(each.names.sql).get(table.name) ?? []).flatMap((step) => writtenTo(each, step, column));
  const own = writtenIn(reading);
  const vertex = own.length > 0 ? undefined : tableGraphOf(script.workspace).find(script, table.name);
  return vertex && isTable(vertex) ? [...vertex.writers].flatMap((each) => writtenIn(readingOfScript(each))) : own;
}

function writersOf({ reading, of: column }: Value<Stored>): Value[] {
  if (!isNode(reading.owner)) return scriptWriters(reading, reading.owner, column);
  const node = column.table.isThis ? undefined : reading.names.nodeBehind(column.table);
  if (!node || !hasQuery(node)) return [];
  const parent = readingOf(node, 'first');
  const written = parent.names.find(outputOf(parent.names), column);
  // A snapshot has columns that its query does not give.
  return written ? [{ reading: parent, of: written }] : [];
}

/** What a column or a reference to one stands for, unchanged. A union gives several, and anything else none. */
export function behind(value: Value): Value[] {
  const { reading, of } = value;
  const here = (...all: readonly (Expression | Column)[]): Value[] => all.map((each) => ({ reading, of: each }));
  switch (of.kind) {
    case 'column': {
      const { column, part } = bindingOf(reading.names, of);
      return part === of.parts.length - 1 ? here(column) : [];
    }
    case 'selected':
      return here(of.expression);
    case 'passed':
      return here(of.column);
    case 'merged':
      return here(...of.columns);
    case 'unresolved':
      return here(...of.candidates);
    case 'stored':
      return writersOf({ reading, of });
    default:
      return [];
  }
}

/** One step back, to everything that has a part in the value. */
export function partsOf(value: Value): Value[] {
  const { reading, of } = value;
  const { names } = reading;
  const here = (each: Expression | Column): Value => ({ reading, of: each });
  if (of.kind === 'generated') return [...of.from, ...(of.columns ?? [])].map(here);
  if (!isExpression(value)) return behind(value);
  const starred = findAll(value.of, 'star').flatMap((star) => {
    const view = names.scopes.views.get(star);
    return view?.kind === 'clause' ? starResult(names, star, view.scope).list : [];
  });
  return [...findAll(value.of, 'column').map((reference) => bindingOf(names, reference).column), ...starred].map(here);
}

/** The values and all that `next` leads to, each once, the nearest first. */
export function closure(values: readonly Value[], next: (value: Value) => readonly Value[]): Value[] {
  const found = new Map(values.map((value) => [value.of, value]));
  for (const value of found.values()) for (const each of next(value)) if (!found.has(each.of)) found.set(each.of, each);
  return [...found.values()];
}

export const upstreamOf = (...values: readonly Value[]): Value[] => closure(values, partsOf);

/** The columns of tables that the value's own SQL makes it from. */
export const storedIn = (value: Value): Value<Stored>[] =>
  closure([value], (each) => (isStored(each) ? [] : partsOf(each))).filter(isStored);
