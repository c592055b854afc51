import type { Span } from '../../base/source-file';
import type { Token } from '../tokens';
import type { Identifier, TableName } from '../tree';
import { NONE, type Cursor } from './cursor';
import { atBareAlias, atReserved } from './keywords';
import { bracketedList, trimmed } from './lists';

export const isName = ({ kind }: Token): boolean =>
  kind === 'word' || kind === 'quoted-name' || kind === 'placeholder' || kind === 'parameter';

export const atName = (cursor: Cursor): boolean => isName(cursor.token) && !atReserved(cursor);

const emptyAt = (offset: number): Identifier => ({ name: '', quoted: false, start: offset, end: offset });

function missingIdentifier(cursor: Cursor): Identifier {
  return emptyAt(cursor.missing().start);
}

/** Takes any word, reserved or not. Several engines let a string stand for a name. */
export function identifier(cursor: Cursor): Identifier {
  if (!isName(cursor.token) && !cursor.atKind('string') && !cursor.atKind('number')) return missingIdentifier(cursor);
  const { kind, start, end } = cursor.advance();
  const written = cursor.text.slice(start, end);
  if (kind !== 'quoted-name' && kind !== 'string') return { name: written, quoted: false, start, end };
  const closer = written.slice(-1);
  return { name: written.slice(1, -1).replaceAll(closer + closer, closer), quoted: true, start, end };
}

/** BigQuery's `` `project.dataset.table` `` is three parts. */
function partsOfName(cursor: Cursor): Identifier[] {
  const part = identifier(cursor);
  return part.quoted && cursor.syntax.quotedPaths && part.name.includes('.')
    ? splitAtDots(part.name, part.start + 1, true)
    : [part];
}

function splitAtDots(path: string, start: number, quoted: boolean): Identifier[] {
  let end = start - 1;
  return path.split('.').map((name) => ({ name, quoted, start: end + 1, end: (end += name.length + 1) }));
}

/** After a dot, a keyword is a name if it touches the dot. Otherwise the name is yet to be typed. */
const atNameAfterDot = (cursor: Cursor): boolean =>
  isName(cursor.token) && (cursor.glued || !cursor.atKind('word') || atBareAlias(cursor));

/** Stops before a dot that a star or a number follows. */
export function dottedParts(cursor: Cursor, parts = partsOfName(cursor)): Identifier[] {
  for (;;) {
    if (cursor.at('..') && cursor.glued && isName(cursor.peek())) parts.push(emptyAt(cursor.advance().start + 1));
    else if (cursor.at('.') && cursor.peek().word !== '*' && cursor.peek().kind !== 'number') cursor.advance();
    else return trimmed(parts);
    parts.push(...(atNameAfterDot(cursor) ? partsOfName(cursor) : [missingIdentifier(cursor)]));
  }
}

/** `my-project.dataset.table` */
function dashedPath(cursor: Cursor): Identifier[] | undefined {
  if (!cursor.syntax.quotedPaths || cursor.peek().word !== '-' || cursor.peek().start !== cursor.token.end)
    return undefined;
  const { start } = cursor.advance();
  const continues = (): boolean =>
    cursor.at('-') ||
    (cursor.at('.') && cursor.peek().kind === 'word') ||
    cursor.atKind('word') ||
    cursor.atKind('number');
  while (cursor.glued && continues()) cursor.advance();
  return splitAtDots(cursor.text.slice(start, cursor.end), start, false);
}

export function tableName(cursor: Cursor): TableName {
  if (!atName(cursor) && !cursor.atKind('string')) {
    const part = missingIdentifier(cursor);
    return { kind: 'table', parts: [part], start: part.start, end: part.end };
  }
  const { start } = cursor;
  if (cursor.at('identifier', '(')) {
    cursor.advance(2);
    const table = cursor.atKind('string') ? tableInString(cursor) : tableName(cursor);
    cursor.close();
    return { ...table, start, end: cursor.end };
  }
  const parts = dottedParts(cursor, dashedPath(cursor));
  // Oracle's database link.
  if (cursor.glued && cursor.atKind('parameter')) parts.unshift(identifier(cursor));
  return { kind: 'table', parts, start, end: cursor.end };
}

/** `'dbo.[orders]'`, as procedures take a table's name. */
export function tableInString(cursor: Cursor, token: Span = cursor.advance()): TableName {
  const written = cursor.textOf(token);
  const opened = written.indexOf("'") + 1;
  const parts = [...written.slice(opened, -1).matchAll(/\[([^[\]]*)\]|"([^"]*)"|[^.]+/g)].map((match) => {
    const start = token.start + opened + match.index;
    const quotedName = match[1] ?? match[2];
    return { name: quotedName ?? match[0], quoted: quotedName !== undefined, start, end: start + match[0].length };
  });
  return { kind: 'table', parts, start: token.start, end: token.end };
}

/** Of `t.a`, only `a`. */
export const lastPart = (cursor: Cursor): Identifier => dottedParts(cursor).at(-1) ?? missingIdentifier(cursor);

export const columnList = (cursor: Cursor): readonly Identifier[] =>
  cursor.at('(') ? bracketedList(cursor, listedColumn) : NONE;

/** A type, a comment or a direction may follow the name. */
function listedColumn(cursor: Cursor): Identifier {
  const name = lastPart(cursor);
  if (!cursor.atKind('placeholder')) cursor.skipUntil(() => cursor.at(',') || atReserved(cursor));
  return name;
}

export function alias(cursor: Cursor): Identifier | undefined {
  if (cursor.at('as') && cursor.peek().word !== '(') {
    cursor.advance();
    const halfTyped = cursor.at('from') && isName(cursor.peek()) && cursor.peek().word !== 'from';
    return halfTyped ? missingIdentifier(cursor) : identifier(cursor);
  }
  return cursor.atKind('quoted-name') || atBareAlias(cursor) ? identifier(cursor) : undefined;
}
