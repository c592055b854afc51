// Operators, by precedence climbing.
import { wordSet } from '../../base/word-set';
import { MAX_HEIGHT, MAX_NESTING } from '../limits';
import { dottedName } from '../names';
import type { Expression, Operation } from '../tree';
import type { Cursor } from './cursor';
import { dataType } from './data-type';
import { dottedParts, identifier, isName } from './identifiers';
import { atCommaOrClause } from './keywords';
import { bracketedList, trimmed } from './lists';
import { primary, star } from './primary';
import { atQuery } from './query';
import { noteMissingCondition } from './slips';

const OR = 1;
const AND = 2;
const NOT = 3;
const COMPARISON = 4;
const OTHER = 5;
const SUM = 6;
const PRODUCT = 7;
const SIGN = 8;
const SUFFIX = 9;

const level = (precedence: number, operators: string) =>
  [...wordSet(operators)].map((operator) => [operator, precedence] as const);

const PRECEDENCE = new Map([
  ...level(OR, 'or xor ?'),
  ...level(AND, 'and'),
  ...level(
    COMPARISON,
    '= == <> != ^= < > <= >= <=> is isnull notnull not global in between like ilike rlike regexp iregexp similar glob overlaps',
  ),
  ...level(OTHER, '|| | & && << >> ~ ~* !~ !~* ~~ ~~* !~~ !~~* @> <@ @? ?| ?& @@ <-> # ..'),
  ...level(SUM, '+ -'),
  ...level(PRODUCT, '* / // % div mod ^ **'),
  ...level(SIGN, '-> ->> #> #>> at collate'),
  ...level(SUFFIX, ':: [ . : ('),
]);

const SPELLINGS = new Map([
  ['!=', '<>'],
  ['^=', '<>'],
  ['==', '='],
]);
const CHAINED = wordSet('and or || + - * /');
const NEGATABLE = wordSet('in between like ilike rlike regexp similar glob');
const JSON_KINDS = wordSet('value scalar array object');
const SIGNS = wordSet('- + ~ !');
/** Operators that are also ordinary names, and so may be an alias. */
const UNRESERVED = wordSet('xor div mod glob regexp overlaps');

export const expression = (cursor: Cursor): Expression => tighterThan(cursor, 0);

/** Stops before `IN`, `=` and the other comparisons. */
export const operand = (cursor: Cursor): Expression => tighterThan(cursor, COMPARISON);

export function operation(operator: string, operands: Expression[], start: number, cursor: Cursor): Operation {
  return { kind: 'operation', operator, operands, start, end: cursor.endFrom(start) };
}

/** Keeps what was read of an expression, and gives up on the rest of it. */
export function withOpaqueRest(cursor: Cursor, read: Expression): Expression {
  const rest = cursor.opaqueUntil(() => cursor.at('as') || atCommaOrClause(cursor));
  return operation('?', [read, rest], read.start, cursor);
}

function tighterThan(cursor: Cursor, floor: number): Expression {
  if (cursor.depth >= MAX_NESTING) return cursor.tooDeep();
  const { start, deepest } = cursor;
  cursor.deepest = ++cursor.depth;
  let left = prefixed(cursor);
  for (;;) {
    const precedence = atSpacedField(cursor) ? SUFFIX : (PRECEDENCE.get(cursor.token.word) ?? 0);
    const longer = precedence > floor ? extend(cursor, left, Math.min(start, left.start), precedence) : undefined;
    if (!longer) break;
    left = longer;
    if (++cursor.deepest > MAX_HEIGHT) {
      left = cursor.opaqueFrom(start, 'height');
      cursor.deepest = cursor.depth;
    }
  }
  cursor.depth--;
  cursor.deepest = Math.max(cursor.deepest, deepest);
  return left;
}

const HIERARCHY_OPERATORS = wordSet('prior connect_by_root');
const AFTER_COLUMN = wordSet('as from and or is in between like then else end when desc asc');

const atHierarchyOperator = (cursor: Cursor): boolean =>
  cursor.atAny(HIERARCHY_OPERATORS) && isName(cursor.peek()) && !AFTER_COLUMN.has(cursor.peek().word);

function prefixed(cursor: Cursor): Expression {
  const { start, kind } = cursor.token;
  if (cursor.take('not')) return operation('not', [tighterThan(cursor, NOT)], start, cursor);
  if (!(kind === 'symbol' ? cursor.atAny(SIGNS) : atHierarchyOperator(cursor))) return primary(cursor);
  return operation(cursor.advance().word, [tighterThan(cursor, SIGN)], start, cursor);
}

/** Undefined where the token turns out not to be an operator. */
function extend(cursor: Cursor, left: Expression, start: number, precedence: number): Expression | undefined {
  const { word } = cursor.token;
  if (precedence === SUFFIX) return suffix(cursor, left, start);
  if (word === 'is') return isTest(cursor, left, start);
  if (word === 'not' || word === 'global' || NEGATABLE.has(word)) return predicate(cursor, left, start);
  if (cursor.takeAll('?', '::')) return castOf(cursor, left, start, true);
  if (word === '?') return conditional(cursor, left, start);
  if (cursor.take('isnull')) return operation('is null', [left], start, cursor);
  if (cursor.take('notnull')) return operation('is not null', [left], start, cursor);
  if (cursor.take('collate'))
    return operation(`collate ${dottedName(dottedParts(cursor)).toLowerCase()}`, [left], start, cursor);
  if (word === 'at') {
    return cursor.takeAll('at', 'time', 'zone')
      ? operation('at time zone', [left, tighterThan(cursor, SIGN)], start, cursor)
      : undefined;
  }
  if (atAliasInDisguise(cursor)) return undefined;
  const operands = [left];
  do {
    cursor.advance();
    if (word === 'and' || word === 'or') noteMissingCondition(cursor);
    operands.push(tighterThan(cursor, precedence));
  } while (cursor.at(word) && CHAINED.has(word));
  return operation(SPELLINGS.get(word) ?? word, trimmed(operands), start, cursor);
}

