// UPDATE and DELETE, and the clauses that INSERT and MERGE share with them.
import { wordSet } from '../../base/word-set';
import { rangeNameOf } from '../names';
import type { Assignment, Block, Copy, Delete, Insert, Merge, Update } from '../statement-tree';
import type { Expression, Opaque, Placeholder, Source, TableName } from '../tree';
import { ordering } from './window';
import { NONE, type Cursor } from './cursor';
import { expression, operand } from './expression';
import { readJoins, readSuffixes, source, sourceOf, sources } from './from';
import { columnList, identifier, tableName } from './identifiers';
import { insertion } from './insert';
import { atSubstitution, commaList, placeholder } from './lists';
import { merge } from './merge';
import { settings, type WithClause } from './query';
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
  return insertion(cursor, withClause, word);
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

export function returning(cursor: Cursor): Pick<Delete, 'returning' | 'outputTable'> {
  if (cursor.at('log', 'errors')) cursor.skipUntil(() => false);
  const isOutput = cursor.take('output');
  if (!isOutput && !cursor.take('returning') && !cursor.takeAll('then', 'return'))
    return { returning: NONE, outputTable: undefined };
  const items = commaList(cursor, selectItem);
  // `RETURNING … INTO` fills variables.
  const [into] = cursor.take('into') ? commaList(cursor, tableName) : NONE;
  columnList(cursor);
  return { returning: items, outputTable: isOutput ? into : undefined };
}

export function target(cursor: Cursor): Source {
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
function resolveAlias({ syntax }: Cursor, written: Source, from: Source[]): { target: Source; from: Source[] } {
  const parts = written.relation.kind === 'table' && !written.alias ? written.relation.parts : NONE;
  const nameOf = (names: TableName['parts']): string => names.map(({ name }) => name.toLowerCase()).join('.');
  // T-SQL lets the target leave out the schema that its FROM clause gives.
  const kept = syntax.transactSql ? -parts.length : 0;
  const named = from.find(
    ({ alias, relation }) =>
      nameOf(alias ? [alias] : relation.kind === 'table' ? relation.parts.slice(kept) : NONE) === nameOf(parts),
  );
  return named && parts.length > 0
    ? { target: named, from: from.filter((other) => other !== named) }
    : { target: written, from };
}

/** The clauses that end an update or a delete. */
function rowChange(
  cursor: Cursor,
  { start, recursive, ctes, unread }: WithClause,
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
  const returned = output.returning.length > 0 ? output : returning(cursor);
  if (cursor.at('option', '(')) cursor.advance(cursor.pastGroup(1));
  return {
    recursive,
    ctes,
    ...resolveAlias(cursor, written, from),
    where,
    mutation: false,
    ...returned,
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
  const changed = assignedSource(joined, assignments) ?? written;
  const others = joined.filter((other) => other !== changed);
  return { kind: 'update', assignments, ...rowChange(cursor, withClause, changed, others) };
}

/** MySQL's `UPDATE a JOIN b SET b.x = …` changes `b`. */
function assignedSource(joined: readonly Source[], [first]: readonly Assignment[]): Source | undefined {
  const qualifier = first?.target.kind === 'column' ? first.target.parts.at(-2)?.name.toLowerCase() : undefined;
  return qualifier === undefined ? undefined : joined.find((each) => rangeNameOf(each) === qualifier);
}

function deletion(cursor: Cursor, withClause: WithClause): Delete {
  cursor.take('from');
  return { kind: 'delete', ...rowChange(cursor, withClause, target(cursor), []) };
}
