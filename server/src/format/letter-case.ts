// Which words keep their case whatever the options say. sql-formatter takes a name such as `date` for a keyword.
import type { Span } from '../base/source-file';
import type { Dialect } from '../dialects/dialect';
import { dialects } from '../dialects/engines';
import { parseSql } from '../sql/parse';
import type { Call, DataType, Identifier } from '../sql/tree';
import type { SqlNode } from '../sql/walk';
import { masked, type Atom } from './atoms';
import type { Island } from './islands';

/** Whether a bare name means the same, and is stored the same, in any case. */
const foldsNames = ({ syntax }: Dialect): boolean => syntax.nameCase === 'lower' || syntax.nameCase === 'upper';

const UNREAD_KINDS = new Set<unknown>(['opaque', 'command', 'copy', 'option'] satisfies SqlNode['kind'][]);

const isIdentifier = (part: object): part is Identifier => 'quoted' in part;
const isType = (part: object): part is DataType => 'name' in part && 'text' in part;
const isCall = (part: object): part is Call => 'kind' in part && part.kind === 'call';
const isUnread = (part: object): part is SqlNode => 'kind' in part && UNREAD_KINDS.has(part.kind);

/** As `struct<date string>` does. */
const holdsNames = ({ text }: DataType): boolean => /[<(]\s*[a-z]/i.test(text);

/** Names, and the stretches that may hold names which the tree does not show. */
function namesIn(sql: string, dialect: Dialect): Span[] {
  const { statements, opaque } = parseSql(sql, dialect);
  const spans: Span[] = [...opaque];
  // An unknown engine may tell functions and types apart by case.
  const isUnknown = dialect === dialects.generic;
  // Names are not children of their nodes, so this goes through every field.
  const reached = new Set<object>(statements);
  for (const part of reached) {
    if (isUnknown && isCall(part)) spans.push({ start: part.start, end: part.start + 1 });
    if (isIdentifier(part) || isUnread(part) || (isType(part) && (isUnknown || holdsNames(part)))) spans.push(part);
    else for (const field of Object.values(part)) if (field instanceof Object) reached.add(field as object);
  }
  return spans;
}

/** After these, a word is a field of JSON, a parameter or a part of a path. */
const KEEPS_NEXT = /[.:@$\\]$/;

export function wordsThatMayChangeCase(
  text: string,
  islands: readonly Island[],
  atoms: readonly Atom[],
  dialect: Dialect,
): ReadonlySet<Atom> {
  const isName = new Uint8Array(text.length);
  if (!foldsNames(dialect))
    for (const { start, end } of namesIn(masked(text, islands), dialect)) isName.fill(1, start, end);
  const code = atoms.filter(({ kind }) => kind !== 'aside');
  return new Set(
    code.filter(({ kind, start }, index) => {
      const before = code[index - 1];
      const written = before ? text.slice(before.start, before.end) : '';
      const isInPath = text[start - 1] === '/' || (written !== '::' && KEEPS_NEXT.test(written));
      return kind === 'word' && !isName[start] && !isInPath;
    }),
  );
}
