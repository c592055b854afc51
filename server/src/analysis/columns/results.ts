// The columns that a query gives.
import { holdsPlaceholder } from '../../base/unknown';
import { scopingOf } from '../../dialects/scoping';
import type { Expression, QueryBody, Select, SelectItem, SetOperation, Star, Values } from '../../sql/tree';
import { unknownCauseIn } from '../unknown-cause';
import { bindingOf, inputsNamed } from './binding';
import { columnAt, NAMELESS, unknownColumns, unresolved, type Column, type ColumnName, type Columns } from './column';
import { columnsOfInput } from './inputs';
import { joinedColumns, throughStar } from './joins';
import type { Names } from './names';
import type { Scope } from './scopes';
import { sideBySide } from './side-by-side';

const UNREAD = 'Part of the SQL is unknown, or could not be read.';

export function resultOf(names: Names, body: QueryBody): Columns {
  switch (body.kind) {
    case 'query':
      return resultOf(names, body.body);
    case 'select':
      return names.remember(body, () => selectResult(names, body));
    case 'set-operation':
      return names.remember(body, () => setResult(names, body));
    case 'values':
      return names.remember(body, () => valuesResult(body));
    default:
      return unknownColumns(UNREAD);
  }
}

/** The columns of a model's query. */
export function outputOf(names: Names): Columns {
  const query = names.sql.tree.statements.findLast((statement) => statement.kind === 'query');
  return query ? resultOf(names, query) : unknownColumns(UNREAD);
}

function selectResult(names: Names, select: Select): Columns {
  const scope = names.scopes.all.get(select);
  if (!scope) return unknownColumns(UNREAD);
  const parts = select.items.map((item) =>
    item.expression.kind === 'star' ? starResult(names, item.expression, scope) : itemResult(names, item, scope),
  );
  const listEnd = select.from[0]?.start ?? Infinity;
  if (select.unread.some(({ start }) => start < listEnd)) parts.push(unknownColumns(UNREAD));
  return sideBySide(names, parts);
}

function itemResult(names: Names, item: SelectItem, scope: Scope): Columns | Column {
  const { expression, alias } = item;
  const column = selected(names, item, scope);
  const mayBeSeveral =
    expression.kind === 'placeholder' ||
    expression.kind === 'opaque' ||
    (expression.kind === 'call' && expression.name === 'columns');
  const isUnknown = holdsPlaceholder(column.name) || (mayBeSeveral && !alias);
  return isUnknown ? unknownColumns(unknownCauseIn(names.sql, item) ?? UNREAD) : column;
}

/** The column that an item other than a star gives. */
export function selected(names: Names, item: SelectItem, scope: Scope): Column {
  let column = names.selected.get(item);
  if (!column) {
    const name = item.alias ? names.nameOf(item.alias) : impliedName(names, item.expression);
    column = { kind: 'selected', ...name, expression: item.expression, item, scope };
    names.selected.set(item, column);
  }
  return column;
}

function impliedName(names: Names, expression: Expression): ColumnName {
  const last = expression.kind === 'column' ? expression.parts.at(-1) : expression.kind === 'field' && expression.field;
  if (last) return names.nameOf(last);
  if (!scopingOf(names.sql.dialect).namesAfterFunction) return NAMELESS;
  if (expression.kind === 'call') return { name: expression.name, key: expression.name };
  return expression.kind === 'cast' ? impliedName(names, expression.operand) : NAMELESS;
}

export function starResult(names: Names, star: Star, scope: Scope): Columns {
  if (star.computed) return unknownColumns('The engine works out which columns this star gives.');
  const all = starred(names, star, scope);
  if (star.except.length + star.replace.length + star.rename.length === 0) return all;

  const changes = new Map<string, ((column: Column) => Column) | undefined>();
  for (const item of star.replace) {
    if (item.alias) changes.set(names.keyOf(item.alias), () => selected(names, item, scope));
  }
  for (const { expression, alias } of star.rename) {
    const { key } = impliedName(names, expression);
    const replace = changes.get(key) ?? ((column: Column) => column);
    if (alias) changes.set(key, (column) => ({ kind: 'passed', ...names.nameOf(alias), column: replace(column) }));
  }
  for (const identifier of star.except) changes.set(names.keyOf(identifier), undefined);

  const changed = (column: Column): Column | [] =>
    changes.has(column.key) ? (changes.get(column.key)?.(column) ?? []) : column;
  // A column that REPLACE or RENAME names is there, even if the table's columns are not known.
  const unlisted = [...changes.keys()]
    .filter((key) => !names.listed(all, key))
    .flatMap((key) => names.find(all, { name: key, key }) ?? []);
  const list = [...all.list, ...unlisted].flatMap(changed);
  const unknownExcept = star.except.some(({ name }) => holdsPlaceholder(name));
  const gap = all.gap ?? (unknownExcept ? unknownColumns(UNREAD).gap : undefined);
  return {
    list,
    gap: gap && { ...gap, after: 0, suppose: (name) => (changes.has(name.key) ? undefined : names.find(all, name)) },
  };
}

