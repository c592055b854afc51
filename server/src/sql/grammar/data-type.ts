import { wordSet } from '../../base/word-set';
import type { DataType } from '../tree';
import type { Cursor } from './cursor';
import { dottedParts } from './identifiers';

const LATER_WORDS = wordSet('precision varying unsigned signed zerofill');
const OPENING_WORDS = wordSet('long national unsigned signed');
const AFTER_OPENING_WORD = wordSet('raw varchar varbinary char character int integer');
const GENERIC_TYPES = wordSet('array struct map range table uniontype');
const INTERVAL_FIELDS = wordSet('year month day hour minute second to');

/** A `bare` type has no brackets of its own, since those that follow it hold values. */
export function dataType(cursor: Cursor, { bare } = { bare: false }): DataType {
  const { start } = cursor;
  const takesParameters = cursor.atAny(GENERIC_TYPES);
  const words =
    cursor.atAny(OPENING_WORDS) && AFTER_OPENING_WORD.has(cursor.peek().word) ? [cursor.advance().word] : [];
  words.push(dottedParts(cursor).at(-1)?.name.toLowerCase() ?? '');
  if (takesParameters && cursor.at('<')) skipAngleBrackets(cursor);
  while (!bare) {
    if (cursor.at('(')) cursor.skip();
    else if (cursor.atAny(LATER_WORDS)) words.push(cursor.advance().word);
    else if (words[0] === 'interval' && cursor.atAny(INTERVAL_FIELDS)) cursor.advance();
    else if (cursor.takeAll('with', 'time', 'zone') || cursor.takeAll('with', 'local', 'time', 'zone'))
      words.push('with time zone');
    else if (cursor.takeAll('without', 'time', 'zone')) words.push('without time zone');
    else if (cursor.at('[') && cursor.pastGroup() <= 3) {
      cursor.skip();
      words.splice(0, words.length, 'array');
    } else if (!cursor.takeAll('%', 'type') && !cursor.takeAll('%', 'rowtype')) break;
  }
  const end = cursor.endFrom(start);
  return { name: words.join(' '), text: cursor.text.slice(start, end), start, end };
}

function skipAngleBrackets(cursor: Cursor): void {
  let open = 0;
  do {
    if (cursor.at('<')) open++;
    else if (cursor.at('>') || cursor.at('>>')) open -= cursor.token.word.length;
    cursor.skip();
  } while (open > 0 && !cursor.atBoundary());
}
