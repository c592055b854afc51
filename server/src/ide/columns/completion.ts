// Completes columns, CTEs and tables in SQL.
import { inputsNamed } from '../../analysis/columns/binding';
import type { ColumnName } from '../../analysis/columns/column';
import { columnsOfInput, columnsOfTable } from '../../analysis/columns/inputs';
import { Names } from '../../analysis/columns/names';
import { namesRows, type Input, type View } from '../../analysis/columns/scopes';
import { tableGraphOf } from '../../analysis/scripts/table-graph';
import { holdsPlaceholder } from '../../base/unknown';
import type { Dialect } from '../../dialects/dialect';
import { dottedName, nameKey } from '../../sql/names';
import { parseSql } from '../../sql/parse';
import type { ColumnReference, TableName } from '../../sql/tree';
import { pathTo } from '../../sql/walk';
import type { Completion, CursorFeature } from '../results';
import { sqlCursorAt } from './sql-in-file';

type Candidate = Omit<Completion, 'span'>;

/** Put in at the cursor, it makes half-typed SQL whole, and the parser then tells what kind of name stands there. */
const FILLER = 'x_x';

export const sqlCompletionsAt: CursorFeature<Completion[]> = (workspace, path, offset) => {
  const text = workspace.files.get(path)?.text ?? '';
  const cursor = sqlCursorAt(workspace, path, offset);
  if (!cursor) return [];
  const { sql, dialect } = cursor.names.sql;
  const stripped = /\s/.test(text.charAt(offset - 1)) && /\S/.test(sql.charAt(cursor.offset - 1)) ? '\n' : '';
  const filled = sql.slice(0, cursor.offset) + stripped + FILLER + sql.slice(cursor.offset);
  const names = new Names({ ...cursor.names.sql, sql: filled, tree: parseSql(filled, dialect) });
  const at = cursor.offset + stripped.length + 1;

  const typed = /[\p{L}\p{N}_]*$/u.exec(text.slice(Math.max(0, offset - 200), offset))?.[0] ?? '';
  const rest = /^[\p{L}\p{N}_]*/u.exec(text.slice(offset))?.[0] ?? '';
  const span = { start: offset - typed.length, end: offset + rest.length };
  const isInQuotes = dialect.syntax.nameQuotes.includes(text[span.start - 1] ?? ' ');
  const byLabel = new Map(
    candidatesAt(names, at)
      .toReversed()
      .map((each) => [each.label, each]),
  );
  return [...byLabel.values()]
    .reverse()
    .filter(({ label }) => label !== '' && !label.includes(FILLER) && !holdsPlaceholder(label))
    .map((each) => ({ ...each, span, insert: isInQuotes ? each.label : each.insert }));
};

function candidatesAt(names: Names, at: number): Candidate[] {
  const node = pathTo(names.sql.tree.statements, at).at(-1);
  if (node?.kind === 'column') return inExpression(names, node, at);
  if (node?.kind === 'table') return inFrom(names, node);
  if (node?.kind !== 'insert' || !node.columns.some(({ start, end }) => start < at && at < end)) return [];
  return columnsOfTable(names, node.table).list.map((column) => columnCandidate(column, names.sql.dialect));
}

function layersOf(names: Names, node: ColumnReference | TableName): View[] {
  const layers = [];
  for (let view = names.scopes.views.get(node); view; view = view.outer) layers.push(view);
  return layers;
}

function columnCandidate({ name, key }: ColumnName, dialect: Dialect, detail?: string): Candidate {
  const isPlain = /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name) && nameKey({ name, quoted: false }, dialect) === key;
  const quote = dialect.syntax.nameQuotes.charAt(0);
  return {
    label: name,
    kind: 'column',
    detail,
    insert: isPlain ? name : quote + name.replaceAll(quote, quote + quote) + quote,
  };
}

function inExpression(names: Names, reference: ColumnReference, at: number): Candidate[] {
  const { dialect } = names.sql;
  const qualifier = reference.parts.filter(({ end }) => end < at);
  const clauses = layersOf(names, reference).filter((view) => view.kind === 'clause');
  const columnsOf = (input: Input): Candidate[] =>
    columnsOfInput(names, input).list.map((column) => columnCandidate(column, dialect, input.name?.name));
  if (qualifier.length > 0) {
    const [input] = inputsNamed(names, clauses[0], qualifier);
    return input ? columnsOf(input) : [];
  }
  const [own] = clauses;
  const inputs = own?.clause === 'target' ? own.scope.inputs.slice(0, 1) : clauses.flatMap(({ scope }) => scope.inputs);
  const items = own?.scope.owner.kind === 'select' && own.clause === 'order by' ? own.scope.owner.items : [];
  return [
    ...inputs.flatMap(columnsOf),
    ...items.flatMap(({ alias }) => (alias ? [columnCandidate(names.nameOf(alias), dialect, 'alias')] : [])),
    ...inputs.flatMap(({ name }): Candidate[] => (name ? [{ label: name.name, kind: 'table' }] : [])),
  ];
}

function inFrom(names: Names, typed: TableName): Candidate[] {
  const { script, sql } = names.sql;
  const ctes = layersOf(names, typed)
    .flatMap((view) => (view.kind === 'with' ? view.ctes.list.slice(0, view.count) : []))
    .filter(namesRows)
    .map(({ name }): Candidate => ({ ...columnCandidate(names.nameOf(name), names.sql.dialect), kind: 'cte' }));
  // In a model, a table that is written out would hide its dependency from dbt.
  if (!script) return typed.parts.length === 1 ? ctes : [];
  const prefix = typed.parts
    .slice(0, -1)
    .map(({ name }) => `${name.toLowerCase()}.`)
    .join('');
  const written = [...names.scopes.views.keys()]
    .filter((each) => each.kind === 'table')
    .flatMap(({ parts, end }): Candidate[] => {
      const [first] = parts.slice(typed.parts.length - 1);
      const name = dottedName(parts);
      if (!first || !name.toLowerCase().startsWith(prefix)) return [];
      return [{ label: name.slice(prefix.length), kind: 'table', insert: sql.slice(first.start, end) }];
    });
  const seen = new Set(written.map(({ label }) => label.toLowerCase()));
  // A name that needs quotes is offered only as this script writes it.
  const elsewhere = [...tableGraphOf(script.workspace).tables.values()]
    .filter(({ id, name }) => !id.includes('@') && name.startsWith(prefix) && /^[\w.]+$/.test(name))
    .map(({ name }): Candidate => ({ label: name.slice(prefix.length), kind: 'table' }))
    .filter(({ label }) => !seen.has(label));
  return [...(prefix === '' ? ctes : []), ...written, ...elsewhere];
}
