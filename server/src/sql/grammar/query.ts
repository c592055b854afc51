// A query: its CTEs, its set operations, and the clauses that apply to the whole.
import { wordSet } from '../../base/word-set';
import type { Cte, Expression, Named, Opaque, Placeholder, Query, QueryBody, Row, SetOperator, Values } from '../tree';
import { argument } from './call';
import { change } from './changes';
import { NONE, type Cursor, type Draft } from './cursor';
import { expression, operand } from './expression';
import { atName, columnList, dottedParts, identifier, isName } from './identifiers';
import { atClause, SET_OPERATORS } from './keywords';
import { atSubstitution, bracketedList, commaList, placeholder } from './lists';
import { addModifier, modifierUntil } from './modifiers';
import { atPivotStatement, pivotStatement } from './pivot';
import { source } from './from';
import { impliedStar, select, selectFrom } from './select';
import { ordering } from './window';

const AFTER_BRACKETED_QUERY = new Set([...SET_OPERATORS, ...wordSet(') order limit')]);
const AFTER_SELECT_LIST = wordSet('from where group qualify');
const ROW_COUNT_WORDS = wordSet('first next row rows only percent');
const FOR_CLAUSES = wordSet('update share no key read xml json browse');

export interface WithClause {
  readonly start: number;
  readonly recursive: boolean;
  readonly ctes: readonly Cte[];
  readonly unread: (Placeholder | Opaque)[];
}

/** Looks through opening brackets, and tells `((SELECT 1) UNION …)` from `((SELECT 1) + 2)`. */
export function atQuery(cursor: Cursor, ahead = 0): boolean {
  let inner = ahead;
  for (; cursor.peek(inner).word === '('; inner++) {
    if (inner > ahead && !AFTER_BRACKETED_QUERY.has(cursor.peek(cursor.pastGroup(inner)).word)) return false;
  }
  const { word, kind } = cursor.peek(inner);
  const next = cursor.peek(inner + 1);
  if (kind === 'placeholder')
    return next.word === 'select' || AFTER_SELECT_LIST.has(next.word) || SET_OPERATORS.has(next.word);
  if (word === 'values') return next.kind === 'symbol' ? next.word === '(' || next.word === '-' : next.word !== 'as';
  return (
    word === 'select' || word === 'with' || (inner > ahead && (word === 'from' || atPivotStatement(cursor, inner)))
  );
}

export function queryOf(body: QueryBody): Draft<Query> {
  return {
    kind: 'query',
    recursive: false,
    ctes: NONE,
    body,
    orderBy: NONE,
    limit: undefined,
    offset: undefined,
    modifiers: NONE,
    limitBy: undefined,
    settings: NONE,
    unread: NONE,
    start: body.start,
    end: body.end,
  };
}

export function query(cursor: Cursor, { start, recursive, ctes, unread } = readWith(cursor)): Query {
  const arms: QueryBody[] = [];
  const operators: SetOperator[] = [];
  let node = armWithClauses(cursor);
  while (cursor.atAny(SET_OPERATORS)) {
    // Clauses after the last arm apply to the whole. Those after another are its own, as ClickHouse allows.
    arms.push(node.end > node.body.end ? node : node.body);
    const keyword = cursor.token;
    operators.push(setOperator(cursor));
    if (cursor.atKind('end') || cursor.at(')') || cursor.at(';') || cursor.at('union'))
      cursor.noteSlip('missing arm', keyword);
    node = armWithClauses(cursor);
  }
  const [first] = arms;
  if (first)
    node.body = {
      kind: 'set-operation',
      arms: [...arms, node.body],
      operators,
      start: first.start,
      end: node.body.end,
    };
  node.recursive = recursive;
  node.ctes = ctes;
  if (unread.length > 0) node.unread = [...unread, ...node.unread];
  node.start = Math.min(start, node.body.start);
  return node;
}

function armWithClauses(cursor: Cursor): Draft<Query> {
  const node = queryOf(arm(cursor));
  const unread: Placeholder[] = [];
  while (readTrailingClause(cursor, node, unread)) node.end = cursor.end;
  if (unread.length > 0) node.unread = unread;
  else if (cursor.at('where') && node.body.kind === 'select' && (node.orderBy.length > 0 || node.limit))
    cursor.noteSlip('late where', cursor.token);
  return node;
}

export function bracketedQuery(cursor: Cursor): Query {
  const { start } = cursor.advance();
  const inner = cursor.nested(query);
  const node = inner.kind === 'query' ? inner : queryOf(inner);
  const rest = cursor.close();
  return { ...node, unread: rest ? [...node.unread, rest] : node.unread, start, end: Math.max(cursor.end, node.end) };
}

