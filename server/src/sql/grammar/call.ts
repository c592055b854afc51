import { wordSet } from '../../base/word-set';
import type { Call, Expression, Identifier, Keyword } from '../tree';
import { NONE, type Cursor, type Draft } from './cursor';
import { dataType } from './data-type';
import { markDatePart } from './date-parts';
import { expression, operand, withOpaqueRest } from './expression';
import { columnList, identifier, isName } from './identifiers';
import { atClause } from './keywords';
import { besidePlaceholder, commaList, trimmed } from './lists';
import { addModifier, modifierUntil } from './modifiers';
import { wholeTable } from './select';
import { atQuery, query } from './query';
import { noteTrailingComma } from './slips';
import { ordering, window } from './window';

const CASTS = wordSet('cast try_cast safe_cast');
/** Their arguments are parted by words as well as commas. */
const WORDY = wordSet('extract trim substring substr overlay position convert translate date_part');
const SEPARATORS = wordSet('from for in placing using');
const TRIM_SIDES = wordSet('both leading trailing');
const JSON_BUILDERS = wordSet('json_object json_objectagg');
/** They open a tail, such as `IGNORE NULLS` or `RETURNING text`, that reads no column. */
const TAILS = wordSet(
  'ignore respect limit separator on returning null absent with without omit keep format error empty default columns passing using',
);

export function plainCall(name: string, args: readonly Expression[], start: number, cursor: Cursor): Draft<Call> {
  return {
    kind: 'call',
    name,
    qualifier: NONE,
    args,
    distinct: false,
    orderBy: NONE,
    filter: undefined,
    over: undefined,
    ignoresNulls: false,
    modifiers: NONE,
    start,
    end: cursor.end,
  };
}

/** Starts at the opening bracket. */
export function call(cursor: Cursor, parts: readonly Identifier[], start: number): Expression {
  const name = parts.at(-1)?.name.toLowerCase() ?? '';
  if (CASTS.has(name)) return cast(cursor, name !== 'cast', start);
  if (cursor.syntax.transactSql && (name === 'convert' || name === 'try_convert'))
    return convert(cursor, name !== 'convert', start);
  const args: Expression[] = [];
  const node = plainCall(name, args, start, cursor);
  if (parts.length > 1) node.qualifier = parts.slice(0, -1);
  readArguments(cursor, node, args);
  if (cursor.at('(') && cursor.glued) readArguments(cursor, node, args);
  markDatePart(cursor, name, args);
  node.args = trimmed(args);
  readModifiers(cursor, node);
  node.end = cursor.end;
  return node;
}

function cast(cursor: Cursor, safe: boolean, start: number): Expression {
  cursor.advance();
  const value = expression(cursor);
  if (!cursor.take('as') && !cursor.take(',')) {
    const rest = cursor.close();
    return plainCall('cast', rest ? [value, rest] : [value], start, cursor);
  }
  const type = dataType(cursor);
  const modifiers = cursor.atAny(TAILS) || cursor.at('character') ? [modifierUntil(cursor, () => false)] : NONE;
  cursor.close();
  return { kind: 'cast', operand: value, type, safe, modifiers, start, end: cursor.end };
}

/** With a style, the result depends on more than the type, so it stays a call. */
function convert(cursor: Cursor, safe: boolean, start: number): Expression {
  cursor.advance();
  const type = dataType(cursor);
  cursor.expect(',');
  const value = expression(cursor);
  const style = cursor.take(',') ? expression(cursor) : undefined;
  cursor.close();
  const converted = style ? plainCall('convert', [value, style], value.start, cursor) : value;
  return { kind: 'cast', operand: converted, type, safe, start, end: cursor.end };
}

function keyword(cursor: Cursor): Keyword {
  const { word, start, end } = cursor.advance();
  return { kind: 'keyword', word, start, end };
}

function readArguments(cursor: Cursor, node: Draft<Call>, args: Expression[]): void {
  const earlier = args.length;
  cursor.advance();
  if (cursor.take('distinct')) node.distinct = true;
  else if (cursor.peek().word !== '(' && cursor.peek().word !== ')' && cursor.peek().word !== ',') cursor.take('all');
  if (WORDY.has(node.name)) readWordyArguments(cursor, node, args);
  else if (JSON_BUILDERS.has(node.name)) readKeysAndValues(cursor, args);
  while (!cursor.atBoundary()) {
    if (cursor.takeAll('order', 'by')) node.orderBy = commaList(cursor, ordering);
    else if (args.length === earlier || cursor.take(',') || (besidePlaceholder(cursor) && !cursor.atAny(TAILS))) {
      const { index } = cursor;
      if (!cursor.atBoundary()) args.push(argument(cursor));
      else noteTrailingComma(cursor, 'comma before bracket');
      if (cursor.index === index && !cursor.at(',')) break;
    } else if (takeNullTreatment(cursor, node)) continue;
    else if (cursor.atAny(TAILS))
      addModifier(
        node,
        modifierUntil(cursor, () => cursor.at('order', 'by')),
      );
    else if (cursor.at('having', 'max') || cursor.at('having', 'min')) {
      addModifier(node, `having ${cursor.advance(2).word}`);
      node.orderBy = [ordering(cursor)];
    } else if (atClause(cursor)) break;
    else args.push(withOpaqueRest(cursor, args.pop() ?? cursor.missing()));
  }
  const rest = cursor.close();
  if (rest) args.push(rest);
}

