// What a column reference means.
import { encloses } from '../../base/source-file';
import { holdsPlaceholder } from '../../base/unknown';
import { scopingOf } from '../../dialects/scoping';
import type { ColumnReference, Expression, Identifier, Select } from '../../sql/tree';
import { tableNamed } from '../../semantic/table';
import { aliasFor } from './aliases';
import { assumesColumns } from './assumptions';
import { columnAt, NAMELESS, unresolved, type Binding, type Column, type ColumnName } from './column';
import { columnsOfInput } from './inputs';
import { joinedColumns, mayJoinMore } from './joins';
import type { Names } from './names';
import { resultOf } from './results';
import { cteIn, type Input, type View } from './scopes';
import { oneOf } from './side-by-side';

type ClauseView = Extract<View, { kind: 'clause' }>;

/** What one layer of a view has under a name. It is not `sure` where a table's columns are not all known. */
export interface Match extends Omit<Binding, 'part'> {
  readonly sure: boolean;
}

/** The bound column, or all the candidates where an outer query may own the name. */
export function columnOrRivals({ column, rivals = [] }: Binding): Column {
  const reason = `${column.name} may be a column of the query around its subquery.`;
  return rivals.length > 0 ? unresolved(column, 'ambiguous', reason, [column, ...rivals]) : column;
}

/** Works in any clause. Give `view` only for a reference that is not in the tree. */
export function bindingOf(names: Names, reference: ColumnReference, view?: View): Binding {
  let binding = names.bindings.get(reference);
  if (!binding) {
    const from = view ?? names.scopes.views.get(reference);
    binding = qualified(names, reference, from) ?? unqualified(names, reference, from);
    names.bindings.set(reference, binding);
  }
  return binding;
}

/** The entries of FROM that a qualifier such as `o` or `raw.orders` may name, the innermost first. */
export function inputsNamed(names: Names, from: View | undefined, qualifier: readonly Identifier[]): Input[] {
  const keys = qualifier.map((part) => names.keyOf(part)).reverse();
  const isNamed = ({ reads, source }: Input): boolean => {
    if (keys.length === 1) return true;
    const written = reads.kind === 'table' && !source.alias ? reads.table.parts.toReversed() : [];
    return (
      written.length > 0 && written.every((part, index) => (keys[index] ?? names.keyOf(part)) === names.keyOf(part))
    );
  };
  const inputs = [];
  for (let view = from; view; view = view.outer)
    if (view.kind === 'clause') inputs.push(...names.inputsCalled(view.scope, keys[0] ?? '').filter(isNamed));
  return inputs;
}

function qualified(names: Names, { parts }: ColumnReference, from: View | undefined): Binding | undefined {
  for (const [part, identifier] of parts.entries()) {
    const inputs = part > 0 ? inputsNamed(names, from, parts.slice(0, part)) : [];
    const [nearest] = inputs;
    if (!nearest?.name) continue;
    const name = names.nameOf(identifier);
    if (!isKnown(name)) return { column: unknownName(name), input: nearest, part };
    // Some engines let two tables share an alias.
    for (const input of inputs) {
      const column = names.find(columnsOfInput(names, input), name);
      if (column) return { column, input, part };
    }
    // A struct column may have the name of its table.
    const struct = names.listed(columnsOfInput(names, nearest), names.keyOf(nearest.name));
    if (struct) return { column: struct, input: nearest, part: part - 1 };
    return { column: absent(names, name, `${nearest.name.name} has no column`), input: nearest, part };
  }
  return undefined;
}

const isKnown = ({ name }: ColumnName): boolean => name !== '' && !holdsPlaceholder(name);

const unknownName = (name: ColumnName): Column => unresolved(name, 'unread', 'The name of a column is unknown.');

function unqualified(names: Names, reference: ColumnReference, from: View | undefined): Binding {
  const [identifier] = reference.parts;
  const name = identifier ? names.nameOf(identifier) : NAMELESS;
  if (!isKnown(name)) return { column: unknownName(name), part: 0 };

  let supposed: Match | undefined;
  const outer: Match[] = [];
  for (let view = from; view; view = view.outer) {
    // An inner table whose columns are not known comes before an outer one, as it would if it had the column.
    if (supposed && view.kind === 'clause') {
      const rival = outer.at(-1)?.sure ? undefined : inInputs(names, view.scope.inputs, name);
      if (rival && !readSameTable(names, supposed, rival)) outer.push(rival);
      continue;
    }
    // A value that the select's own WITH names hides a column, as an alias does.
    const named = view.kind === 'clause' && view.outer?.kind === 'with' && inBinder(names, view.outer, reference, name);
    const match =
      named ||
      (view.kind === 'clause' ? inClause(names, view, reference, name) : inBinder(names, view, reference, name));
    if (match?.sure) return { column: match.column, input: match.input, part: 0 };
    supposed ??= match;
  }
  if (names.scopes.variables.has(name.key))
    return { column: { kind: 'generated', ...name, by: 'variable', from: [] }, part: 0 };
  const mayBeRow = reference.parts.length === 1 && scopingOf(names.sql.dialect).wholeRows;
  const [input] = mayBeRow ? inputsNamed(names, from, reference.parts) : [];
  if (!supposed) {
    return {
      column: input ? wholeRow(names, input, name) : absent(names, name, 'No table in view has a column'),
      part: 0,
    };
  }
  const rivals = outer.map(({ column }) => column);
  if (!input?.source.alias) return { column: supposed.column, input: supposed.input, part: 0, rivals };
  return {
    column: unresolved(name, 'ambiguous', `${name.name} is a whole row, or a column of that name.`, [supposed.column]),
    part: 0,
  };
}

