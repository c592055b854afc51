import type { Block, Conflict, Copy, Insert, Statement } from '../statement-tree';
import type { Query } from '../tree';
import { assignment, change, returning, whereClause } from './changes';
import { procedureCall } from './commands';
import { NONE, type Cursor, type Draft } from './cursor';
import { expression } from './expression';
import { columnList, identifier, tableName } from './identifiers';
import { bracketedList, commaList } from './lists';
import { atQuery, query, queryOf, settings, type WithClause } from './query';

/** Starts after the verb, which may also be `REPLACE` or `UPSERT`. */
export function insertion(cursor: Cursor, withClause: WithClause, verb: string): Insert | Block | Copy {
  if (cursor.at('overwrite', 'directory') || cursor.at('overwrite', 'local')) return intoDirectory(cursor, withClause);
  if (cursor.at('all') || cursor.at('first', 'when') || cursor.at('overwrite', 'all'))
    return multiTableInsert(cursor, withClause);
  return insert(cursor, withClause, verb === 'insert' ? insertMode(cursor) : 'replace');
}

/** Hive's and Spark's way to export. */
function intoDirectory(cursor: Cursor, withClause: WithClause): Copy {
  cursor.skipUntil(() => atQuery(cursor));
  const from = withClause.ctes.length > 0 ? query(cursor, withClause) : query(cursor);
  return { kind: 'copy', into: undefined, from, overwrite: false, start: withClause.start, end: cursor.end };
}

function insertMode(cursor: Cursor): Insert['mode'] {
  if (cursor.take('overwrite')) return 'overwrite';
  if (cursor.takeAll('or', 'replace')) return 'replace';
  return cursor.take('ignore') || cursor.takeAll('or', 'ignore') ? 'ignore' : 'append';
}

function insertHead(
  cursor: Cursor,
  { start, recursive, ctes, unread }: WithClause,
  mode: Insert['mode'],
): Draft<Insert> {
  cursor.take('into');
  cursor.take('table');
  const table = tableName(cursor);
  const node: Draft<Insert> = {
    kind: 'insert',
    recursive,
    ctes,
    mode,
    table,
    columns: NONE,
    partition: NONE,
    query: undefined,
    conflict: undefined,
    settings: NONE,
    returning: NONE,
    outputTable: undefined,
    unread,
    start,
    end: start,
  };
  for (;;) {
    if (cursor.at('with', '(') && !atQuery(cursor, 1)) cursor.advance(cursor.pastGroup(1));
    else if (cursor.at('(') && !atQuery(cursor)) node.columns = columnList(cursor);
    else if (cursor.at('partition', '(') && cursor.take('partition'))
      node.partition = bracketedList(cursor, expression);
    else if (cursor.takeAll('replace', 'where')) {
      node.mode = 'overwrite';
      node.partition = [expression(cursor)];
    } else if (cursor.take('settings')) node.settings = settings(cursor);
    else if (cursor.at('output')) Object.assign(node, returning(cursor));
    else if (cursor.at('as') && !atQuery(cursor, 1)) cursor.advance(2);
    else if (cursor.at('[')) cursor.skip();
    else if (cursor.take('overriding')) cursor.advance(2);
    else if (
      !cursor.takeAll('by', 'name') &&
      !cursor.takeAll('by', 'position') &&
      !cursor.takeAll('if', 'not', 'exists')
    )
      return node;
  }
}

function insert(cursor: Cursor, withClause: WithClause, mode: Insert['mode']): Insert {
  const node = insertHead(cursor, withClause, mode);
  if (cursor.at('format', 'values')) cursor.advance();
  if (cursor.take('format')) identifier(cursor);
  else if (cursor.at('from', 'infile')) cursor.skipUntil(() => false);
  else if (cursor.take('exec') || cursor.take('execute')) procedureCall(cursor);
  else if (!cursor.syntax.transactSql && cursor.take('set')) readAssignedRow(cursor, node);
  else if (!cursor.takeAll('default', 'values')) node.query = query(cursor);
  // MySQL names the new row.
  if (cursor.at('as')) cursor.skipUntil(() => cursor.at('on'));
  node.conflict = conflict(cursor);
  if (node.returning.length === 0) Object.assign(node, returning(cursor));
  node.end = cursor.end;
  return node;
}

/** MySQL's `SET a = 1, b = 2` is a list of columns and one row. */
function readAssignedRow(cursor: Cursor, node: Draft<Insert>): void {
  const { start } = cursor;
  const cells = commaList(cursor, () => {
    const column = identifier(cursor);
    cursor.expect('=');
    return { column, value: expression(cursor) };
  });
  const span = { start, end: cursor.endFrom(start) };
  node.columns = cells.map(({ column }) => column);
  node.query = queryOf({ kind: 'values', rows: [{ items: cells.map(({ value }) => value), ...span }], ...span });
}

/** `INSERT ALL INTO a … INTO b … SELECT`. Each insert gets the same query. */
function multiTableInsert(cursor: Cursor, withClause: WithClause): Block {
  const mode = insertMode(cursor);
  cursor.advance();
  const heads: Draft<Insert>[] = [];
  for (;;) {
    if (cursor.take('when')) {
      expression(cursor);
      cursor.expect('then');
    } else if (cursor.at('into')) {
      heads.push(insertHead(cursor, withClause, mode));
      if (cursor.take('values')) cursor.skipGroup();
    } else if (!cursor.take('else')) break;
  }
  const rows = query(cursor);
  const { end } = cursor;
  const body = heads.map((head) => ({ ...head, query: rows, end }));
  return { kind: 'block', body, handlers: NONE, start: withClause.start, end };
}

/** Hive's `FROM t INSERT … SELECT … INSERT … SELECT …`. Each insert's SELECT gets the FROM clause. */
export function insertsFrom(cursor: Cursor, { recursive, ctes, body: shared, start }: Query): Block {
  const from = shared.kind === 'select' ? shared.from : NONE;
  const body: Statement[] = [];
  while (cursor.at('insert')) {
    const read = change(cursor, { start: cursor.start, recursive, ctes, unread: [] });
    const rows = read.kind === 'insert' ? read.query : undefined;
    body.push(
      read.kind === 'insert' && rows?.body.kind === 'select'
        ? { ...read, query: { ...rows, body: { ...rows.body, from: [...from, ...rows.body.from] } } }
        : read,
    );
  }
  return { kind: 'block', body, handlers: NONE, start, end: cursor.end };
}

function conflict(cursor: Cursor): Conflict | undefined {
  if (cursor.takeAll('on', 'duplicate', 'key', 'update'))
    return { keys: NONE, assignments: commaList(cursor, assignment), where: undefined };
  if (!cursor.takeAll('on', 'conflict')) return undefined;
  const keys = cursor.at('(') ? bracketedList(cursor, expression) : NONE;
  if (cursor.takeAll('on', 'constraint')) identifier(cursor);
  whereClause(cursor);
  if (cursor.takeAll('do', 'update', 'set'))
    return { keys, assignments: commaList(cursor, assignment), where: whereClause(cursor) };
  if (!cursor.takeAll('do', 'nothing')) cursor.missing();
  return { keys, assignments: NONE, where: undefined };
}
