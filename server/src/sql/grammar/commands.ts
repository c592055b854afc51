// Statements that neither define a table nor change its rows with a query.
import { wordSet } from '../../base/word-set';
import type { Command, Copy, Statement } from '../statement-tree';
import type { Expression, TableName } from '../tree';
import { argument } from './call';
import { NONE, type Cursor } from './cursor';
import { expression } from './expression';
import { atName, columnList, dottedParts, tableInString, tableName } from './identifiers';
import { atNextStatement, atStatementWord } from './keywords';
import { bracketedList, commaList } from './lists';
import { atQuery, bracketedQuery, query, queryOf } from './query';
import { select } from './select';

/** Their first word alone shows that they move no rows, so the rest is passed over. */
const INERT = wordSet(`
  comment show describe desc explain lock unlock savepoint release checkpoint reindex cluster listen notify discard reset
  unset deallocate close fetch raiserror throw raise signal resignal waitfor dbcc goto get assert pragma install attach detach
  invalidate msck system flush cache uncache put list remove kill reconfigure revert save move add analyse enable disable`);
/** A client's own commands, which end with their line. */
const LINE_COMMANDS = wordSet('spool whenever define undefine connect quit source column variable accept timing');
const PERMISSIONS = wordSet('grant revoke deny');
const MAINTENANCE = wordSet('vacuum optimize refresh groom');
const MAINTENANCE_WORDS = wordSet(
  'table materialized view concurrently full verbose analyze freeze sort delete only reindex',
);
const JUMPS = wordSet('return print exit leave break continue iterate null perform');

const OTHER_OBJECTS = wordSet(`
  data schema database sequence type domain role user login group extension synonym public stage file stream pipe warehouse
  index statistics policy security row masking function procedure proc trigger package server partition dictionary
  tablespace session system default macro secret catalog volume rule operator cast collation event projection assembly
  authorization tag task share resource network storage notification api application master xml text publication
  subscription aggregate language model search vector named quota settings profile directory context account stats`);

export function command(
  verb: string,
  start: number,
  cursor: Cursor,
  tables: readonly TableName[] = NONE,
  operands: readonly Expression[] = NONE,
): Command {
  return { kind: 'command', verb, tables, operands, start, end: cursor.end };
}

export function skipRest(cursor: Cursor): void {
  cursor.skipUntil(() => atNextStatement(cursor) && (cursor.startsLine || cursor.at('end')) && !cursor.at('with'));
}

/** `CREATE`, `ALTER` or `DROP` of something that holds no rows. */
export function otherDefinition(cursor: Cursor, verb: string, start: number): Statement {
  const object = cursor.takeAny(OTHER_OBJECTS);
  skipRest(cursor);
  return object ? command(`${verb} ${object}`, start, cursor) : cursor.opaqueFrom(start);
}

/** Undefined where the statement is none of these. */
export function otherStatement(cursor: Cursor): Statement | undefined {
  const { word, start } = cursor.token;
  if (word === 'call' || word === 'exec' || word === 'execute') return invocation(cursor);
  if (
    word === 'copy' ||
    word === 'unload' ||
    cursor.at('bulk', 'insert') ||
    cursor.at('load', 'data') ||
    cursor.at('export', 'data')
  )
    return copy(cursor);
  if (takeStatisticsVerb(cursor)) return onTables(cursor, 'analyze', start);
  if (cursor.takeAny(MAINTENANCE))
    return onTables(cursor, word === 'vacuum' && cursor.at('analyze') ? 'analyze' : word, start);
  if (cursor.take('use')) {
    if (cursor.at('role') || cursor.at('warehouse') || cursor.at('secondary'))
      return onTables(cursor, `use ${cursor.advance().word}`, start);
    if (!cursor.take('schema') && !cursor.take('database')) cursor.take('catalog');
    return command(word, start, cursor, [tableName(cursor)]);
  }
  if (cursor.takeAny(JUMPS)) return jump(cursor, word, start);
  if (cursor.takeAny(PERMISSIONS)) {
    cursor.skipUntil(() => cursor.at('to') || cursor.at('from'));
    skipRest(cursor);
  } else if (cursor.takeAny(LINE_COMMANDS)) cursor.skipUntil(() => cursor.startsLine);
  else if (cursor.takeAny(INERT)) skipRest(cursor);
  else return undefined;
  return command(word, start, cursor);
}

function takeStatisticsVerb(cursor: Cursor): boolean {
  if (cursor.take('analyze') || cursor.takeAll('update', 'statistics')) return true;
  if (cursor.takeAll('compute', 'stats') || cursor.takeAll('compute', 'incremental', 'stats')) return true;
  if (!cursor.takeAll('generate', 'statistics') && !cursor.takeAll('generate', 'express', 'statistics')) return false;
  cursor.take('on');
  return true;
}

