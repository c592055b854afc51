// ALTER, DROP, TRUNCATE, RENAME and EXCHANGE.
import { wordSet } from '../../base/word-set';
import type { AlterAction, ColumnDefinition, Drop, Rename, Statement, Truncate } from '../statement-tree';
import type { Identifier, TableName } from '../tree';
import { assignment, skipCluster, whereClause } from './changes';
import { otherDefinition } from './commands';
import { create } from './create';
import { NONE, type Cursor, type Draft } from './cursor';
import { sourceOf } from './from';
import { identifier, tableName } from './identifiers';
import { atNextStatement } from './keywords';
import { bracketedList, commaList } from './lists';
import { settings } from './query';
import { ROUTINES } from './routine';
import { atConstraint, atEndOfDefinition, bareColumn, columnDefinition, constraint } from './table-definition';

const TABLE_KINDS = wordSet('temporary external foreign dynamic iceberg snapshot');
const TRAILING_WORDS = wordSet(
  'cascade restrict purge sync constraints restart continue identity reuse storage immediate no delay',
);
const PARTITION_WORDS = wordSet('partition partitions part subpartition');
const PARTITION_VALUES = wordSet('id all');
const DEFINITION_VERBS = wordSet(`
  alter modify change set unset reset owner enable disable comment check nocheck cluster recluster resume suspend rebuild
  validate inherit no replica force materialize clear freeze recover compact concatenate refresh move shrink engine
  auto_increment convert drop rename add execute write default replace charset collate remove nologging logging parallel noparallel split`);

const PARTITION_ACTIONS = new Map<string, AlterAction['action']>([
  ['add', 'add partition'],
  ['drop', 'drop partition'],
  ['truncate', 'truncate partition'],
  ['detach', 'detach partition'],
  ['attach', 'attach partition'],
  ['replace', 'replace partition'],
  ['exchange', 'exchange partition'],
  ['move', 'move partition'],
]);

function relationKind(cursor: Cursor): Drop['object'] | undefined {
  cursor.takeAny(TABLE_KINDS);
  if (cursor.take('table')) return cursor.at('function') ? undefined : 'table';
  if (cursor.take('view')) return 'view';
  return cursor.takeAll('materialized', 'view') ? 'materialized view' : undefined;
}

export function alter(cursor: Cursor): Statement {
  // T-SQL gives a routine or a view a whole new body this way.
  if (cursor.syntax.transactSql && (ROUTINES.has(cursor.peek().word) || cursor.peek().word === 'view'))
    return create(cursor);
  const { start } = cursor.advance();
  if (cursor.at('schema') && cursor.peek(2).word === 'transfer') return transfer(cursor, start);
  if (!relationKind(cursor)) return otherDefinition(cursor, 'alter', start);
  cursor.takeAll('if', 'exists');
  cursor.take('only');
  const table = tableName(cursor);
  skipCluster(cursor);
  if (cursor.takeAll('set', 'schema')) return movedTo(identifier(cursor), table, start, cursor);
  if (cursor.take(',')) return renameInTurn(cursor, [table, ...commaList(cursor, tableName)], start);
  if (cursor.at('update') || cursor.at('delete')) return mutation(cursor, table, start);
  const exchange = cursor.takeAll('swap', 'with');
  if (exchange || cursor.takeAll('rename', 'to') || cursor.takeAll('rename', 'as')) {
    return { kind: 'rename', exchange, pairs: [{ from: table, to: tableName(cursor) }], start, end: cursor.end };
  }
  let previous: AlterAction | undefined;
  const actions = commaList(cursor, () => (previous = action(cursor, previous)));
  return { kind: 'alter', table, actions, start, end: cursor.end };
}

/** A move to another schema is a rename. */
function movedTo(schema: Identifier, from: TableName, start: number, { end }: Cursor): Rename {
  const to = { ...from, parts: [...from.parts.slice(0, -2), schema, ...from.parts.slice(-1)] };
  return { kind: 'rename', exchange: false, pairs: [{ from, to }], start, end };
}

/** T-SQL's `ALTER SCHEMA mart TRANSFER stage.orders`. */
function transfer(cursor: Cursor, start: number): Rename {
  cursor.advance();
  const schema = identifier(cursor);
  cursor.advance();
  cursor.takeAll('object', '::');
  return movedTo(schema, tableName(cursor), start, cursor);
}

/** Vertica's `ALTER TABLE a, b RENAME TO c, a`. */
function renameInTurn(cursor: Cursor, tables: readonly TableName[], start: number): Statement {
  const names = cursor.takeAll('rename', 'to') ? commaList(cursor, tableName) : NONE;
  if (names.length !== tables.length) return cursor.opaqueFrom(start);
  const pairs = tables.map((from, index) => ({ from, to: names[index] ?? from }));
  return { kind: 'rename', exchange: false, pairs, start, end: cursor.end };
}

function mutation(cursor: Cursor, table: TableName, start: number): Statement {
  const assignments = cursor.advance().word === 'update' ? commaList(cursor, assignment) : undefined;
  if (cursor.at('in', 'partition')) cursor.skipUntil(() => cursor.at('where'));
  const where = whereClause(cursor);
  if (cursor.take('settings')) settings(cursor);
  const shared = {
    recursive: false,
    ctes: NONE,
    target: sourceOf(table),
    from: NONE,
    where,
    mutation: true,
    returning: NONE,
    outputTable: undefined,
    unread: NONE,
    start,
    end: cursor.end,
  };
  return assignments ? { kind: 'update', assignments, ...shared } : { kind: 'delete', ...shared };
}

