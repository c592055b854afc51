// Statements that neither define a table nor change its rows with a query.
import { wordSet } from '../../base/word-set';
import type { Command, Copy, Statement } from '../statement-tree';
import type { Expression, Literal, TableName } from '../tree';
import { argument } from './call';
import { NONE, type Cursor } from './cursor';
import { expression } from './expression';
import { atName, columnList, identifier, lastPart, tableInString, tableName } from './identifiers';
import { atNextStatement, atStatementWord } from './keywords';
import { bracketedList, commaList } from './lists';
import { atQuery, bracketedQuery, query, queryOf } from './query';
import { select } from './select';

/** Their first word alone shows that they move no rows, so the rest is passed over. */
const INERT = wordSet(`
  comment show describe desc explain lock unlock savepoint release checkpoint reindex cluster listen notify discard reset
  unset deallocate close raiserror throw raise signal resignal waitfor dbcc goto get assert pragma install attach detach
  load invalidate msck system flush uncache put list remove kill reconfigure revert save move add analyse enable disable`);
/** A client's own commands, which end with their line. */
const LINE_COMMANDS = wordSet('spool whenever define undefine connect quit source start column variable accept timing');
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
  if (cursor.take('fetch')) return fetch(cursor, start);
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

/** Its operands are the cursor, which stands just before `INTO`, and the collections that it fills. */
function fetch(cursor: Cursor, start: number): Command {
  const atCursor = (): boolean => cursor.peek().word === 'into' || cursor.peek().word === 'bulk';
  cursor.skipUntil(() => atCursor() || atNextStatement(cursor));
  const names = atCursor() ? [identifier(cursor)] : [];
  if (cursor.takeAll('bulk', 'collect', 'into')) names.push(...commaList(cursor, identifier));
  skipRest(cursor);
  const operands = names.map((name): Expression => ({
    kind: 'column',
    parts: [name],
    start: name.start,
    end: name.end,
  }));
  return command('fetch', start, cursor, NONE, operands);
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
export function procedureCall(cursor: Cursor): { procedure: string | undefined; operands: readonly Expression[] } {
  if (cursor.atKind('parameter') && cursor.peek().word === '=') cursor.advance(2);
  const procedure = cursor.at('(') ? undefined : lastPart(cursor).name.toLowerCase();
  return { procedure, operands: callArguments(cursor) };
}

function callArguments(cursor: Cursor): readonly Expression[] {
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
  const { procedure, operands } = procedureCall(cursor);
  const renamed = procedure === 'sp_rename' ? tableRename(cursor, operands, start) : undefined;
  if (renamed) return renamed;
  if (cursor.at('using') || cursor.at('into')) skipRest(cursor);
  return command(procedure === 'sp_executesql' ? 'execute' : 'call', start, cursor, NONE, operands);
}

const RENAME_PARAMETERS = ['@objname', '@newname', '@objtype'];

/** `sp_rename` also renames columns and indexes, which its third argument then says. */
function tableRename(cursor: Cursor, operands: readonly Expression[], start: number): Statement | undefined {
  const strings = new Map<string | undefined, Literal>();
  for (const [position, operand] of operands.entries()) {
    const [name, value]: readonly (Expression | undefined)[] =
      operand.kind === 'operation' && operand.operator === '=' ? operand.operands : [undefined, operand];
    if (value?.kind !== 'literal' || value.type !== 'string') return undefined;
    strings.set(name ? cursor.textOf(name).toLowerCase() : RENAME_PARAMETERS[position], value);
  }
  const [from, to, type] = RENAME_PARAMETERS.map((name) => strings.get(name));
  if (!from || !to || (type && type.value.toLowerCase() !== 'object')) return undefined;
  const pairs = [{ from: tableInString(cursor, from), to: tableInString(cursor, to) }];
  return { kind: 'rename', exchange: false, pairs, start, end: cursor.end };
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