const readSameTable = ({ sql }: Names, { input: a }: Match, { input: b }: Match): boolean =>
  a?.reads.kind === 'table' && b?.reads.kind === 'table'
    ? tableNamed(sql, a.reads.table).name === tableNamed(sql, b.reads.table).name
    : a?.reads.kind === 'cte' && b?.reads.kind === 'cte' && a.reads.cte === b.reads.cte;

/** Engines have columns that no list shows, such as `rowid`, `_PARTITIONTIME` and `METADATA$FILENAME`. */
const HIDDEN_COLUMN = /^_|\$|^(rowid|rownum|level|ctid|[xc]m(in|ax)|tableoid|user)$/i;

function absent(names: Names, name: ColumnName, opening: string): Column {
  const { sql } = names;
  const isCertain = sql.node && sql.errors.length === 0 && !assumesColumns(sql) && !HIDDEN_COLUMN.test(name.name);
  if (isCertain) return unresolved(name, 'missing', `${opening} ${name.name}.`);
  return unresolved(name, 'unread', `It is not known where ${name.name} comes from.`);
}

/** A lambda's parameter, or a value that ClickHouse's WITH names. */
function inBinder(
  names: Names,
  view: Exclude<View, ClauseView>,
  reference: ColumnReference,
  name: ColumnName,
): Match | undefined {
  if (view.kind === 'lambda') {
    const parameter = view.lambda.parameters.find((each) => names.keyOf(each) === name.key);
    return (
      parameter && { column: { kind: 'generated', ...names.nameOf(parameter), by: 'lambda', from: [] }, sure: true }
    );
  }
  const cte = scopingOf(names.sql.dialect).aliases === 'first' ? cteIn(view, name.key) : undefined;
  if (!cte || 'returning' in cte.body || encloses(cte, reference)) return undefined;
  // `WITH t AS (SELECT …)` names rows, and `WITH (SELECT …) AS t` a value.
  if (cte.body.kind === 'query' && cte.name.start < cte.body.start) return undefined;
  return { column: { kind: 'selected', ...names.nameOf(cte.name), expression: cte.body }, sure: true };
}

function inClause(names: Names, view: ClauseView, reference: ColumnReference, name: ColumnName): Match | undefined {
  const { scope, clause } = view;
  const { owner, inputs } = scope;
  if (owner.kind === 'query') {
    const column = names.find(resultOf(names, owner), name);
    return column && { column, sure: true };
  }
  if (clause === 'target' || owner.kind === 'insert') return inInputs(names, inputs.slice(0, 1), name);
  const column = inFrom(names, view, reference, name);
  return owner.kind === 'select' ? aliasFor(names, owner, clause, reference, name, column) : column;
}

function inFrom(names: Names, { scope, clause }: ClauseView, at: ColumnReference, name: ColumnName): Match | undefined {
  const joinsByName = scope.inputs.some(({ source }) => source.natural || source.using.length > 0);
  if (joinsByName) {
    const shared = names.listed(joinedColumns(names, scope), name.key);
    if (shared?.kind === 'passed') return { column: shared.column, input: shared.input, sure: true };
    if (shared) return { column: shared, sure: true };
  }
  // A join's condition sees no later table, and only there is the right side of a semi join in view.
  const inputs = scope.inputs.filter(({ source }) =>
    clause === 'on' ? source.start <= at.start : source.join !== 'semi' && source.join !== 'anti',
  );
  const match = inInputs(names, inputs, name);
  if (match?.sure || !mayJoinMore(scope)) return match;
  const reason = 'Part of the FROM clause is unknown, or could not be read.';
  return { column: unresolved(name, 'unread', reason, match ? [match.column] : []), sure: false };
}

function inInputs(names: Names, inputs: readonly Input[], name: ColumnName): Match | undefined {
  let known: Match | undefined;
  for (const input of inputs) {
    const column = names.listed(columnsOfInput(names, input), name.key);
    // The elements of `ARRAY JOIN a` hide the array.
    if (column && (!known || input.source.modifiers.includes('array'))) known = { column, input, sure: true };
  }
  if (known) return known;

  const open = inputs.flatMap((input) => {
    const columns = columnsOfInput(names, input);
    const column = names.find(columns, name);
    return column ? [{ column, input, sure: false }] : [];
  });
  if (open.length < 2) return open[0];
  const column = oneOf(
    name,
    open.map((match) => match.column),
  );
  return column && { column, sure: false };
}

const wholeRow = (names: Names, input: Input, name: ColumnName): Column => ({
  kind: 'generated',
  ...name,
  by: 'row',
  from: [],
  columns: columnsOfInput(names, input).list,
});

/** The column that a number in GROUP BY, ORDER BY or DISTINCT ON counts to. Undefined for any other expression. */
export function ordinalColumn(names: Names, select: Select, item: Expression): Column | undefined {
  if (item.kind !== 'literal' || item.type !== 'number') return undefined;
  const name = { name: item.value, key: item.value };
  const column = columnAt(resultOf(names, select), Number(item.value) - 1);
  return column ?? unresolved(name, 'unread', `It is not known which column is number ${item.value}.`);
}
