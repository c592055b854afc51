import type { FormatOptionsWithLanguage } from 'sql-formatter';
import { grouped } from '../base/grouped';
import { startOfLine } from '../base/lines';
import type { SourceFile, Span } from '../base/source-file';
import type { Dialect } from '../dialects/dialect';
import { atomsOf, type Atom } from './atoms';
import { breaksIn, gapBetween, wouldBeCommand, type Gap, type Side } from './gaps';
import type { Island } from './islands';
import { wordsThatMayChangeCase } from './letter-case';
import { changesCase } from './options';
import { holdsItsLine, propose, type Proposal } from './proposal';
import { silencedLinesIn } from './silenced-lines';
import { SpanSet } from './span-set';
import type { Statements } from './statements';

export interface Layout {
  readonly text: string;
  /** Where statements are that stay as written because they could not be read. */
  readonly unread: readonly number[];
  /** Whether any statement was laid out. */
  readonly hasStatements: boolean;
}

/** An atom of a statement that is laid out. */
interface Placement {
  readonly statement: Span;
  /** Absent for an aside. */
  readonly proposal: Proposal | undefined;
  readonly indent: string;
}

/** To an engine, a no-break space may be part of a name, and a lone carriage return may not end a comment. */
const UNUSUAL_SPACE = /[^ \t\r\n]|\r(?!\n)/;
const UNCLOSED_QUOTE = /^\w*(['"`])(?![^]*\1)/;

/** The Jinja blocks that are open: the indentation of each one's tag, and of what lies in it. */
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

class Printer {
  private readonly text: string;
  private readonly atoms: readonly Atom[];
  private readonly placements = new Map<Atom, Placement>();
  private readonly silenced: SpanSet;
  private readonly unread: number[];
  private readonly indentUnit: string;
  private readonly lineBreak: string;

  constructor(
    file: SourceFile,
    private readonly islands: readonly Island[],
    private readonly statements: Statements,
    private readonly dialect: Dialect,
    private readonly options: FormatOptionsWithLanguage,
  ) {
    this.text = file.text;
    this.atoms = atomsOf(file.text, islands, dialect.syntax);
    this.silenced = new SpanSet(silencedLinesIn(file));
    this.unread = [...statements.unread];
    this.indentUnit = options.useTabs ? '\t' : ' '.repeat(options.tabWidth ?? 2);
    this.lineBreak = /\r?\n/.exec(file.text)?.[0] ?? '\n';
  }

  layOut(): Layout {
    const { text, atoms } = this;
    // Any earlier quote may be the one that is not closed, and then strings were taken for code.
    const unclosed = atoms.find(
      (atom) => (atom.kind === 'string' || atom.kind === 'name') && UNCLOSED_QUOTE.test(this.sideOf(atom).text),
    );
    if (unclosed) return { text, unread: [unclosed.start], hasStatements: false };
    for (const [statement, inside] of grouped(atoms, ({ start }) => this.statements.laidOut.holding(start)))
      if (statement) this.place(statement, inside);
    const hasStatements = this.placements.size > 0;
    const isAllUnread = !hasStatements && this.unread.length > 0;
    return { text: isAllUnread ? text : this.print(), unread: this.unread, hasStatements };
  }

  private place(statement: Span, atoms: readonly Atom[]): void {
    const proposals = propose(atoms, this.text, this.options);
    if (!proposals) {
      this.unread.push(statement.start);
      return;
    }
    // An aside is indented as the code after it.
    let indent = '';
    for (const [index, atom] of [...atoms.entries()].reverse()) {
      const proposal = proposals[index];
      indent = proposal?.indent ?? indent;
      this.placements.set(atom, { statement, proposal, indent });
    }
  }

  private sideOf({ kind, start, end }: Atom): Side {
    return { kind, text: this.text.slice(start, end) };
  }

  /** A comment or a tag between two outermost statements is in neither, and is free to move. */
  private isKept(atom: Atom): boolean {
    if (atom.kind === 'line') return true;
    if (this.placements.has(atom)) return false;
    const { kept, laidOut } = this.statements;
    return !holdsItsLine(atom) || kept.holding(atom.start) !== undefined || laidOut.holding(atom.start) !== undefined;
  }

  private startsStatementInBlock({ start }: Atom): boolean {
    const { kept, laidOut } = this.statements;
    return laidOut.holding(start)?.start === start && kept.holding(start) !== undefined;
  }

  /** Undefined where the white space before the atom stays as written, its indentation too. */
  private gapBefore(atom: Atom, index: number, afterLeadingComma: boolean): Gap | undefined {
    const before = this.atoms[index - 1];
    const space = { start: before?.end ?? 0, end: atom.start };
    const written = this.text.slice(space.start, space.end);
    if (this.isKept(atom) || this.startsStatementInBlock(atom) || UNUSUAL_SPACE.test(written)) return undefined;
    if (!before) return 0;
    if (this.isKept(before) || this.silenced.touches(space)) return breaksIn(written) || undefined;
    if (afterLeadingComma && atom.kind !== 'aside') return ' ';

    const { syntax } = this.dialect;
    const side = this.sideOf(atom);
    const gap = gapBetween(this.sideOf(before), side, written, this.proposedGap(before, atom, written), syntax);
    const next = this.atoms[index + 1];
    const isCommand = typeof gap === 'number' && wouldBeCommand(side, next && this.sideOf(next), syntax);
    return isCommand && !(holdsItsLine(before) && written.includes('\n')) ? ' ' : gap;
  }

  private proposedGap(before: Atom, atom: Atom, written: string): string {
    const earlier = this.placements.get(before);
    const later = this.placements.get(atom);
    if (later && later.statement === earlier?.statement) return later.proposal?.gap ?? '';
    if (this.sideOf(before).text === ';') return '\n'.repeat((this.options.linesBetweenQueries ?? 1) + 1);
    if (!earlier || !later) return written && ' ';
    // SQL*Plus ends a statement at an empty line.
    return breaksIn(written) > 1 ? '\n\n' : '\n';
  }

  private print(): string {
    const { text, atoms, lineBreak } = this;
    const recased = changesCase(this.options)
      ? wordsThatMayChangeCase(text, this.islands, atoms, this.dialect)
      : undefined;
    const outermostBlocks = new Blocks(this.indentUnit);
    // A statement in a SQL block hangs from its first line, whatever Jinja blocks lie around it.
    let inBlock: { readonly end: number; readonly margin: string; readonly blocks: Blocks } | undefined;
    let result = '';
    let afterLeadingComma = false;
    for (const [index, atom] of atoms.entries()) {
      const before = atoms[index - 1];
      const placement = this.placements.get(atom);
      if (inBlock && atom.start >= inBlock.end) inBlock = undefined;
      if (placement && this.startsStatementInBlock(atom)) {
        const margin = text.slice(startOfLine(text, atom.start), atom.start);
        inBlock = { end: placement.statement.end, margin, blocks: new Blocks(this.indentUnit) };
      }

      const gap = this.gapBefore(atom, index, afterLeadingComma);
      const written = text.slice(before?.end ?? 0, atom.start);
      const startsLine = gap === undefined ? !before || written.includes('\n') : typeof gap === 'number';
      const proposed = placement?.indent ?? '';
      const outermostIndent = outermostBlocks.indentOf(atom, proposed, startsLine);
      const indent = inBlock ? inBlock.margin + inBlock.blocks.indentOf(atom, proposed, startsLine) : outermostIndent;
      if (typeof gap !== 'number') result += gap ?? written;
      // The tab that ends a row of data is an empty cell.
      else if (before && this.isKept(before)) result += written.slice(0, written.lastIndexOf('\n') + 1) + indent;
      else result += lineBreak.repeat(gap) + indent;

      const own = this.sideOf(atom).text;
      const recasedText = recased?.has(atom) ? placement?.proposal?.text : undefined;
      result += recasedText?.toLowerCase() === own.toLowerCase() ? recasedText : own;
      afterLeadingComma = own === ',' && holdsItsLine(before) && (startsLine || before?.role === 'opens');
    }
    const last = atoms.at(-1);
    const tail = text.slice(last?.end);
    return result + ((last && this.isKept(last)) || UNUSUAL_SPACE.test(tail) ? tail : lineBreak);
  }
}

/** The file's text with new white space between the atoms of the statements that are laid out. */
export const layOut = (
  file: SourceFile,
  islands: readonly Island[],
  statements: Statements,
  dialect: Dialect,
  options: FormatOptionsWithLanguage,
): Layout => new Printer(file, islands, statements, dialect, options).layOut();