function starred(names: Names, star: Star, scope: Scope): Columns {
  const { qualifier } = star;
  if (qualifier.length === 0) return throughStar(names, joinedColumns(names, scope), scope);
  const view = names.scopes.views.get(star);
  const [input] = inputsNamed(names, view, qualifier);
  if (input) return throughStar(names, columnsOfInput(names, input), scope, input);

  const reference = { kind: 'column', parts: qualifier, start: star.start, end: star.end } as const;
  const columns = [bindingOf(names, reference, view).column];
  const suppose = (name: ColumnName): Column => ({ kind: 'generated', ...name, by: 'element', from: [], columns });
  return { list: [], gap: { reason: 'The fields of a struct are not known.', after: 0, suppose } };
}

function setResult(names: Names, operation: SetOperation): Columns {
  // The right side of EXCEPT only takes rows away.
  const arms = operation.arms
    .filter((_, index) => operation.operators[index - 1]?.name !== 'except')
    .map((arm) => resultOf(names, arm));
  const [first = unknownColumns(UNREAD), ...others] = arms;
  if (others.length === 0) return first;
  const merged = ({ name, key, identifier }: Column, columns: Column[]): Column => ({
    kind: 'merged',
    name,
    key,
    identifier,
    by: 'union',
    columns,
    operation,
  });

  if (operation.operators.some(({ byName }) => byName)) {
    const absent = {
      kind: 'literal',
      type: 'null',
      value: 'null',
      start: operation.start,
      end: operation.end,
    } as const;
    const byName = (column: Column): Column =>
      merged(
        column,
        arms.map((arm) => names.find(arm, column) ?? { kind: 'selected', ...NAMELESS, expression: absent }),
      );
    const all = sideBySide(names, arms);
    const list = all.list.filter((column) => names.listed(all, column.key) === column).map(byName);
    return {
      list,
      gap: all.gap && { ...all.gap, after: 0, suppose: (name) => byName(unresolved(name, 'unread', '')) },
    };
  }

  const byPosition = (column: Column, index = Infinity): Column => {
    const placed = columnAt(first, index) !== undefined;
    const matches = others.map((arm) => (placed && columnAt(arm, index)) || presumedInArm(names, arm, column));
    return merged(column, [column, ...matches]);
  };
  const suppose = (name: ColumnName): Column | undefined => {
    const column = names.find(first, name);
    return column && byPosition(column);
  };
  return { list: first.list.map(byPosition), gap: first.gap && { ...first.gap, suppose } };
}

function presumedInArm(names: Names, arm: Columns, name: ColumnName): Column {
  const namesake = names.find(arm, name);
  const reason = `A union matches columns by position, and the position of ${name.name} is not known in each arm.`;
  return unresolved(name, 'ambiguous', reason, namesake ? [namesake] : []);
}

function valuesResult({ rows }: Values): Columns {
  const cell = (expression: Expression | undefined): Column | [] =>
    expression ? { kind: 'selected', ...NAMELESS, expression } : [];
  const list = (rows[0]?.items ?? []).map((_, index): Column => ({
    kind: 'merged',
    ...NAMELESS,
    by: 'values',
    columns: rows.flatMap(({ items }) => cell(items[index])),
  }));
  // Each engine has its own names for them: column1, col0, _col0.
  const suppose = (name: ColumnName): Column | undefined =>
    /^_?c(ol(umn)?)?\d+$/i.test(name.name) ? unresolved(name, 'ambiguous', VALUES_NAMES, list) : undefined;
  return { list, gap: { reason: VALUES_NAMES, after: list.length, suppose, namesOnly: true } };
}

const VALUES_NAMES = 'The engine makes up the names of the columns of VALUES.';
