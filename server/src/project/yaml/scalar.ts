// PyYAML's reading of a plain scalar. It differs from other YAML 1.1 readers: `y`, `n` and `1e3` are text.
import type { YamlScalar } from './tree';

type Resolved = Pick<YamlScalar, 'value' | 'type'>;

const spellings = (word: string): string[] => [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)];

const WORDS = new Map<string, boolean | null>([
  ...['true', 'yes', 'on'].flatMap(spellings).map((word) => [word, true] as const),
  ...['false', 'no', 'off'].flatMap(spellings).map((word) => [word, false] as const),
  ...['null', '~', ''].flatMap(spellings).map((word) => [word, null] as const),
]);

/** Python's own limit on the text of an integer. */
const MAX_DIGITS = 4300;
const STARTS_LIKE_NUMBER = /^[-+.\d]/;
const INTEGER = /^[-+]?(?:0b[01_]+|0x[\da-fA-F_]+|0[0-7_]*|[1-9][\d_]*(?::[0-5]?\d)*)$/;
const FLOAT = /^(?:(?:[-+]?\d[\d_]*\.|\.\d)[\d_]*(?:[eE][-+]\d+)?|[-+]?\d[\d_]*(?::[0-5]?\d)+\.[\d_]*)$/;
const INFINITY = /^[-+]?\.(?:inf|Inf|INF)$/;
const NOT_A_NUMBER = /^\.(?:nan|NaN|NAN)$/;
const DATE = /^\d{4}-\d\d-\d\d$/;
const TIMESTAMP =
  /^(\d{4})-(\d\d?)-(\d\d?)(?:[Tt]|[ \t]+)(\d\d?)(:\d\d:\d\d)(?:\.(\d*))?[ \t]*(Z|[-+]\d\d?(?::\d\d)?)?$/;

export function resolvePlain(text: string): Resolved {
  const word = text.length <= 5 ? WORDS.get(text) : undefined;
  if (word !== undefined) return { value: word };
  if (!STARTS_LIKE_NUMBER.test(text) || text.length > MAX_DIGITS) return { value: text };

  const sign = text.startsWith('-') ? -1 : 1;
  const digits = text.replace(/^[-+]|_/g, '');
  if (INTEGER.test(text) && !/^0[bx]$/.test(digits)) return { value: integerOf(digits, sign) };
  if (FLOAT.test(text)) {
    return { value: sign * digits.split(':').reduce((sum, part) => sum * 60 + Number(part), 0), type: 'float' };
  }
  if (INFINITY.test(text)) return { value: sign * Infinity, type: 'float' };
  if (NOT_A_NUMBER.test(text)) return { value: NaN, type: 'float' };
  if (DATE.test(text)) return { value: text, type: 'date' };
  const timestamp = TIMESTAMP.exec(text);
  return timestamp ? { value: timestampOf(timestamp), type: 'datetime' } : { value: text };
}

function integerOf(digits: string, sign: number): number | bigint {
  const parts = digits.replace(/^0(?=\d)/, '0o').split(':');
  const whole = BigInt(sign) * parts.reduce((sum, part) => sum * 60n + BigInt(part), 0n);
  return Number.isSafeInteger(Number(whole)) ? Number(whole) : whole;
}

function timestampOf([
  ,
  year = '',
  month = '',
  day = '',
  hour = '',
  rest = '',
  fraction = '',
  zone,
]: RegExpExecArray): string {
  const two = (part: string): string => part.padStart(2, '0');
  const micros = fraction.slice(0, 6).padEnd(6, '0');
  const clock = `${year}-${two(month)}-${two(day)} ${two(hour)}${rest}${Number(micros) > 0 ? `.${micros}` : ''}`;
  if (zone === undefined) return clock;
  const [hours = '', minutes = '00'] = zone.slice(1).split(':');
  return `${clock}${zone.startsWith('-') ? '-' : '+'}${two(hours)}:${minutes}`;
}
