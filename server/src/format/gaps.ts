// Which of sql-formatter's proposals for the white space between two atoms are safe to take.
import { wordSet } from '../base/word-set';
import type { Syntax } from '../dialects/dialect';
import { isOperatorCharacter, isStagePath, type Atom } from './atoms';

/** Spaces, or else a number of line breaks. */
export type Gap = string | number;

export interface Side {
  readonly kind: Atom['kind'];
  readonly text: string;
}

const PUNCTUATION = wordSet('( ) , ;');
/** Not `-`, `/`, `<` or `>`, which are also parts of `my-project`, `a/path` and `array<int>`. */
const OPERATORS = wordSet('= <= >= <> != + ||');
/** Another word may belong to the bracket, as in Python's `%(name)s`. */
const KEYWORDS_AFTER_BRACKET = wordSet('as and or on in is over then else end when');

const symbolOf = ({ kind, text }: Side): string => (kind === 'symbol' ? text : '');

const isPlain = ({ kind }: Side): boolean => kind === 'word' || kind === 'name' || kind === 'string';

export const breaksIn = (space: string): number => space.split('\n').length - 1;

/** Whether white space may be put between two atoms that touch. */
function mayPart(before: Side, after: Side, proposed: string): boolean {
  const left = symbolOf(before);
  const right = symbolOf(after);
  if (left === '(' || left === ',' || left === ';') return true;
  if (right === '(')
    return OPERATORS.has(left) || ((before.kind === 'word' || left === ')') && proposed.includes('\n'));
  if (PUNCTUATION.has(right)) return true;
  if (left === ')' && after.kind === 'word')
    return proposed.includes('\n') || KEYWORDS_AFTER_BRACKET.has(after.text.toLowerCase());
  return before.kind !== 'output' && after.kind !== 'output' && (OPERATORS.has(left) || OPERATORS.has(right));
}

function mayJoin(before: Side, after: Side, syntax: Syntax): boolean {
  const left = symbolOf(before);
  const right = symbolOf(after);
  if (right === '(' && before.kind === 'word') return !syntax.spaceEndsCall;
  if (right === ',' && isStagePath(before.text)) return false;
  if (['(', '['].includes(left) || [')', ']', ',', ';'].includes(right)) return true;
  if (isOperatorCharacter(before.text.at(-1)) && isOperatorCharacter(after.text[0])) return false;
  return (OPERATORS.has(left) && isPlain(after)) || (isPlain(before) && OPERATORS.has(right));
}

export function gapBetween(before: Side, after: Side, written: string, proposed: string, syntax: Syntax): Gap {
  const isAside = before.kind === 'aside' || after.kind === 'aside';
  const areStrings = before.kind === 'string' && after.kind === 'string';
  // A macro may end in a line comment, and Postgres joins two strings only across a line break.
  const keepsBreak = isAside || areStrings || before.kind === 'output' || after.kind === 'output';
  if (keepsBreak && written.includes('\n')) return Math.min(breaksIn(written), symbolOf(after) ? 1 : 2);
  if (isAside || areStrings) return written && ' ';
  if (!written && !mayPart(before, after, proposed)) return '';
  if (!proposed) return !written || mayJoin(before, after, syntax) ? '' : ' ';
  return breaksIn(proposed) || proposed;
}

const SQLCMD_WORDS = wordSet('exit quit reset ed');

/** Whether a client would take the word for its own command, were it to start a line. */
export function wouldBeCommand({ kind, text }: Side, next: Side | undefined, syntax: Syntax): boolean {
  if (kind !== 'word' || next?.text === ',') return false;
  const word = text.toLowerCase();
  return word === 'go' || (syntax.transactSql === true && SQLCMD_WORDS.has(word));
}
