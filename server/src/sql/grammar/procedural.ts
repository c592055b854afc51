// Blocks, branches, loops and variables, in T-SQL, PL/SQL, PL/pgSQL and the scripting of Snowflake, BigQuery and MySQL.
import { wordSet } from '../../base/word-set';
import type { Block, Branch, Loop, Statement } from '../statement-tree';
import type { Expression } from '../tree';
import { command, skipRest } from './commands';
import { creation, readDefinition } from './create';
import { NONE, type Cursor } from './cursor';
import { dataType } from './data-type';
import { expression, operand } from './expression';
import { atName, identifier, isName, tableName } from './identifiers';
import { atStatementWord } from './keywords';
import { commaList } from './lists';
import { atQuery, query } from './query';
import { routine } from './routine';
import { statement, statementsUntil } from './statement';

const END = wordSet('end');
const END_OF_BODY = wordSet('end exception');
const END_OF_HANDLER = wordSet('end when');
const END_OF_ARM = wordSet('end else elsif elseif when');
const END_OF_REPEAT = wordSet('end until');
const INITIALIZERS = wordSet('= := default');
const SETTING_VALUES = wordSet('on / * ;');
const SETTERS = wordSet('= := += -= to');

const blockOf = (
  body: readonly Statement[],
  start: number,
  cursor: Cursor,
  handlers: readonly Statement[] = NONE,
): Block => ({ kind: 'block', body, handlers, start, end: cursor.end });

/** Takes `END`, and the word or label that may follow it. */
export function readEnd(cursor: Cursor): void {
  cursor.expect('end');
  if (cursor.syntax.transactSql) return;
  for (let words = 0; words < 2 && isName(cursor.token) && !cursor.startsLine && !cursor.at('end'); words++)
    cursor.advance();
}

export function block(cursor: Cursor, declarations: readonly Statement[] = NONE, start = cursor.start): Block {
  cursor.advance();
  if (cursor.take('try')) return tryCatch(cursor, start);
  cursor.takeAll('not', 'atomic');
  if (cursor.take('atomic') && cursor.at('with', '(')) cursor.advance(cursor.pastGroup(1));
  const body = [...declarations, ...statementsUntil(cursor, END_OF_BODY)];
  const handlers: Statement[][] = [];
  if (cursor.take('exception')) {
    while (cursor.take('when')) {
      cursor.skipUntil(() => cursor.at('then'));
      cursor.expect('then');
      handlers.push(statementsUntil(cursor, END_OF_HANDLER));
    }
  }
  readEnd(cursor);
  return blockOf(body, start, cursor, handlers.flat());
}

function tryCatch(cursor: Cursor, start: number): Block {
  const body = statementsUntil(cursor, END);
  if (!cursor.takeAll('end', 'try')) cursor.missing();
  cursor.take(';');
  const handlers = cursor.takeAll('begin', 'catch') ? statementsUntil(cursor, END) : NONE;
  if (!cursor.takeAll('end', 'catch')) cursor.missing();
  return blockOf(body, start, cursor, handlers);
}

/** T-SQL's `IF` and `WHILE` govern one statement. */
function governed(cursor: Cursor): Statement[] {
  const body = [statement(cursor)];
  if (cursor.at(';', 'else')) cursor.advance();
  return body;
}

export function branch(cursor: Cursor): Branch {
  const { start, word } = cursor.token;
  const arms: Branch['arms'][number][] = [];
  if (cursor.take('case') && !cursor.at('when')) expression(cursor);
  let hasEnd = word === 'case';
  do {
    cursor.advance();
    const condition = expression(cursor);
    hasEnd = cursor.take('then') || hasEnd;
    arms.push({ condition, body: hasEnd ? statementsUntil(cursor, END_OF_ARM) : governed(cursor) });
  } while (
    hasEnd
      ? cursor.at('elsif') || cursor.at('elseif') || cursor.at('when')
      : cursor.at('else', 'if') && cursor.take('else')
  );
  if (cursor.take('else'))
    arms.push({ condition: undefined, body: hasEnd ? statementsUntil(cursor, END) : [statement(cursor)] });
  if (hasEnd) readEnd(cursor);
  return { kind: 'branch', arms, start, end: cursor.end };
}

export function loop(cursor: Cursor): Loop {
  const { start, word } = cursor.advance();
  const variable = word.startsWith('for') ? identifier(cursor) : undefined;
  if (variable) cursor.skipUntil(() => cursor.at('in') || cursor.at('as'));
  let over = variable ? range(cursor) : word === 'while' ? expression(cursor) : undefined;
  if (over && !cursor.take('loop') && !cursor.take('do')) {
    return { kind: 'loop', variable, over, body: [statement(cursor)], start, end: cursor.end };
  }
  const body = statementsUntil(cursor, END_OF_REPEAT);
  if (cursor.take('until')) over = expression(cursor);
  readEnd(cursor);
  return { kind: 'loop', variable, over, body, start, end: cursor.end };
}

function range(cursor: Cursor): Expression {
  if (!cursor.take('in')) cursor.expect('as');
  if (!cursor.take('reverse') && !cursor.take('execute') && cursor.peek().word !== '[') cursor.take('array');
  const over = cursor.at('select') || cursor.at('with') ? query(cursor) : expression(cursor);
  if (cursor.take('to')) expression(cursor);
  if (cursor.take('by') || cursor.take('using')) commaList(cursor, expression);
  return over;
}