const atAliasInDisguise = (cursor: Cursor): boolean =>
  cursor.atAny(UNRESERVED) && (cursor.peek().word === ',' || cursor.peek().word === 'from');

function castOf(cursor: Cursor, value: Expression, start: number, safe: boolean): Expression {
  return { kind: 'cast', operand: value, type: dataType(cursor), safe, start, end: cursor.end };
}

/** In `value :field`, the lexer cannot tell the field from a parameter. After a value, it is no parameter. */
const atSpacedField = (cursor: Cursor): boolean =>
  cursor.atKind('parameter') && cursor.syntax.colonPaths === true && cursor.text[cursor.start] === ':';

function spacedField(cursor: Cursor, left: Expression, start: number): Expression {
  const token = cursor.advance();
  const written = cursor.textOf(token).slice(1);
  const quoted = !/^\w/.test(written);
  const field = { name: quoted ? written.slice(1, -1) : written, quoted, start: token.start + 1, end: token.end };
  return { kind: 'field', operand: left, field, start, end: token.end };
}

function suffix(cursor: Cursor, left: Expression, start: number): Expression | undefined {
  if (atSpacedField(cursor)) return spacedField(cursor, left, start);
  if (cursor.take('::')) return castOf(cursor, left, start, cursor.take('!'));
  if (cursor.at('[')) return subscript(cursor, left, start);
  if (cursor.at('(')) return cursor.takeAll('(', '+', ')') ? operation('(+)', [left], start, cursor) : undefined;
  if (cursor.at(':') && !(cursor.syntax.colonPaths && (isName(cursor.peek()) || cursor.peek().word === '[')))
    return undefined;
  cursor.advance();
  if (cursor.at('[')) return left;
  if (cursor.at('*')) return { ...star(cursor, [], start), computed: true };
  const field = identifier(cursor);
  if (!cursor.at('(') || !cursor.glued) return { kind: 'field', operand: left, field, start, end: cursor.end };
  return operation(`.${field.name.toLowerCase()}`, [left, ...bracketedList(cursor, expression)], start, cursor);
}

/** An index is `[]`. A slice is `[a:b]`, `[a:]` or `[:b]`, after the bounds that it has. */
function subscript(cursor: Cursor, left: Expression, start: number): Expression {
  cursor.advance();
  const operands = [left];
  const written: boolean[] = [];
  do {
    const isWritten = !cursor.at(':') && !cursor.atBoundary();
    written.push(isWritten);
    if (isWritten) operands.push(expression(cursor));
  } while (cursor.take(':') || cursor.take(','));
  cursor.close();
  const [hasLow, hasHigh] = written;
  return operation(
    written.length === 1 ? '[]' : `[${hasLow ? 'a' : ''}:${hasHigh ? 'b' : ''}]`,
    operands,
    start,
    cursor,
  );
}

function isTest(cursor: Cursor, left: Expression, start: number): Expression {
  cursor.advance();
  const is = cursor.take('not') ? 'is not' : 'is';
  if (cursor.takeAll('distinct', 'from'))
    return operation(`${is} distinct from`, [left, operand(cursor)], start, cursor);
  if (cursor.at('json') && JSON_KINDS.has(cursor.peek().word))
    return operation(`${is} json ${cursor.advance(2).word}`, [left], start, cursor);
  if (cursor.atKind('word') && !atCommaOrClause(cursor))
    return operation(`${is} ${cursor.advance().word}`, [left], start, cursor);
  return operation(is, [left, operand(cursor)], start, cursor);
}

function predicate(cursor: Cursor, left: Expression, start: number): Expression | undefined {
  let ahead = cursor.at('global') ? 1 : 0;
  const negated = cursor.peek(ahead).word === 'not';
  if (negated) ahead++;
  const { word } = cursor.peek(ahead);
  if (!NEGATABLE.has(word) || atAliasInDisguise(cursor) || (word === 'similar' && cursor.peek(ahead + 1).word !== 'to'))
    return undefined;
  cursor.advance(ahead + (word === 'similar' ? 2 : 1));
  const symmetric = word === 'between' && cursor.take('symmetric') ? ' symmetric' : '';
  const operator = (negated ? `not ${word}` : word) + symmetric;
  if (word === 'in' && cursor.at('(') && !atQuery(cursor)) {
    return operation(operator, [left, ...bracketedList(cursor, expression)], start, cursor);
  }
  const operands = [left, operand(cursor)];
  if (word === 'between') operands.push(cursor.take('and') ? operand(cursor) : cursor.missing());
  else if (cursor.take('escape')) operands.push(operand(cursor));
  return operation(operator, operands, start, cursor);
}

/** ClickHouse's `a ? b : c`, or Postgres's test for a JSON key. */
function conditional(cursor: Cursor, left: Expression, start: number): Expression {
  cursor.advance();
  const result = tighterThan(cursor, COMPARISON);
  if (!cursor.take(':')) return operation('has key', [left, result], start, cursor);
  const otherwise = expression(cursor);
  return { kind: 'case', operand: undefined, branches: [{ when: left, result }], otherwise, start, end: cursor.end };
}
