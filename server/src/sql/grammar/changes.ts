// INSERT, UPDATE, DELETE and MERGE.
import type { Span } from '../../base/source-file';
import type {
  Assignment,
  Block,
  Conflict,
  Copy,
  Delete,
  Insert,
  Merge,
  MergeClause,
  Statement,
  Update,
} from '../statement-tree';
import type { Expression, Opaque, Placeholder, Query, SelectItem, Source, TableName } from '../tree';
import { ordering } from './call';
import { callArguments } from './commands';
import { NONE, type Cursor, type Draft } from './cursor';
import { expression, operand } from './expression';
import { readJoins, readSuffixes, source, sourceOf, sources } from './from';
import { columnList, identifier, tableName } from './identifiers';
import { wordSet } from './keywords';
import { atSubstitution, bracketedList, commaList, placeholder } from './lists';
import { atQuery, query, settings, type WithClause } from './query';
import { selectItem, top } from './select';

const PRIORITIES = wordSet('low_priority high_priority delayed quick');
const ASSIGNERS = wordSet('= := += -=');

export function change(cursor: Cursor, withClause: WithClause): Insert | Update | Delete | Merge | Block | Copy {
  const { word } = cursor.advance();
  while (cursor.takeAny(PRIORITIES));
  if (word !== 'insert') cursor.take('ignore');
  top(cursor);
  if (word === 'update') return update(cursor, withClause);
  if (word === 'delete') return deletion(cursor, withClause);
  if (word === 'merge') return merge(cursor, withClause);
  if (cursor.at('overwrite', 'directory') || cursor.at('overwrite', 'local')) return intoDirectory(cursor, withClause);
  if (cursor.at('all') || cursor.at('first', 'when') || cursor.at('overwrite', 'all'))
    return multiTableInsert(cursor, withClause);
  return insert(cursor, withClause, word === 'insert' ? insertMode(cursor) : 'replace');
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

function insertHead(cursor: Cursor, { start, ctes, unread }: WithClause, mode: Insert['mode']): Draft<Insert> {
  cursor.take('into');
  cursor.take('table');
  const table = tableName(cursor);
  const node: Draft<Insert> = {
    kind: 'insert',
    ctes,
    mode,
    table,
    columns: NONE,
    partition: NONE,
    query: undefined,
    conflict: undefined,
    settings: NONE,
    returning: NONE,
    unread,
    start,
    end: start,
  };
  for (;;) {
    if (cursor.at('with', '(')) cursor.advance(cursor.pastGroup(1));
    else if (cursor.at('(') && !atQuery(cursor)) node.columns = columnList(cursor);
    else if (cursor.at('partition', '(') && cursor.take('partition'))
      node.partition = bracketedList(cursor, expression);
    else if (cursor.takeAll('replace', 'where')) {
      node.mode = 'overwrite';
      node.partition = [expression(cursor)];
    } else if (cursor.take('settings')) node.settings = settings(cursor);
    else if (cursor.at('output')) node.returning = returning(cursor);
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
  if (cursor.at('format') || cursor.at('from', 'infile')) cursor.skipUntil(() => false);
  else if (cursor.take('exec') || cursor.take('execute')) callArguments(cursor);
  else if (!cursor.takeAll('default', 'values')) node.query = query(cursor);
  // MySQL names the new row.
  if (cursor.at('as')) cursor.skipUntil(() => cursor.at('on'));
  node.conflict = conflict(cursor);
  if (node.returning.length === 0) node.returning = returning(cursor);
  node.end = cursor.end;
  return node;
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
export function insertsFrom(cursor: Cursor, { ctes, body: shared, start }: Query): Block {
  const from = shared.kind === 'select' ? shared.from : NONE;
  const body: Statement[] = [];
  while (cursor.at('insert')) {
    const read = change(cursor, { start: cursor.start, recursive: false, ctes, unread: [] });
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

export function assignment(cursor: Cursor): Assignment {
  const target = operand(cursor);
  const value = cursor.takeAny(ASSIGNERS)
    ? expression(cursor)
    : target.kind === 'placeholder' || target.kind === 'star'
      ? undefined
      : cursor.missing();
  return { kind: 'assignment', target, value, start: target.start, end: cursor.end };
}

export function whereClause(cursor: Cursor): Expression | undefined {
  if (!cursor.take('where')) return undefined;
  const { start } = cursor;
  if (!cursor.takeAll('current', 'of')) return expression(cursor);
  identifier(cursor);
  return { kind: 'keyword', word: 'current of', start, end: cursor.end };
}

function returning(cursor: Cursor): readonly SelectItem[] {
  if (cursor.at('log', 'errors')) cursor.skipUntil(() => false);
  if (!cursor.take('returning') && !cursor.take('output') && !cursor.takeAll('then', 'return')) return NONE;
  const items = commaList(cursor, selectItem);
  if (cursor.take('into')) commaList(cursor, tableName);
  columnList(cursor);
  return items;
}

function target(cursor: Cursor): Source {
  cursor.take('only');
  if (cursor.at('(')) return source(cursor);
  const node = sourceOf(tableName(cursor));
  skipCluster(cursor);
  readSuffixes(cursor, node);
  return node;
}

export function skipCluster(cursor: Cursor): void {
  if (cursor.takeAll('on', 'cluster')) identifier(cursor);
}

/** In `UPDATE o SET … FROM orders o`, the table is `orders`. */
function resolveAlias(written: Source, from: Source[]): { target: Source; from: Source[] } {
  const parts = written.relation.kind === 'table' && !written.alias ? written.relation.parts : NONE;
  const nameOf = (names: TableName['parts']): string => names.map(({ name }) => name.toLowerCase()).join('.');
  const named = from.find(
    ({ alias, relation }) =>
      nameOf(alias ? [alias] : relation.kind === 'table' ? relation.parts : NONE) === nameOf(parts),
  );
  return named && parts.length > 0
    ? { target: named, from: from.filter((other) => other !== named) }
    : { target: written, from };
}

/** The clauses that end an update or a delete. */
function rowChange(
  cursor: Cursor,
  { start, ctes, unread }: WithClause,
  written: Source,
  from: Source[],
): Omit<Delete, 'kind'> {
  const output = returning(cursor);
  if (cursor.take('from') || cursor.take('using')) sources(cursor, from);
  readPlaceholders(cursor, unread);
  const where = whereClause(cursor);
  readPlaceholders(cursor, unread);
  if (cursor.takeAll('order', 'by')) commaList(cursor, ordering);
  if (cursor.take('limit')) operand(cursor);
  if (cursor.take('settings')) settings(cursor);
  const items = output.length > 0 ? output : returning(cursor);
  if (cursor.at('option', '(')) cursor.advance(cursor.pastGroup(1));
  return {
    ctes,
    ...resolveAlias(written, from),
    where,
    mutation: false,
    returning: items,
    unread,
    start,
    end: cursor.end,
  };
}

function readPlaceholders(cursor: Cursor, unread: (Placeholder | Opaque)[]): void {
  while (atSubstitution(cursor)) unread.push(placeholder(cursor));
}

function update(cursor: Cursor, withClause: WithClause): Update {
  const written = target(cursor);
  const joined = [written];
  readJoins(cursor, joined);
  // Teradata's FROM comes before SET.
  if (cursor.take('from')) sources(cursor, joined);
  cursor.expect('set');
  const assignments = commaList(cursor, assignment);
  return { kind: 'update', assignments, ...rowChange(cursor, withClause, written, joined.slice(1)) };
}

function deletion(cursor: Cursor, withClause: WithClause): Delete {
  cursor.take('from');
  return { kind: 'delete', ...rowChange(cursor, withClause, target(cursor), []) };
}

function merge(cursor: Cursor, { start, ctes, unread }: WithClause): Merge {
  cursor.takeAll('with', 'schema', 'evolution');
  cursor.take('into');
  const into = target(cursor);
  cursor.expect('using');
  const from = [source(cursor)];
  const on = cursor.take('on') ? expression(cursor) : cursor.missing();
  const clauses: MergeClause[] = [];
  if (cursor.at('remove', 'duplicates')) clauses.push(...replacingClauses(cursor));
  while (cursor.at('when') || atSubstitution(cursor)) {
    if (cursor.at('when')) clauses.push(mergeClause(cursor));
    else unread.push(placeholder(cursor));
  }
  return {
    kind: 'merge',
    ctes,
    target: into,
    from,
    on,
    clauses,
    returning: returning(cursor),
    unread,
    start,
    end: cursor.end,
  };
}

function bareClause(
  when: MergeClause['when'],
  action: MergeClause['action'],
  { start, end }: Span,
): Draft<MergeClause> {
  return {
    kind: 'merge-clause',
    when,
    condition: undefined,
    action,
    assignments: NONE,
    columns: NONE,
    values: NONE,
    start,
    end,
  };
}

/** Redshift's `REMOVE DUPLICATES` updates and inserts whole rows. */
function replacingClauses(cursor: Cursor): MergeClause[] {
  const span = { start: cursor.start, end: cursor.advance(2).end };
  return [bareClause('matched', 'update', span), bareClause('not matched', 'insert', span)];
}

function mergeClause(cursor: Cursor): MergeClause {
  const { start } = cursor.advance();
  const negated = cursor.take('not');
  cursor.expect('matched');
  cursor.takeAll('by', 'target');
  const when = cursor.takeAll('by', 'source') ? 'not matched by source' : negated ? 'not matched' : 'matched';
  const condition = cursor.take('and') ? expression(cursor) : undefined;
  cursor.expect('then');
  const node = bareClause(when, 'nothing', { start, end: start });
  if (cursor.take('update')) {
    node.action = 'update';
    if (cursor.take('set')) node.assignments = commaList(cursor, assignment);
  } else if (cursor.take('insert')) {
    node.action = 'insert';
    node.columns = columnList(cursor);
    if (cursor.take('values')) node.values = cursor.at('(') ? bracketedList(cursor, expression) : [expression(cursor)];
    else if (cursor.at('*')) expression(cursor);
    else if (!cursor.take('row')) cursor.takeAll('by', 'name');
  } else if (cursor.take('delete')) node.action = 'delete';
  else if (!cursor.takeAll('do', 'nothing')) cursor.missing();
  cursor.takeAll('all', 'by', 'name');
  // Oracle puts the condition last, and may delete what it has just updated.
  node.condition = whereClause(cursor) ?? condition;
  if (cursor.at('delete', 'where') && cursor.take('delete')) whereClause(cursor);
  node.end = cursor.end;
  return node;
}
