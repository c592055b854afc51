import type { Span } from '../../base/source-file';
import type { Merge, MergeClause } from '../statement-tree';
import { assignment, returning, target, whereClause } from './changes';
import { NONE, type Cursor, type Draft } from './cursor';
import { expression } from './expression';
import { source } from './from';
import { columnList } from './identifiers';
import { atSubstitution, bracketedList, commaList, placeholder } from './lists';
import { type WithClause } from './query';

export function merge(cursor: Cursor, { start, recursive, ctes, unread }: WithClause): Merge {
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
    recursive,
    ctes,
    target: into,
    from,
    on,
    clauses,
    ...returning(cursor),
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