/** After a comma, an action with no verb is one more of the previous kind. */
function action(cursor: Cursor, previous: AlterAction | undefined): AlterAction {
  if (cursor.at('with', 'check') || cursor.at('with', 'nocheck')) cursor.advance(2);
  const { start, word } = cursor.token;
  const node: Draft<AlterAction> = {
    kind: 'alter-action',
    action: 'definition',
    columns: NONE,
    options: NONE,
    other: undefined,
    start,
    end: start,
  };
  const afterCondition = cursor.peek().word === 'if' ? (cursor.peek(2).word === 'not' ? 4 : 3) : 1;
  const onPartition = PARTITION_WORDS.has(cursor.peek(afterCondition).word) ? PARTITION_ACTIONS.get(word) : undefined;
  if (onPartition ?? (word === 'switch' || word === 'append')) {
    node.action = onPartition ?? (word === 'append' ? 'append' : 'move partition');
    node.other = otherTable(cursor);
  } else if (cursor.take('add') || (previous?.action.startsWith('add c') && !cursor.atAny(DEFINITION_VERBS)))
    readAddition(cursor, node);
  else if (cursor.takeAll('drop', 'column') || cursor.takeAll('rename', 'column')) {
    node.action = word === 'drop' ? 'drop column' : 'rename column';
    cursor.takeAll('if', 'exists');
    node.columns = cursor.at('(') ? bracketedList(cursor, namedColumn) : [namedColumn(cursor)];
    if (cursor.take('to')) node.columns = [...node.columns, namedColumn(cursor)];
  } else if (cursor.atAny(DEFINITION_VERBS) || cursor.at('partition')) cursor.advance();
  else if (!previous) cursor.opaqueUntil(atEndOfDefinition);
  cursor.skipUntil(atEndOfDefinition);
  node.end = cursor.endFrom(start);
  return node;
}

function otherTable(cursor: Cursor): TableName | undefined {
  const { word } = cursor.advance();
  const isTransactSwitch = word === 'switch';
  // In Postgres a partition is a table. ClickHouse gives a value, and any table after it.
  const namesTable =
    cursor.peek().kind === 'word' && cursor.peek(2).word !== '(' && !PARTITION_VALUES.has(cursor.peek().word);
  if ((word === 'attach' || word === 'detach') && namesTable && cursor.take('partition')) return tableName(cursor);
  const atOther = (): boolean =>
    cursor.at('from') ||
    cursor.at('with', 'table') ||
    cursor.at('to', 'table') ||
    (isTransactSwitch && cursor.at('to'));
  cursor.skipUntil(() => atOther() || cursor.at('for', 'values') || atEndOfDefinition(cursor));
  if (!atOther()) return undefined;
  cursor.advance();
  cursor.take('table');
  return tableName(cursor);
}

const namedColumn = (cursor: Cursor): ColumnDefinition => bareColumn(identifier(cursor));

function readAddition(cursor: Cursor, node: Draft<AlterAction>): void {
  if (atConstraint(cursor) || cursor.at('default')) {
    node.action = 'add constraint';
    node.options = [constraint(cursor)];
    return;
  }
  if (!cursor.take('column')) cursor.take('columns');
  cursor.takeAll('if', 'not', 'exists');
  node.action = 'add column';
  node.columns = cursor.at('(') ? bracketedList(cursor, columnDefinition) : [columnDefinition(cursor)];
}

function skipTrailingWords(cursor: Cursor): void {
  skipCluster(cursor);
  while (cursor.takeAny(TRAILING_WORDS) ?? cursor.takeAll('drop', 'storage'));
  if (cursor.take('settings')) settings(cursor);
}

export function drop(cursor: Cursor): Statement {
  const { start } = cursor.advance();
  const temporary = cursor.at('temporary');
  const object = relationKind(cursor);
  if (!object) return otherDefinition(cursor, 'drop', start);
  const leadingCondition = cursor.takeAll('if', 'exists');
  const tables = commaList(cursor, tableName);
  // Netezza puts the condition last.
  const ifExists = leadingCondition || (!atNextStatement(cursor) && cursor.takeAll('if', 'exists'));
  skipTrailingWords(cursor);
  return { kind: 'drop', object, tables, ifExists, temporary, start, end: cursor.end };
}

export function truncate(cursor: Cursor): Truncate {
  const { start } = cursor.advance();
  cursor.take('table');
  cursor.takeAll('if', 'exists');
  cursor.take('only');
  const tables = commaList(cursor, tableName);
  const partial = cursor.at('partition', '(') || cursor.at('with', '(');
  if (partial) cursor.advance(cursor.pastGroup(1));
  skipTrailingWords(cursor);
  return { kind: 'truncate', tables, partial, start, end: cursor.end };
}

export function rename(cursor: Cursor): Rename {
  const { start, word } = cursor.advance();
  const exchange = word === 'exchange';
  if (!cursor.take('table') && !cursor.take('tables') && cursor.peek().word !== 'to' && cursor.take('object'))
    cursor.take('::');
  const pairs = commaList(cursor, () => {
    const from = tableName(cursor);
    cursor.expect(exchange ? 'and' : 'to');
    return { from, to: tableName(cursor) };
  });
  skipCluster(cursor);
  return { kind: 'rename', exchange, pairs, start, end: cursor.end };
}