/** `DECLARE` opens either one statement, or a section that runs up to `BEGIN`. */
export function declare(cursor: Cursor): Statement {
  const { start } = cursor.advance();
  cursor.takeAll('or', 'replace');
  if (isName(cursor.peek())) cursor.take('variable');
  if (cursor.syntax.transactSql || cursor.text[cursor.start] === '@')
    return blockOf(commaList(cursor, declaration), start, cursor);
  const declared = declarations(cursor);
  return cursor.at('begin') && !atTransaction(cursor)
    ? block(cursor, declared, start)
    : blockOf(declared, start, cursor);
}

const TRANSACTION_WORDS = wordSet('transaction tran work isolation distributed read name deferred immediate exclusive');

export const atTransaction = (cursor: Cursor): boolean =>
  TRANSACTION_WORDS.has(cursor.peek().word) ||
  (!cursor.syntax.transactSql && (cursor.peek().word === ';' || cursor.peek().kind === 'end'));

const NOT_DECLARATIONS = wordSet('for loop repeat call assert');

/** A run of declarations, each with its semicolon. */
export function declarations(cursor: Cursor): Statement[] {
  const declared: Statement[] = [];
  const startsStatement = (): boolean =>
    atStatementWord(cursor) || cursor.atAny(NOT_DECLARATIONS) || cursor.peek().word === ':';
  let expected = !cursor.at('begin');
  while (atName(cursor) && (expected || !startsStatement())) {
    declared.push(cursor.nested(declaration));
    if (!cursor.take(';')) break;
    expected = cursor.take('declare');
  }
  return declared;
}

export function declaration(cursor: Cursor): Statement {
  const { start } = cursor;
  if (cursor.at('procedure') || cursor.at('function')) return routine(cursor, start);
  if (cursor.peek().word === 'handler') return handler(cursor);
  if (cursor.at('type') || cursor.at('subtype') || cursor.at('pragma') || cursor.peek().word === 'condition') {
    const verb = cursor.advance().word;
    skipRest(cursor);
    return command(verb, start, cursor);
  }
  if (cursor.peek().word === 'table' || (cursor.peek().word === 'as' && cursor.peek(2).word === 'table')) {
    const node = creation(tableName(cursor), start);
    cursor.take('as');
    cursor.advance();
    readDefinition(cursor, node);
    return node;
  }
  const isCursor = cursor.take('cursor');
  const name = identifier(cursor);
  const value =
    isCursor || [0, 1, 2].some((ahead) => cursor.peek(ahead).word === 'cursor' && cursor.peek(ahead - 1).word !== ';')
      ? cursorQuery(cursor)
      : initialValue(cursor);
  return {
    kind: 'assignment',
    target: { kind: 'column', parts: [name], start: name.start, end: name.end },
    value,
    start: Math.min(start, name.start),
    end: cursor.end,
  };
}

/** MySQL's `CONTINUE HANDLER FOR NOT FOUND statement`. */
function handler(cursor: Cursor): Block {
  const { start } = cursor.advance();
  cursor.skipUntil(atStatementWord);
  const handlers = [statement(cursor)];
  return blockOf(NONE, start, cursor, handlers);
}

function cursorQuery(cursor: Cursor): Expression | undefined {
  cursor.skipUntil(() => cursor.at('for') || cursor.at('is') || cursor.at(','));
  if (!cursor.take('for') && !cursor.take('is')) return undefined;
  return atQuery(cursor) ? query(cursor) : expression(cursor);
}

function initialValue(cursor: Cursor): Expression | undefined {
  if (!cursor.syntax.transactSql) while (cursor.take(',')) identifier(cursor);
  if (cursor.takeAll('alias', 'for')) return expression(cursor);
  if (!cursor.take('constant')) cursor.take('as');
  if (atName(cursor) && !cursor.at('default')) dataType(cursor);
  cursor.takeAll('not', 'null');
  return cursor.takeAny(INITIALIZERS) ? expression(cursor) : undefined;
}

/** `SET a = 1` assigns. `SET NOCOUNT ON` and other forms are a command. */
export function set(cursor: Cursor): Statement {
  const { start } = cursor.advance();
  if (
    isName(cursor.peek()) &&
    (cursor.at('local') || cursor.at('session') || cursor.at('global') || cursor.at('variable'))
  )
    cursor.advance();
  const target = atName(cursor) || cursor.at('(') ? operand(cursor) : undefined;
  // A setting has a dotted name, or a value such as `on` or a path that is no expression.
  const isSetting = target?.kind === 'column' && (target.parts.length > 1 || SETTING_VALUES.has(cursor.peek().word));
  if (target && !isSetting && cursor.takeAny(SETTERS)) {
    const value = cursor.at('cursor') ? cursorQuery(cursor) : expression(cursor);
    if (cursor.at(',')) skipRest(cursor);
    return { kind: 'assignment', target, value, start, end: cursor.end };
  }
  // SQL*Plus ends its settings with the line.
  cursor.skipUntil(() => (cursor.startsLine || cursor.syntax.transactSql === true) && atStatementWord(cursor));
  return command('set', start, cursor);
}

/** `a := 1`, or a procedure called by its name alone. */
export function assignmentOrCall(cursor: Cursor): Statement {
  const target = operand(cursor);
  const { start } = target;
  if (cursor.take(':=') || cursor.take('=')) {
    const value = cursor.at('select') ? query(cursor) : expression(cursor);
    return { kind: 'assignment', target, value, start, end: cursor.end };
  }
  if (cursor.depth > 1 && cursor.at(';') && (target.kind === 'call' || target.kind === 'column')) {
    return command('call', start, cursor, NONE, [target]);
  }
  skipRest(cursor);
  return cursor.opaqueFrom(start);
}