function takeNullTreatment(cursor: Cursor, node: Draft<Call>): boolean {
  if (!cursor.takeAll('ignore', 'nulls')) return cursor.takeAll('respect', 'nulls');
  node.ignoresNulls = true;
  return true;
}

function readWordyArguments(cursor: Cursor, node: Draft<Call>, args: Expression[]): void {
  const { name } = node;
  if (name === 'extract' && cursor.atKind('word') && (cursor.peek().word === 'from' || cursor.at('week', '('))) {
    args.push(keyword(cursor));
    if (cursor.at('('))
      addModifier(
        node,
        modifierUntil(cursor, () => cursor.at('from')),
      );
  } else if (name === 'trim' && cursor.atAny(TRIM_SIDES)) args.push(keyword(cursor));
  cursor.take('from');
  do {
    if (!cursor.atBoundary()) args.push(name === 'position' ? operand(cursor) : argument(cursor));
  } while (cursor.takeAny(SEPARATORS));
}

/** `KEY 'a' VALUE x`, `'a': x`. */
function readKeysAndValues(cursor: Cursor, args: Expression[]): void {
  while (!cursor.atBoundary()) {
    if (cursor.peek().kind === 'string') cursor.take('key');
    args.push(expression(cursor));
    cursor.takeAll('format', 'json');
    if (!cursor.take('value') && !cursor.take(':') && !cursor.take(',')) return;
  }
}

function atLambda(cursor: Cursor): boolean {
  const { arrow } = cursor.syntax;
  if (!arrow) return false;
  // Snowflake may give the parameter a type.
  const ahead =
    cursor.atKind('word') && cursor.peek().kind === 'word' && cursor.syntax.colonPaths && arrow === 'lambda'
      ? 2
      : cursor.pastGroup();
  if (cursor.peek(ahead).word !== '->') return false;
  const { kind } = cursor.peek(ahead + 1);
  return arrow === 'lambda' || (kind !== 'string' && kind !== 'number');
}

function lambda(cursor: Cursor): Expression {
  const { start } = cursor;
  const parameters = cursor.at('(')
    ? columnList(cursor)
    : cursor.take('lambda')
      ? commaList(cursor, identifier)
      : [identifier(cursor)];
  if (cursor.atKind('word')) dataType(cursor);
  cursor.advance();
  return { kind: 'lambda', parameters, body: expression(cursor), start, end: cursor.end };
}

export function argument(cursor: Cursor): Expression {
  const { start } = cursor;
  const next = cursor.peek();
  if (next.word === '=>' || next.word === ':=') {
    const name = identifier(cursor);
    cursor.advance();
    return { kind: 'named', name, value: expression(cursor), start, end: cursor.end };
  }
  if (atLambda(cursor) || (cursor.at('lambda') && next.kind === 'word' && next.word !== 'as')) return lambda(cursor);
  if (cursor.at('select') || (cursor.at('with') && atQuery(cursor))) return query(cursor);
  // BigQuery hands tables and models to table functions.
  if ((cursor.at('table') || cursor.at('model')) && isName(next) && next.word !== 'as' && cursor.syntax.quotedPaths) {
    if (cursor.advance().word === 'table') return wholeTable(cursor);
  }
  const value = expression(cursor);
  return cursor.take('as')
    ? { kind: 'named', value, name: identifier(cursor), start: Math.min(start, value.start), end: cursor.end }
    : value;
}

export function readModifiers(cursor: Cursor, node: Draft<Call>): void {
  while (cursor.atKind('word')) {
    if (cursor.at('over') && (cursor.peek().word === '(' || isName(cursor.peek()))) {
      cursor.advance();
      node.over = window(cursor);
    } else if (cursor.at('filter', '(')) {
      cursor.advance(2);
      cursor.take('where');
      node.filter = expression(cursor);
      cursor.close();
    } else if (cursor.at('within', 'group') || cursor.at('keep', '(')) {
      cursor.advance(cursor.at('keep') ? 2 : 3);
      if (!cursor.at('order')) addModifier(node, `keep ${modifierUntil(cursor, () => cursor.at('order'))}`);
      if (cursor.takeAll('order', 'by')) node.orderBy = commaList(cursor, ordering);
      cursor.close();
    } else if (node.name === 'nth_value' && cursor.takeAll('from', 'last')) addModifier(node, 'from last');
    else if (node.name === 'nth_value' && cursor.takeAll('from', 'first')) continue;
    else if (!takeNullTreatment(cursor, node)) return;
  }
}
