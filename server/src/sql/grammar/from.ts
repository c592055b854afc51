import { wordSet } from '../../base/word-set';
import type { JoinType, Source } from '../tree';
import { call } from './call';
import { NONE, type Cursor, type Draft } from './cursor';
import { expression, operand } from './expression';
import { alias, atName, columnList, identifier, isName, tableInString, tableName } from './identifiers';
import { atBareAlias, atJoinWord, JOIN_WORDS } from './keywords';
import { commaList, placeholder } from './lists';
import { atPivot, pivot } from './pivot';
import { primary } from './primary';
import { atQuery, bracketedQuery, query } from './query';

const JOIN_TYPES: readonly JoinType[] = ['anti', 'semi', 'left', 'right', 'full', 'cross'];
const JOIN_MODIFIERS = wordSet('any asof array');
const JOIN_HINTS = wordSet('all hash merge loop remote directed');
const TIME_TRAVEL = wordSet('system system_time system_version version timestamp');
const SNAPSHOTS = wordSet('at before changes');
const INDEX_HINTS = wordSet('use force ignore');

/** Adds the entries of a FROM clause to `list`. */
export function sources(cursor: Cursor, list: Source[] = []): Source[] {
  list.push(source(cursor));
  readJoins(cursor, list);
  return list;
}

/** Whether there were any. */
export function readJoins(cursor: Cursor, list: Draft<Source>[]): boolean {
  const { index } = cursor;
  for (;;) {
    const last = list.at(-1);
    if (cursor.take(',')) list.push({ ...source(cursor), join: 'cross' });
    else if (cursor.takeAll('lateral', 'view')) list.push(lateralView(cursor));
    else if (last && list.length > 1 && atJoinCondition(cursor)) readCondition(cursor, last);
    else if (!readJoin(cursor, list)) return cursor.index > index;
  }
}

const atJoinCondition = (cursor: Cursor): boolean =>
  (cursor.at('on') && !cursor.at('on', 'conflict') && !cursor.at('on', 'duplicate')) ||
  cursor.at('using') ||
  cursor.at('match_condition');

/** In `a JOIN b JOIN c ON x ON y`, both conditions go to `c`. */
function readCondition(cursor: Cursor, node: Draft<Source>): void {
  if (cursor.take('using')) node.using = cursor.at('(') ? columnList(cursor) : commaList(cursor, identifier);
  else {
    cursor.advance();
    const condition = expression(cursor);
    const earlier =
      node.on?.kind === 'operation' && node.on.operator === 'and' ? node.on.operands : node.on && [node.on];
    node.on = earlier
      ? {
          kind: 'operation',
          operator: 'and',
          operands: [...earlier, condition],
          start: earlier[0]?.start ?? condition.start,
          end: cursor.end,
        }
      : condition;
  }
  node.end = cursor.end;
}

const MAX_JOIN_WORDS = 6;

function readJoin(cursor: Cursor, list: Source[]): boolean {
  if (!atJoinWord(cursor) && !cursor.at('all')) return false;
  const words: string[] = [];
  for (
    let word = cursor.token.word;
    word !== 'join' && word !== 'apply' && word !== 'straight_join';
    word = cursor.peek(words.length).word
  ) {
    if (words.length === MAX_JOIN_WORDS || !(JOIN_WORDS.has(word) || JOIN_HINTS.has(word))) return false;
    words.push(word);
  }
  const isApply = cursor.advance(words.length + 1).word === 'apply';
  // Impala's [SHUFFLE] and [BROADCAST].
  if (cursor.at('[') && !words.includes('array')) cursor.skip();
  const written = JOIN_TYPES.find((type) => words.includes(type));
  const modifiers = words.filter((word) => JOIN_MODIFIERS.has(word));
  if (words.includes('array')) {
    for (const node of commaList(cursor, arrayJoined))
      list.push({ ...node, join: written ?? 'cross', lateral: true, modifiers });
    return true;
  }
  const node = source(cursor);
  node.join = written ?? (isApply ? 'left' : 'inner');
  node.lateral ||= isApply;
  node.natural = words.includes('natural');
  if (modifiers.length > 0) node.modifiers = [...modifiers, ...node.modifiers];
  list.push(node);
  return true;
}

export function sourceOf(relation: Source['relation'], start = relation.start): Draft<Source> {
  return {
    kind: 'source',
    relation,
    alias: undefined,
    columns: NONE,
    join: undefined,
    lateral: false,
    natural: false,
    on: undefined,
    using: NONE,
    modifiers: NONE,
    offset: undefined,
    pivots: NONE,
    start: Math.min(start, relation.start),
    end: relation.end,
  };
}

const arrayJoined = (cursor: Cursor): Source => ({
  ...sourceOf(expression(cursor)),
  alias: alias(cursor),
  end: cursor.end,
});

function lateralView(cursor: Cursor): Source {
  const join = cursor.take('outer') ? 'left' : 'cross';
  const node = sourceOf(primary(cursor));
  if (!cursor.at('as')) node.alias = alias(cursor);
  if (cursor.take('as') || atBareAlias(cursor))
    node.columns = cursor.at('(') ? columnList(cursor) : commaList(cursor, identifier);
  return { ...node, join, lateral: true, end: cursor.end };
}

export function source(cursor: Cursor): Draft<Source> {
  const { start } = cursor;
  const lateral = cursor.take('lateral');
  if (isName(cursor.peek()) && !cursor.at('only', 'where')) cursor.take('only');
  const node = sourceOf(relation(cursor), start);
  node.lateral = lateral;
  readSuffixes(cursor, node);
  return node;
}

