// SQL that a config or other DDL gives as text, lowered over the columns that a write writes.
import { parseSql } from '../../sql/parse';
import type * as Syntax from '../../sql/tree';
import { findAll } from '../../sql/walk';
import { unresolved } from '../column';
import type { ColumnRef, Expr } from '../expr';
import { columnRef, lowerExprs } from '../lower/expression';
import { Lowering, NONE } from '../lower/lowering';
import { Block } from '../lower/scope';
import { aliasOf } from '../lower/sources';
import type { Derived } from '../relation';
import { writtenColumn, type Operation } from '../write';

type Output = Pick<Operation, 'lowered' | 'written'>;

const NAME = /^\s*(?:[\p{L}_][\p{L}\p{N}_$]*|"[^"]+"|`[^`]+`|\[[^\]]+\])\s*$/u;

/** The names in a config's text such as `id` or `a, b`. Empty for an expression. */
export function namesListedIn(text: string): string[] {
  const parts = text.replace(/^\s*\((.*)\)\s*$/s, '$1').split(',');
  return parts.every((part) => NAME.test(part)) ? parts.map((part) => part.trim()) : [];
}

export function writtenColumnRef(output: Output, name: string): ColumnRef {
  const column = writtenColumn(output, name) ?? unresolved({ name, key: name }, 'missing', `${name} is not written.`);
  const end = output.lowered.sql.sql.length;
  return columnRef(column, { start: end, end });
}

/**
 * One for each item of a list or a tuple. Spans lie past the end of the SQL, so that none is taken for a part of it.
 * Any qualifier, such as `DBT_INTERNAL_DEST`, stands for the written columns, and is kept as its source's alias.
 */
export function lowerOverWritten(output: Output, text: string): readonly Expr[] {
  const names = namesListedIn(text);
  if (names.length > 0) return names.map((name) => writtenColumnRef(output, name));

  const { sql } = output.lowered;
  const padded = `${'\n'.repeat(sql.sql.length)}select ${text}`;
  const tree = parseSql(padded, sql.dialect, sql.sql.length);
  const [statement] = tree.statements;
  const items = statement?.kind === 'query' && statement.body.kind === 'select' ? statement.body.items : [];
  const expressions = items.flatMap(({ expression }) =>
    expression.kind === 'call' && ['row', 'tuple'].includes(expression.name) ? expression.args : [expression],
  );
  const lowering = new Lowering({ ...sql, sql: padded, tree }, () => undefined);
  const block = new Block(undefined);
  for (const qualifier of qualifiersIn(lowering, expressions))
    block.sources.push(sourceOf(lowering, output, qualifier));
  return lowerExprs(lowering, expressions, block.scope('where'));
}

/** Each once. Where there is none, one source with no name holds the columns. */
function qualifiersIn(
  lowering: Lowering,
  expressions: readonly Syntax.Expression[],
): (Syntax.Identifier | undefined)[] {
  const qualifiers = expressions.flatMap((each) => findAll(each, 'column')).flatMap(({ parts }) => parts.at(-2) ?? []);
  const byKey = new Map(qualifiers.map((qualifier) => [lowering.keyOf(qualifier), qualifier]));
  return byKey.size > 0 ? [...byKey.values()] : [undefined];
}

function sourceOf(lowering: Lowering, { lowered, written }: Output, alias: Syntax.Identifier | undefined): Derived {
  const span = { start: lowered.sql.sql.length, end: lowered.sql.sql.length };
  return {
    kind: 'derived',
    query: lowered.query ?? { kind: 'values', rows: NONE, columns: written, ...span },
    cte: undefined,
    isLateral: false,
    alias: aliasOf(lowering, alias),
    columns: written,
    isOptional: false,
    modifiers: NONE,
    ...span,
  };
}