const atCte = (cursor: Cursor): boolean => {
  if (!isName(cursor.token)) return false;
  const ahead = cursor.peek().word === '(' ? cursor.pastGroup(1) : 1;
  const after = cursor.peek(ahead + 1).word;
  // Spark needs no AS.
  if (cursor.peek().word === '(' && cursor.peek(2).word === 'select' && cursor.peek(ahead).word !== 'as')
    return !atClause(cursor);
  return cursor.peek(ahead).word === 'as' && (after === '(' || after === 'materialized' || after === 'not');
};

/** A leading placeholder may hold the word `WITH` and the first CTEs. */
export function readWith(cursor: Cursor): WithClause {
  const { start } = cursor;
  const unread: (Placeholder | Opaque)[] = [];
  const next = cursor.peek().word;
  const opensWithPlaceholder = cursor.atKind('placeholder') && (next === ',' || next === 'select' || next === 'with');
  if (!opensWithPlaceholder && !cursor.at('with')) return { start, recursive: false, ctes: NONE, unread };
  let recursive = false;
  const ctes: Cte[] = [];
  for (let expected = true; !cursor.atBoundary();) {
    if (cursor.take(',') || cursor.take('with')) {
      expected = true;
      if (cursor.at('select') && cursor.peek(-1).word === ',') cursor.noteSlip('comma after ctes', cursor.peek(-1));
      if (cursor.take('recursive')) recursive = true;
    } else if (atCte(cursor) && !cursor.at('select')) {
      if (!expected && cursor.peek(-1).word === ')') cursor.noteSlip('no comma between ctes', cursor.token);
      ctes.push(cte(cursor));
      expected = false;
    } else if (atSubstitution(cursor) && cursor.peek().word !== 'as' && !atBodyPlaceholder(cursor))
      unread.push(placeholder(cursor));
    else if (expected && !atClause(cursor) && cursor.peek(-1).kind !== 'placeholder') {
      ctes.push(namedExpression(cursor));
      expected = false;
    } else break;
  }
  return { start, recursive, ctes, unread };
}

function atBodyPlaceholder(cursor: Cursor): boolean {
  const { kind, word } = cursor.peek();
  return kind === 'end' || word === ')' || word === ';' || AFTER_SELECT_LIST.has(word) || SET_OPERATORS.has(word);
}

function cte(cursor: Cursor): Cte {
  const name = identifier(cursor);
  const columns = atQuery(cursor) ? NONE : columnList(cursor);
  cursor.take('as');
  cursor.take('not');
  cursor.take('materialized');
  const body = cteBody(cursor);
  if (cursor.at('search', 'depth') || cursor.at('search', 'breadth') || cursor.at('cycle')) {
    cursor.skipUntil(() => cursor.at('set'));
    cursor.skipUntil(() => cursor.at(',') || cursor.at('select'));
  }
  return { kind: 'cte', name, columns, body, start: name.start, end: cursor.end };
}

const CHANGES = wordSet('insert update delete merge');

function cteBody(cursor: Cursor): Cte['body'] {
  if (!cursor.at('(')) return cursor.missing();
  if (!CHANGES.has(cursor.peek().word)) return bracketedQuery(cursor);
  cursor.advance();
  const body = cursor.nested(() => change(cursor, readWith(cursor)));
  cursor.close();
  return body.kind === 'block' || body.kind === 'copy' ? cursor.opaqueFrom(body.start) : body;
}

/** ClickHouse's `WITH expression AS name`. */
function namedExpression(cursor: Cursor): Cte {
  const body = expression(cursor);
  cursor.expect('as');
  const name = atName(cursor) ? identifier(cursor) : { name: '', quoted: false, start: cursor.end, end: cursor.end };
  return { kind: 'cte', name, columns: NONE, body, start: body.start, end: cursor.end };
}

function setOperator(cursor: Cursor): SetOperator {
  const { word } = cursor.advance();
  const all = cursor.take('all');
  const distinct = cursor.take('distinct');
  const byName = cursor.takeAll('by', 'name') || cursor.take('corresponding');
  return { name: word === 'union' || word === 'intersect' ? word : 'except', all, distinct, byName };
}

/** A placeholder may hold the start of a SELECT. */
const atPlaceholderHead = (cursor: Cursor): boolean =>
  cursor.atKind('placeholder') && AFTER_SELECT_LIST.has(cursor.peek().word);

