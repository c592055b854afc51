import { wordSet } from '../../base/word-set';
import { isTemporaryName } from '../names';
import type { ColumnDefinition, Create, Statement, TableOption } from '../statement-tree';
import type { TableName } from '../tree';
import { skipCluster } from './changes';
import { command, otherDefinition, skipRest } from './commands';
import { NONE, type Cursor, type Draft } from './cursor';
import { skipTimeTravel } from './from';
import { atName, columnList, tableName } from './identifiers';
import { atNextStatement, atStatementWord } from './keywords';
import { bracketedList } from './lists';
import { atPivotStatement } from './pivot';
import { atQuery, query } from './query';
import { wholeTable } from './select';
import { routine, ROUTINES } from './routine';
import { atConstraint, bareColumn, columnDefinition, constraint, tableOption } from './table-definition';

const MODIFIERS = wordSet(`
  temp temporary global local private volatile transient unlogged external foreign hybrid iceberg dynamic secure
  materialized recursive unique clustered nonclustered columnstore bitmap fulltext spatial force no noforce editionable
  noneditionable editioning multiset streaming live transactional managed flex constraint aggregate snapshot`);
const TEMPORARY = wordSet('temp temporary volatile');

export function create(cursor: Cursor): Statement {
  const { start, word } = cursor.advance();
  const orReplace =
    word !== 'create' ||
    cursor.takeAll('or', 'replace') ||
    cursor.takeAll('or', 'alter') ||
    cursor.takeAll('or', 'refresh');
  const modifiers = readModifiers(cursor);
  if (cursor.at('table', 'function')) cursor.advance();
  if (cursor.atAny(ROUTINES)) return routine(cursor, start);
  if (cursor.take('index')) return index(cursor, modifiers, start);
  if (cursor.at('stream')) return stream(cursor, start);
  const isView = cursor.take('view');
  if (!isView && !cursor.take('table')) return otherDefinition(cursor, 'create', start);
  const ifNotExists = cursor.takeAll('if', 'not', 'exists');
  const node = creation(tableName(cursor), start);
  if (isView) node.object = modifiers.includes('materialized') ? 'materialized view' : 'view';
  node.temporary ||= modifiers.some((modifier) => TEMPORARY.has(modifier));
  readDefinition(cursor, node);
  return { ...node, orReplace, ifNotExists, modifiers };
}

/** With a query, Spark's `CACHE TABLE` makes a temporary view. */
export function cache(cursor: Cursor): Statement {
  const { start } = cursor.advance();
  cursor.take('lazy');
  const table = cursor.take('table') ? tableName(cursor) : undefined;
  if (cursor.take('options')) cursor.skipGroup();
  if (!table || !(cursor.take('as') || atQuery(cursor))) {
    skipRest(cursor);
    return command('cache', start, cursor);
  }
  return { ...creation(table, start), object: 'view', temporary: true, query: query(cursor), end: cursor.end };
}

function readModifiers(cursor: Cursor): string[] {
  const modifiers: string[] = [];
  for (;;) {
    if (cursor.atAny(MODIFIERS)) modifiers.push(cursor.advance().word);
    else if (cursor.at('definer', '=') || cursor.at('algorithm', '=') || cursor.at('sql', 'security')) {
      cursor.skipUntil(() => cursor.at('view') || cursor.atAny(ROUTINES));
    } else return modifiers;
  }
}

export function creation(table: TableName, start: number): Draft<Create> {
  return {
    kind: 'create',
    object: 'table',
    table,
    orReplace: false,
    ifNotExists: false,
    temporary: isTemporaryName(table.parts.at(-1)?.name ?? ''),
    modifiers: NONE,
    columns: NONE,
    options: NONE,
    like: undefined,
    clone: undefined,
    to: undefined,
    query: undefined,
    start,
    end: table.end,
  };
}

export function readDefinition(cursor: Cursor, node: Draft<Create>): void {
  const columns: ColumnDefinition[] = [];
  const options: TableOption[] = [];
  node.columns = columns;
  node.options = options;
  skipCluster(cursor);
  while (!cursor.atBoundary()) {
    const isDefined = columns.length > 0 && cursor.syntax.transactSql === true;
    if (
      !node.query &&
      (cursor.take('as') ||
        (!isDefined &&
          (cursor.at('select') ||
            (cursor.at('with') && cursor.peek(2).word === 'as') ||
            (cursor.at('(') && atQuery(cursor)))))
    ) {
      if (atName(cursor) && !atQuery(cursor) && !atPivotStatement(cursor) && !cursor.atKind('placeholder'))
        readOriginal(cursor, node);
      else node.query = query(cursor);
    } else if (cursor.at('(') && !node.query) {
      bracketedList(cursor, () => readElement(cursor, node, columns, options));
      skipCluster(cursor);
    } else if (cursor.take('like') || cursor.takeAll('for', 'exchange', 'with', 'table')) node.like = tableName(cursor);
    else if (cursor.take('to')) node.to = tableName(cursor);
    else if (
      cursor.take('clone') ||
      cursor.takeAll('deep', 'clone') ||
      cursor.takeAll('shallow', 'clone') ||
      (!cursor.at('copy', 'grants') && cursor.take('copy'))
    ) {
      node.clone = tableName(cursor);
      skipTimeTravel(cursor);
    } else {
      const option = tableOption(cursor, columns);
      if (option) options.push(option);
      else if (atStatementWord(cursor) && !cursor.at('with')) break;
      else if (cursor.at('with') && cursor.syntax.transactSql) break;
      else cursor.opaqueUntil(() => cursor.at('as') || atNextStatement(cursor));
    }
  }
  node.end = cursor.end;
}

/** `AS TABLE other` copies its rows. ClickHouse's `AS other` copies only its definition. */
function readOriginal(cursor: Cursor, node: Draft<Create>): void {
  if (cursor.take('table')) node.clone = tableName(cursor);
  else if (cursor.peek().word === '(') cursor.advance(cursor.pastGroup(1));
  else node.like = tableName(cursor);
}

function readElement(cursor: Cursor, node: Draft<Create>, columns: ColumnDefinition[], options: TableOption[]): void {
  if (cursor.take('like')) {
    node.like = tableName(cursor);
    cursor.skipUntil(() => cursor.at(','));
  } else if (atConstraint(cursor)) options.push(constraint(cursor));
  else columns.push(columnDefinition(cursor));
}

/** Snowflake's stream is read like a view of its table's changes. */
function stream(cursor: Cursor, start: number): Statement {
  cursor.advance();
  cursor.takeAll('if', 'not', 'exists');
  const node = creation(tableName(cursor), start);
  cursor.skipUntil(() => cursor.at('on', 'table') || cursor.at('on', 'view'));
  if (cursor.takeAll('on', 'table') || cursor.takeAll('on', 'view')) node.query = wholeTable(cursor);
  skipRest(cursor);
  return { ...node, object: 'view', modifiers: ['stream'], end: cursor.end };
}

/** How an index is built bears on no load, so what follows its columns is passed over. */
function index(cursor: Cursor, modifiers: readonly string[], start: number): Create {
  cursor.skipUntil(() => cursor.at('on'));
  cursor.expect('on');
  cursor.take('only');
  cursor.take('table');
  const node = creation(tableName(cursor), start);
  if (cursor.take('using')) cursor.advance();
  const columns = columnList(cursor).map(bareColumn);
  cursor.skipUntil(() => atNextStatement(cursor) && !cursor.at('with'));
  return { ...node, object: 'index', modifiers, columns, end: cursor.end };
}
