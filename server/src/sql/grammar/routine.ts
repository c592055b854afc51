// Procedures, functions, triggers and packages, and the strings that hold their bodies.
import { wordSet } from '../../base/word-set';
import type { Span } from '../../base/source-file';
import type { Block, Routine, Statement } from '../statement-tree';
import { contentOf, END_OF_BATCH } from '../tokens';
import type { Identifier, TableName } from '../tree';
import { argument } from './call';
import { command, skipRest } from './commands';
import { Cursor, NONE } from './cursor';

import { dottedParts, identifier, isName, tableName } from './identifiers';
import { atStatementWord } from './keywords';
import { bracketedList } from './lists';
import { block, declarations, readEnd } from './procedural';
import { statement, statementsUntil } from './statement';

export const ROUTINES = wordSet('procedure proc function trigger package task');

const MODES = wordSet('in out inout variadic');
const SQL_LANGUAGES = wordSet('sql plpgsql nzplsql plvsql');
const BODY_OPENERS = wordSet('as is begin begin_proc declare return');
const ROW_TRIGGER_BODIES = wordSet('insert update delete set if call');

/** Starts at the word for its kind. */
export function routine(cursor: Cursor, start: number): Routine {
  const { word } = cursor.advance();
  const object =
    word === 'function' || word === 'trigger' || word === 'package' || word === 'task' ? word : 'procedure';
  cursor.take('body');
  cursor.takeAll('if', 'not', 'exists');
  const name = dottedParts(cursor);
  const parameters = cursor.at('(') ? bracketedList(cursor, parameter) : [];
  const isSql = isInSql(cursor);
  const on = readHeader(cursor, object, parameters);
  return { kind: 'routine', object, name, parameters, on, body: body(cursor, object, isSql), start, end: cursor.end };
}

function parameter(cursor: Cursor): Identifier {
  while (isName(cursor.peek()) && cursor.takeAny(MODES));
  const name = identifier(cursor);
  cursor.skipUntil(() => cursor.at(','));
  return name;
}

/** `LANGUAGE` may stand on either side of a quoted body. */
function isInSql(cursor: Cursor): boolean {
  const LONGEST_HEADER = 200;
  for (let ahead = 0; ahead < LONGEST_HEADER && cursor.peek(ahead).word !== ';'; ahead++) {
    if (cursor.peek(ahead).word !== 'language') continue;
    return SQL_LANGUAGES.has(
      cursor
        .textOf(cursor.peek(ahead + 1))
        .replaceAll("'", '')
        .toLowerCase(),
    );
  }
  return true;
}

/** Reads up to the body, and gives the table that a trigger is on. */
function readHeader(cursor: Cursor, object: Routine['object'], parameters: Identifier[]): TableName | undefined {
  let on: TableName | undefined;
  let returns = false;
  while (!cursor.atBoundary()) {
    if (object === 'trigger' && !on && cursor.take('on')) on = tableName(cursor);
    else if (
      cursor.at('execute', 'as') ||
      cursor.at('new', 'as') ||
      cursor.at('old', 'as') ||
      (on && cursor.at('table', 'as'))
    )
      cursor.advance(3);
    else if (cursor.at('returns') || (cursor.at('return') && !returns)) {
      returns = true;
      cursor.advance();
    } else if (cursor.atKind('parameter') && !returns) {
      parameters.push(identifier(cursor));
      cursor.take('as');
    } else if (cursor.takeAll('for', 'each', 'row') && cursor.atAny(ROW_TRIGGER_BODIES)) break;
    else if (cursor.atAny(BODY_OPENERS) || (on && cursor.at('execute'))) break;
    else if (!cursor.atBoundary()) cursor.skip();
  }
  return on;
}

function body(cursor: Cursor, object: Routine['object'], isSql: boolean): readonly Statement[] {
  const hasOpener = cursor.take('as') || cursor.take('is');
  if (cursor.atBoundary()) return NONE;
  if (cursor.atKind('string')) {
    const statements = isSql ? quotedBody(cursor) : NONE;
    skipRest(cursor);
    return statements;
  }
  if (cursor.syntax.transactSql) return statementsUntil(cursor, wordSet(END_OF_BATCH));
  if (cursor.take('begin_proc')) {
    const statements = statementsUntil(cursor, wordSet('end_proc'));
    cursor.expect('end_proc');
    return statements;
  }
  if (
    cursor.takeAll('execute', 'function') ||
    cursor.takeAll('execute', 'procedure') ||
    (object === 'function' && !atDeclarationsOrBlock(cursor))
  )
    return [valueBody(cursor)];
  if (!hasOpener || object === 'task' || cursor.at('declare')) return [statement(cursor)];
  const { start } = cursor;
  const declared = declarations(cursor);
  if (cursor.at('begin')) return [block(cursor, declared, start)];
  readEnd(cursor);
  return declared;
}

const atDeclarationsOrBlock = (cursor: Cursor): boolean =>
  cursor.at('begin') ||
  cursor.at('declare') ||
  cursor.at('return') ||
  (cursor.atKind('word') &&
    cursor.peek().kind === 'word' &&
    !cursor.at('select') &&
    !cursor.at('case') &&
    !cursor.at('with'));

/** A function's body that is one expression or query. */
function valueBody(cursor: Cursor): Statement {
  if (cursor.at('select') || cursor.at('with')) return statement(cursor);
  const value = argument(cursor);
  if (cursor.at('options')) skipRest(cursor);
  return command('return', value.start, cursor, NONE, [value]);
}

const BODY_WORDS = wordSet('call analyze refresh lock comment rename <<');

export const hasDoubledQuotes = (cursor: Cursor, string: Span): boolean =>
  cursor.text[string.end - 1] === "'" && cursor.textOf(contentOf(cursor.text, string, cursor.syntax)).includes("''");

/** Reads the statements inside a string. One with doubled quotes is opaque, as its text is not what runs. */
function quotedBody(cursor: Cursor): readonly Statement[] {
  const token = cursor.advance();
  const span = contentOf(cursor.text, token, cursor.syntax);
  if (hasDoubledQuotes(cursor, token)) return [cursor.opaqueFrom(token.start)];
  const inner = new Cursor(cursor.text, cursor.syntax, span, cursor.opaque);
  inner.depth = cursor.depth;
  const first = inner.atBoundary() || inner.atAny(BODY_WORDS) || atStatementWord(inner) ? NONE : [valueBody(inner)];
  return [...first, ...statementsUntil(inner)];
}

/** `DO $$ … $$` and `EXECUTE IMMEDIATE $$ … $$`. */
export function anonymousBlock(cursor: Cursor): Block {
  const { start } = cursor.advance();
  const isSql = isInSql(cursor);
  cursor.skipUntil(() => cursor.atKind('string'));
  const statements = isSql && cursor.atKind('string') ? quotedBody(cursor) : [cursor.opaqueUntil(() => false)];
  skipRest(cursor);
  return { kind: 'block', body: statements, handlers: NONE, start, end: cursor.end };
}

/** A prepared statement runs when it is called, as a procedure does. MySQL's is a string. */
export function prepared(cursor: Cursor): Statement {
  const { start } = cursor.advance();
  const name = [identifier(cursor)];
  cursor.skipGroup();
  if (!cursor.take('as')) cursor.take('from');
  if (cursor.atKind('string') || cursor.atKind('parameter')) {
    const text = argument(cursor);
    return command('execute', start, cursor, NONE, [text]);
  }
  const body = cursor.atBoundary() ? NONE : [statement(cursor)];
  return { kind: 'routine', object: 'procedure', name, parameters: NONE, on: undefined, body, start, end: cursor.end };
}
