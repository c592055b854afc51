import { MAX_HEIGHT } from '../limits';
import { wordSet } from '../../base/word-set';
import type { Expression, Opaque, Placeholder, Query, Select, SelectItem, Source, Window } from '../tree';
import { plainCall } from './call';
import { NONE, type Cursor, type Draft } from './cursor';
import { expression, operation, withOpaqueRest } from './expression';
import { readJoins, sourceOf, sources } from './from';
import { alias, columnList, identifier, isName, tableName } from './identifiers';
import { atClause, atJoinWord, atStatementWord } from './keywords';
import { atSubstitution, besidePlaceholder, bracketedList, commaList, endsAfterComma, placeholder } from './lists';
import { addModifier } from './modifiers';
import { primary } from './primary';
import { queryOf } from './query';
import { noteEmptyItem, noteMisplacedFilter, noteMissingCondition } from './slips';
import { ordering, window } from './window';

/** Words with which the statement around a query goes on. */
const AFTER_QUERY = wordSet('on when loop do then returning with no distributed');
const INTO_MODIFIERS = wordSet('temp temporary unlogged table strict');
const MYSQL_HINTS = wordSet(
  'high_priority straight_join sql_no_cache sql_calc_found_rows sql_big_result sql_small_result sql_buffer_result',
);
const HIVE_CLAUSES = wordSet('distribute sort cluster');

const atEndOfSelect = (cursor: Cursor): boolean =>
  cursor.atBoundary() ||
  atClause(cursor) ||
  atStatementWord(cursor) ||
  cursor.atAny(AFTER_QUERY) ||
  cursor.at('log', 'errors');

/** A table that stands for all of its rows, as the query that it is short for. */
export function wholeTable(cursor: Cursor): Query {
  const table = tableName(cursor);
  return queryOf({ ...selectFrom([sourceOf(table)], table.start), items: [impliedStar(table.start)], end: table.end });
}

export function selectFrom(from: readonly Source[], start: number): Draft<Select> {
  return {
    kind: 'select',
    distinct: false,
    distinctOn: NONE,
    top: undefined,
    modifiers: NONE,
    items: NONE,
    into: NONE,
    from,
    where: undefined,
    groupBy: NONE,
    groupByAll: false,
    having: undefined,
    qualify: undefined,
    windows: NONE,
    otherClauses: NONE,
    unread: NONE,
    start,
    end: start,
  };
}

/** Clauses are taken in any order, which also reads `FROM t SELECT a`. */
export function select(cursor: Cursor): Select {
  const { start } = cursor;
  const from: Source[] = [];
  const unread: (Placeholder | Opaque)[] = [];
  const node = selectFrom(from, start);
  node.unread = unread;
  const fromFirst = cursor.at('from');
  if (!fromFirst) readSelectList(cursor, node);
  let hasWhere = false;
  while (!cursor.atBoundary()) {
    noteMisplacedFilter(cursor, node, hasWhere);
    hasWhere ||= cursor.at('where');
    if (cursor.take('from')) sources(cursor, from);
    else if (fromFirst && node.items === NONE && cursor.at('select')) readSelectList(cursor, node);
    else if (atSubstitution(cursor)) unread.push(placeholder(cursor));
    else if (readClause(cursor, node)) continue;
    else if (from.length > 0 && (atJoinWord(cursor) || cursor.at(',')) && readJoins(cursor, from)) continue;
    else if (atEndOfSelect(cursor)) break;
    else unread.push(cursor.opaqueUntil(atClause));
  }
  if (fromFirst && node.items === NONE) node.items = [impliedStar(start)];
  node.end = cursor.end;
  return node;
}

export function impliedStar(at: number): SelectItem {
  const span = { start: at, end: at };
  const star = {
    kind: 'star',
    qualifier: NONE,
    except: NONE,
    replace: NONE,
    rename: NONE,
    computed: false,
    ...span,
  } as const;
  return { kind: 'item', expression: star, alias: undefined, ...span };
}

function readSelectList(cursor: Cursor, node: Draft<Select>): void {
  cursor.take('select');
  while (cursor.peek().word !== ',' && cursor.takeAny(MYSQL_HINTS));
  // PL/pgSQL may name the variables first.
  if (cursor.take('into')) readInto(cursor, node);
  if (cursor.at('as', 'struct') || cursor.at('as', 'value')) addModifier(node, `as ${cursor.advance(2).word}`);
  node.distinct = cursor.take('distinct');
  if (node.distinct && cursor.take('on'))
    node.distinctOn = cursor.at('(') ? bracketedList(cursor, expression) : [cursor.missing()];
  else cursor.take('all');
  if (cursor.takeAll('as', 'struct')) addModifier(node, 'as struct');
  node.top = top(cursor, node);
  const items: SelectItem[] = [];
  node.items = items;
  for (;;) {
    const { index } = cursor;
    noteEmptyItem(cursor);
    items.push(listedItem(cursor));
    if (cursor.take(',')) {
      if (endsAfterComma(cursor, 'comma after select list')) return;
    } else if (cursor.index === index || !besidePlaceholder(cursor)) return;
  }
}