function relation(cursor: Cursor): Source['relation'] {
  const { start } = cursor;
  if (cursor.at('(')) return atQuery(cursor) ? bracketedQuery(cursor) : cursor.nested(joinGroup);
  if (cursor.at('values') && atQuery(cursor)) return cursor.nested(query);
  if (cursor.atKind('string')) return primary(cursor);
  if (cursor.atKind('placeholder') && cursor.peek().word !== '.') return placeholder(cursor);
  if (!atName(cursor)) return cursor.missing();
  if (cursor.at('table', '(')) {
    cursor.advance(2);
    const inner = cursor.atKind('string') ? tableInString(cursor) : expression(cursor);
    cursor.close();
    return inner;
  }
  // Postgres's `ROWS FROM (f(), g())`.
  if (cursor.at('rows', 'from') && cursor.peek(2).word === '(') {
    cursor.advance(2);
    return primary(cursor);
  }
  const isStream = cursor.syntax.streamModifier && cursor.at('stream') && cursor.peek().word !== '.';
  const table = tableName(cursor);
  if (isStream && (cursor.at('(') || cursor.atKind('quoted-name') || atBareAlias(cursor)))
    return cursor.nested(relation);
  return cursor.at('(') && cursor.peek().word !== 'nolock'
    ? cursor.nested(() => call(cursor, table.parts, start))
    : table;
}

function joinGroup(cursor: Cursor): Source['relation'] {
  const { start } = cursor.advance();
  const list = sources(cursor);
  const rest = cursor.close();
  if (rest) list.push({ ...sourceOf(rest), join: 'cross' });
  const [only] = list;
  if (only && list.length === 1 && !only.alias && only.pivots.length === 0) return only.relation;
  return { kind: 'join-group', sources: list, start, end: cursor.end };
}

/** Reads the alias, and the hints and operators on either side of it. */
export function readSuffixes(cursor: Cursor, node: Draft<Source>): void {
  while (!cursor.atBoundary() && !cursor.at(',')) {
    const modifier = readModifier(cursor, node);
    if (modifier) node.modifiers = [...new Set([...node.modifiers, modifier])];
    else if (atPivot(cursor)) {
      node.pivots = [...node.pivots, pivot(cursor)];
      node.alias = alias(cursor) ?? node.alias;
      node.columns = columnList(cursor);
    } else if (!skipHint(cursor)) {
      const name = node.alias ? undefined : alias(cursor);
      if (!name) break;
      node.alias = name;
      if (cursor.peek().word !== 'nolock' && !atQuery(cursor)) node.columns = columnList(cursor);
    }
  }
  node.end = Math.max(node.end, cursor.end);
}

function readModifier(cursor: Cursor, node: Draft<Source>): string | undefined {
  if ((cursor.syntax.finalModifier || node.alias) && cursor.take('final')) return 'final';
  if (cursor.takeAll('with', 'ordinality')) return 'ordinality';
  if (cursor.takeAll('with', 'offset')) {
    const { start, end } = cursor.peek(-1);
    node.offset = alias(cursor) ?? { name: 'offset', quoted: false, start, end };
    return 'offset';
  }
  // Redshift's name for the same.
  if (node.alias && cursor.at('at') && isName(cursor.peek()) && cursor.take('at')) {
    node.offset = identifier(cursor);
    return 'offset';
  }
  if (cursor.at('partition', '(')) {
    cursor.advance(cursor.pastGroup(1));
    return 'partition';
  }
  if (skipTimeTravel(cursor)) return 'time travel';
  if (cursor.at('match_recognize', '(')) {
    cursor.advance(cursor.pastGroup(1));
    return 'match_recognize';
  }
  const next = cursor.peek();
  if (
    !cursor.at('tablesample') &&
    !(cursor.at('sample') && (next.kind === 'number' || next.word === '(' || cursor.peek(2).word === '('))
  )
    return undefined;
  cursor.advance();
  if (cursor.atKind('word')) cursor.advance();
  if (cursor.at('(')) cursor.skip();
  else operand(cursor);
  if (cursor.at('repeatable', '(') || cursor.at('seed', '(')) cursor.advance(cursor.pastGroup(1));
  return 'sample';
}

/** Locking and index hints and partition selectors change neither the table nor its columns. */
function skipHint(cursor: Cursor): boolean {
  const next = cursor.peek().word;
  if (next === '(' && (cursor.at('with') || cursor.at('partition'))) cursor.advance(cursor.pastGroup(1));
  else if (cursor.at('(', 'nolock')) cursor.skip();
  else if (cursor.atAny(INDEX_HINTS) && (next === 'index' || next === 'key')) {
    cursor.skipUntil(() => cursor.at('('));
    cursor.skipGroup();
  } else return false;
  return true;
}

export function skipTimeTravel(cursor: Cursor): boolean {
  const next = cursor.peek().word;
  if (next === '(' && cursor.atAny(SNAPSHOTS)) cursor.advance(cursor.pastGroup(1));
  else if (
    (cursor.at('for') && TIME_TRAVEL.has(next)) ||
    (cursor.atAny(TIME_TRAVEL) && next === 'as' && cursor.peek(2).word === 'of')
  ) {
    cursor.advance(cursor.at('for') ? 2 : 1);
    cursor.take('time');
    if (cursor.take('all')) return true;
    if (!cursor.takeAll('as', 'of')) cursor.advance();
    operand(cursor);
    if (cursor.take('to') || cursor.take('and')) operand(cursor);
  } else return false;
  return true;
}