function onTables(cursor: Cursor, verb: string, start: number): Command {
  cursor.skipGroup();
  while (cursor.takeAny(MAINTENANCE_WORDS));
  const tables = atName(cursor) ? commaList(cursor, tableName) : NONE;
  skipRest(cursor);
  return command(verb, start, cursor, tables);
}

function jump(cursor: Cursor, verb: string, start: number): Command {
  if (verb === 'return' && !cursor.take('query')) cursor.take('next');
  if (verb === 'exit' || verb === 'continue' || verb === 'leave' || verb === 'iterate') {
    if (atName(cursor) && !cursor.startsLine) cursor.advance();
    return command(verb, start, cursor, NONE, cursor.take('when') ? [expression(cursor)] : NONE);
  }
  if (cursor.atBoundary() || (atStatementWord(cursor) && (cursor.syntax.transactSql === true || !atQuery(cursor))))
    return command(verb, start, cursor);
  const value =
    verb === 'perform'
      ? queryOf(select(cursor))
      : cursor.at('select') || cursor.at('with')
        ? query(cursor)
        : expression(cursor);
  return command(verb, start, cursor, NONE, [value]);
}

/** The procedure's name and then its arguments, in brackets or T-SQL's way. */
export function callArguments(cursor: Cursor): readonly Expression[] {
  if (cursor.atKind('parameter') && cursor.peek().word === '=') cursor.advance(2);
  if (!cursor.at('(')) dottedParts(cursor);
  if (cursor.at('(')) return bracketedList(cursor, argument);
  if (cursor.atBoundary() || atStatementWord(cursor) || (cursor.startsLine && !cursor.syntax.transactSql)) return NONE;
  return commaList(cursor, () => {
    const value = expression(cursor);
    if (!cursor.take('output')) cursor.take('out');
    return value;
  });
}

function invocation(cursor: Cursor): Statement {
  const { start, word } = cursor.advance();
  if (cursor.at('as')) return onTables(cursor, 'execute as', start);
  const isDynamic =
    word !== 'call' &&
    (cursor.take('immediate') ||
      cursor.at('(') ||
      cursor.atKind('string') ||
      cursor.at('format') ||
      cursor.peek().word === '||');
  if (isDynamic) {
    const text = expression(cursor);
    skipRest(cursor);
    return command('execute', start, cursor, NONE, [text]);
  }
  const nameLength = cursor.peek().word === '.' ? 3 : 1;
  const procedure = cursor.peek(nameLength - 1).word;
  const renamed = procedure === 'sp_rename' ? tableRename(cursor, nameLength, start) : undefined;
  if (renamed) return renamed;
  const operands = callArguments(cursor);
  if (cursor.at('using') || cursor.at('into')) skipRest(cursor);
  return command(procedure === 'sp_executesql' ? 'execute' : 'call', start, cursor, NONE, operands);
}

/** With a third argument, `sp_rename` renames a column or an index. */
function tableRename(cursor: Cursor, ahead: number, start: number): Statement | undefined {
  const isString = (offset: number): boolean => cursor.peek(ahead + offset).kind === 'string';
  if (!isString(0) || !isString(2) || cursor.peek(ahead + 3).word === ',') return undefined;
  cursor.advance(ahead);
  const from = tableInString(cursor);
  cursor.advance();
  return { kind: 'rename', exchange: false, pairs: [{ from, to: tableInString(cursor) }], start, end: cursor.end };
}

function copy(cursor: Cursor): Copy {
  const { word, start } = cursor.advance();
  let into: TableName | undefined;
  let from: Copy['from'];
  let overwrite = false;
  const tableOrQuery = (): Copy['from'] =>
    cursor.at('(') ? bracketedQuery(cursor) : atFiles(cursor) ? undefined : tableName(cursor);
  if (word === 'export') {
    cursor.skipUntil(() => cursor.at('as'));
    if (cursor.take('as')) from = query(cursor);
  } else if (word === 'load') {
    cursor.skipUntil(() => cursor.at('into') || cursor.at('overwrite'));
    overwrite = cursor.take('overwrite');
    cursor.take('into');
    cursor.take('table');
    into = tableName(cursor);
  } else if (word === 'unload') from = atQuery(cursor) ? bracketedQuery(cursor) : undefined;
  else {
    if (!cursor.take('into')) cursor.take('insert');
    const first = tableOrQuery();
    columnList(cursor);
    if (!first) cursor.skipUntil(() => cursor.at('from'));
    if (first?.kind === 'table' && !cursor.at('to')) into = first;
    else from = first ?? (cursor.take('from') ? tableOrQuery() : undefined);
  }
  skipRest(cursor);
  return { kind: 'copy', into, from, overwrite, start, end: cursor.end };
}

/** A path or a stage. */
const atFiles = (cursor: Cursor): boolean => cursor.atKind('string') || cursor.text[cursor.start] === '@';
