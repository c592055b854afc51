import { wordSet } from '../../base/word-set';
import type { Expression } from '../tree';
import type { Cursor } from './cursor';

const UNITS = wordSet('year quarter month week day hour minute second millisecond microsecond nanosecond');

const OTHER_PARTS = wordSet(`
  isoweek isoyear dayofweek dayofyear weekday dow doy epoch epoch_second epoch_millisecond date decade century
  y yy yyyy yr q qq m mm mon mi min n w wk ww d dd dy dw h hh hr s ss sec ms mcs us ns`);

/** With the number of arguments at which one of them is a date part. */
const FUNCTIONS = new Map([
  ...[
    ...wordSet(`dateadd datediff datediff_big date_add date_sub date_diff timeadd timediff time_diff
    timestampadd timestampdiff timestamp_diff datetime_diff`),
  ].map((name) => [name, 3] as const),
  ...[
    ...wordSet(`date_trunc datetrunc timestamp_trunc datetime_trunc time_trunc date_part datepart datename last_day`),
  ].map((name) => [name, 2] as const),
]);

function unitOf(word: string): string | undefined {
  const singular = word.endsWith('s') ? word.slice(0, -1) : word;
  return UNITS.has(singular) ? singular : undefined;
}

export function intervalUnit(cursor: Cursor): string | undefined {
  // MySQL's DAY_HOUR counts by its first part.
  const unit = unitOf(cursor.token.word.replace(/_(?:month|hour|minute|second|microsecond)$/, ''));
  if (unit) cursor.advance();
  return unit;
}

function datePartOf(argument: Expression | undefined): string | undefined {
  // BigQuery's WEEK(MONDAY).
  if (argument?.kind === 'call' && argument.name === 'week' && argument.args[0]?.kind === 'column') {
    const first = argument.args[0].parts[0]?.name.toLowerCase() ?? '';
    return first.endsWith('day') ? `week(${first})` : undefined;
  }
  const [part, more] = argument?.kind === 'column' ? argument.parts : [];
  if (!part || more || part.quoted) return undefined;
  const word = part.name.toLowerCase();
  return unitOf(word) ?? (OTHER_PARTS.has(word) ? word : undefined);
}

/** Turns the `day` of `dateadd(day, 1, d)` from a column into a keyword. */
export function markDatePart(cursor: Cursor, name: string, args: Expression[]): void {
  const count = FUNCTIONS.get(name);
  if (count === undefined || args.length < count) return;
  const isLast =
    name === 'last_day' || cursor.syntax.datePartLast === true || (args[0]?.kind !== 'literal' && !datePartOf(args[0]));
  const index = isLast ? count - 1 : 0;
  const argument = args[index];
  const word = datePartOf(argument);
  if (argument && word) args[index] = { kind: 'keyword', word, start: argument.start, end: argument.end };
}