function arm(cursor: Cursor): QueryBody {
  if (cursor.at('select') || cursor.at('from') || atPlaceholderHead(cursor)) return select(cursor);
  if (cursor.at('(')) return bracketedQuery(cursor);
  if (atPivotStatement(cursor)) return pivotStatement(cursor);
  if (cursor.at('with')) return cursor.nested(query);
  if (cursor.at('values') || cursor.at('value')) return values(cursor);
  if (cursor.at('table') && isName(cursor.peek())) return wholeTable(cursor);
  if (atSubstitution(cursor)) return placeholder(cursor);
  return cursor.opaqueUntil(() => cursor.atAny(SET_OPERATORS));
}

/** `TABLE t` is `SELECT * FROM t`. */
function wholeTable(cursor: Cursor): QueryBody {
  const { start } = cursor.advance();
  return { ...selectFrom([source(cursor)], start), items: [impliedStar(start)], end: cursor.end };
}

function values(cursor: Cursor): Values {
  const { start } = cursor.advance();
  const rows = [row(cursor)];
  // ClickHouse needs no comma between rows.
  while ((cursor.take(',') && !cursor.atBoundary()) || (cursor.at('(') && !atQuery(cursor))) rows.push(row(cursor));
  return { kind: 'values', rows, start, end: cursor.end };
}

function row(cursor: Cursor): Row {
  const { start } = cursor;
  if (cursor.at('row', '(')) cursor.advance();
  const items = cursor.at('(') ? bracketedList(cursor, argument) : [expression(cursor)];
  return { items, start, end: cursor.endFrom(start) };
}

export function settings(cursor: Cursor): Named[] {
  return commaList(cursor, () => {
    const name = identifier(cursor);
    const value = cursor.take('=') ? operand(cursor) : cursor.missing();
    return { kind: 'named', name, value, start: name.start, end: cursor.end };
  });
}

function readTrailingClause(cursor: Cursor, node: Draft<Query>, unread: Placeholder[]): boolean {
  if (cursor.atBoundary()) return false;
  if (cursor.takeAll('order', 'by') || cursor.takeAll('order', 'siblings', 'by')) {
    if (cursor.take('all')) addModifier(node, cursor.take('desc') ? 'order by all desc' : 'order by all');
    else node.orderBy = commaList(cursor, ordering);
    if (cursor.at('with', 'fill'))
      addModifier(
        node,
        modifierUntil(cursor, () => cursor.at('limit') || cursor.at('settings')),
      );
  } else if (cursor.takeAll('cluster', 'by') || cursor.takeAll('sort', 'by')) commaList(cursor, ordering);
  else if (cursor.take('limit')) readLimit(cursor, node);
  else if (cursor.take('offset')) node.offset = rowCount(cursor, node);
  else if (cursor.at('fetch', 'first') || (cursor.at('fetch', 'next') && cursor.peek(2).word !== 'from')) {
    cursor.advance(2);
    node.limit = rowCount(cursor, node) ?? oneRow(cursor);
  } else if (cursor.take('settings')) node.settings = settings(cursor);
  else if (cursor.takeAll('lock', 'in', 'share', 'mode')) return true;
  else if (cursor.take('format')) dottedParts(cursor);
  else if (cursor.at('option', '(')) cursor.advance(cursor.pastGroup(1));
  else if (cursor.at('for') && FOR_CLAUSES.has(cursor.peek().word)) {
    cursor.advance(2);
    cursor.skipUntil(() => cursor.at('loop') || atClause(cursor));
  } else if (atSubstitution(cursor)) unread.push(placeholder(cursor));
  else return false;
  return true;
}

/** `FETCH FIRST ROW ONLY` has no number. */
const oneRow = ({ end }: Cursor): Expression => ({ kind: 'literal', type: 'number', value: '1', start: end, end });

function rowCount(cursor: Cursor, node: Draft<Query>): Expression | undefined {
  const count = cursor.atAny(ROW_COUNT_WORDS) ? undefined : operand(cursor);
  if (cursor.take('percent')) addModifier(node, 'percent');
  while (cursor.takeAny(ROW_COUNT_WORDS));
  if (cursor.takeAll('with', 'ties')) addModifier(node, 'with ties');
  return count;
}

function readLimit(cursor: Cursor, node: Draft<Query>): void {
  if (cursor.take('all')) return;
  let count = rowCount(cursor, node);
  if (cursor.take(',')) {
    node.offset = count;
    count = rowCount(cursor, node);
  }
  if (count && cursor.take('by')) node.limitBy = { count, keys: commaList(cursor, expression) };
  else node.limit = count;
}
