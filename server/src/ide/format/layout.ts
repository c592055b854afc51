import type { FormatOptionsWithLanguage } from 'sql-formatter';
import type { Dialect } from '../../dialects/dialect';
import { atomsOf, type Atom } from './atoms';
import type { Island } from './islands';
import { wordsThatMayChangeCase } from './letter-case';
import { changesCase } from './options';
import { holdsItsLine, propose, type Proposal } from './proposal';

const PUNCTUATION = new Set(['(', ')', ',', ';']);
/** Not `-`, `/`, `<` or `>`, which are also parts of `my-project`, `a/path` and `array<int>`. */
const OPERATORS = new Set(['=', '<=', '>=', '<>', '!=', '+', '||']);

interface Side {
  readonly kind: Atom['kind'];
  /** Empty for an atom that is not a symbol. */
  readonly symbol: string;
}

const isPlain = ({ kind }: Side): boolean => kind === 'word' || kind === 'name' || kind === 'string';

/** Whether white space may be put between two atoms that touch. */
function mayPart(before: Side, after: Side, proposed: string): boolean {
  if (before.symbol === '(' || before.symbol === ',' || before.symbol === ';') return true;
  if (after.symbol === '(' && !before.symbol) return before.kind === 'word' && proposed.includes('\n');
  if (PUNCTUATION.has(after.symbol) || (before.symbol === ')' && after.kind === 'word')) return true;
  return (
    before.kind !== 'output' && after.kind !== 'output' && (OPERATORS.has(before.symbol) || OPERATORS.has(after.symbol))
  );
}

function mayJoin(before: Side, after: Side): boolean {
  if (after.symbol === '(' && before.kind === 'word') return true;
  if (['(', '['].includes(before.symbol) || [')', ']', ',', ';'].includes(after.symbol)) return true;
  return (OPERATORS.has(before.symbol) && isPlain(after)) || (isPlain(before) && OPERATORS.has(after.symbol));
}

/** Spaces, or else a number of line breaks. */
type Gap = string | number;

const breaksIn = (space: string): number => space.split('\n').length - 1;

function gapBetween(before: Side, after: Side, written: string, proposed: string): Gap {
  const isAside = before.kind === 'aside' || after.kind === 'aside';
  // A macro may end in a line comment, and Postgres joins two strings only across a line break.
  const keepsBreak =
    isAside || [before.kind, after.kind].includes('output') || (before.kind === 'string' && after.kind === 'string');
  if (keepsBreak && written.includes('\n')) return Math.min(breaksIn(written), after.symbol ? 1 : 2);
  if (isAside || (before.kind === 'string' && after.kind === 'string')) return written && ' ';
  if (!written && !mayPart(before, after, proposed)) return '';
  if (!proposed) return !written || mayJoin(before, after) ? '' : ' ';
  return breaksIn(proposed) || proposed;
}

/** The blocks that are open: the indentation of each one's tag, and of what lies in it. */
class Blocks {
  private readonly open: { readonly tag: string; readonly inside: string }[] = [];

  constructor(private readonly unit: string) {}

  indentOf({ role }: Atom, proposed: string, startsLine: boolean): string {
    const block = role === 'closes' ? this.open.pop() : this.open.at(-1);
    if (block && (role === 'closes' || role === 'divides')) return block.tag;
    const around = block?.inside ?? '';
    if (role === 'opens') this.open.push({ tag: around + proposed, inside: around + (startsLine ? this.unit : '') });
    return around + proposed;
  }
}

/** An aside is indented as the code after it. */
function indentsOf(proposals: readonly (Proposal | undefined)[]): string[] {
  let indent = '';
  return proposals
    .toReversed()
    .map((proposal) => (indent = proposal?.indent ?? indent))
    .reverse();
}

/** The text with new white space between its atoms. Nothing where sql-formatter cannot read it. */
export function layOut(
  text: string,
  islands: readonly Island[],
  dialect: Dialect,
  options: FormatOptionsWithLanguage,
): string | undefined {
  const atoms = atomsOf(text, islands, dialect.syntax);
  const proposals = propose(atoms, text, options);
  if (!proposals) return undefined;
  const recased = changesCase(options) ? wordsThatMayChangeCase(text, islands, atoms, dialect) : undefined;
  const indents = indentsOf(proposals);
  const lineBreak = /\r?\n/.exec(text)?.[0] ?? '\n';
  const blocks = new Blocks(options.useTabs ? '\t' : ' '.repeat(options.tabWidth ?? 2));
  const sideOf = ({ kind, start, end }: Atom): Side => ({
    kind,
    symbol: kind === 'symbol' ? text.slice(start, end) : '',
  });
  let result = '';
  let afterLeadingComma = false;
  atoms.forEach((atom, index) => {
    const [before, proposal] = [atoms[index - 1], proposals[index]];
    const written = text.slice(before?.end, atom.start);
    let gap = before ? gapBetween(sideOf(before), sideOf(atom), written, proposal?.gap ?? '') : 0;
    if (afterLeadingComma && atom.kind !== 'aside') gap = ' ';
    afterLeadingComma =
      sideOf(atom).symbol === ',' && holdsItsLine(before) && (typeof gap === 'number' || before?.role === 'opens');
    const indent = blocks.indentOf(atom, indents[index] ?? '', typeof gap === 'number');
    if (before && (atom.kind === 'line' || before.kind === 'line')) result += written;
    else result += typeof gap === 'number' ? lineBreak.repeat(gap) + indent : gap;
    const own = text.slice(atom.start, atom.end);
    result += recased?.has(atom) && proposal?.text.toLowerCase() === own.toLowerCase() ? proposal.text : own;
  });
  return result && result + lineBreak;
}