export function top(cursor: Cursor, node?: Draft<Select>): Expression | undefined {
  const next = cursor.peek();
  if (!cursor.at('top') || (next.word !== '(' && next.kind !== 'number' && next.kind !== 'placeholder'))
    return undefined;
  cursor.advance();
  const count = primary(cursor);
  if (cursor.take('percent') && node) addModifier(node, 'percent');
  if (cursor.takeAll('with', 'ties') && node) addModifier(node, 'with ties');
  return count;
}

function listedItem(cursor: Cursor): SelectItem {
  const item = selectItem(cursor);
  if (item.alias || cursor.at(',') || atEndOfSelect(cursor) || besidePlaceholder(cursor) || cursor.at('bulk'))
    return item;
  const value = withOpaqueRest(cursor, item.expression);
  return { kind: 'item', expression: value, alias: alias(cursor), start: item.start, end: cursor.end };
}

export function selectItem(cursor: Cursor): SelectItem {
  const { start } = cursor;
  if (
    cursor.syntax.transactSql &&
    (cursor.peek().word === '=' || cursor.peek().word === '+=') &&
    (isName(cursor.token) || cursor.atKind('string'))
  ) {
    const name = identifier(cursor);
    cursor.advance();
    return { kind: 'item', expression: expression(cursor), alias: name, start, end: cursor.end };
  }
  const value = expression(cursor);
  // A bare word after a placeholder may as well be the next column.
  const mayHaveAlias = value.kind !== 'placeholder' || cursor.at('as');
  const name = cursor.atKind('string') && mayHaveAlias ? identifier(cursor) : mayHaveAlias ? alias(cursor) : undefined;
  // Spark names the several columns of a generator.
  if (cursor.at('as', '(') && cursor.take('as')) columnList(cursor);
  return { kind: 'item', expression: value, alias: name, start: Math.min(start, value.start), end: cursor.end };
}

/** A condition that goes on after a placeholder, or after `PREWHERE`. */
function joined(cursor: Cursor, earlier: Expression | undefined, operator: string): Expression {
  noteMissingCondition(cursor);
  const later = expression(cursor);
  if (!earlier) return later;
  const operands =
    earlier.kind === 'operation' && earlier.operator === operator ? [...earlier.operands, later] : [earlier, later];
  return ++cursor.deepest > MAX_HEIGHT
    ? cursor.opaqueFrom(earlier.start, 'height')
    : operation(operator, operands, earlier.start, cursor);
}

function readClause(cursor: Cursor, node: Draft<Select>): boolean {
  if (cursor.take('where') || cursor.take('prewhere')) node.where = joined(cursor, node.where, 'and');
  else if (cursor.at('and') || cursor.at('or')) node.where = joined(cursor, node.where, cursor.advance().word);
  else if (cursor.takeAll('group', 'by')) readGroupBy(cursor, node);
  else if (cursor.take('having')) node.having = expression(cursor);
  else if (cursor.take('qualify')) node.qualify = expression(cursor);
  else if (cursor.take('window')) node.windows = commaList(cursor, namedWindow);
  else if (cursor.take('into') || cursor.takeAll('bulk', 'collect', 'into')) readInto(cursor, node);
  else if (
    cursor.takeAll('start', 'with') ||
    cursor.takeAll('connect', 'by') ||
    (cursor.atAny(HIVE_CLAUSES) && cursor.takeAll(cursor.token.word, 'by'))
  ) {
    if (cursor.peek(-2).word === 'connect') addModifier(node, 'connect by');
    cursor.take('nocycle');
    node.otherClauses = [...node.otherClauses, ...commaList(cursor, ordering).map((item) => item.expression)];
  } else return false;
  return true;
}

function readInto(cursor: Cursor, node: Draft<Select>): void {
  while (isName(cursor.peek()) && cursor.peek().word !== 'from' && cursor.takeAny(INTO_MODIFIERS));
  if (cursor.take('outfile') || cursor.take('dumpfile')) cursor.skipUntil(atClause);
  else node.into = commaList(cursor, tableName);
}

function readGroupBy(cursor: Cursor, node: Draft<Select>): void {
  node.groupByAll = cursor.take('all');
  if (node.groupByAll) return;
  cursor.take('distinct');
  const { start } = cursor;
  const keys = commaList(cursor, expression);
  if (cursor.at('grouping', 'sets')) keys.push(expression(cursor));
  const isRolledUp = cursor.at('with', 'rollup') || cursor.at('with', 'cube');
  node.groupBy = isRolledUp ? [plainCall(cursor.advance(2).word, keys, start, cursor)] : keys;
  if (cursor.takeAll('with', 'totals')) addModifier(node, 'with totals');
}

function namedWindow(cursor: Cursor): Window {
  const name = identifier(cursor);
  cursor.expect('as');
  return window(cursor, name);
}
