// Whether a value of the baseline and one of the working copy are the same for the same source rows. Fingerprints say
// when they surely are. This weighs what is left: a renamed source, a seed's new header, a cast that may do nothing.
import type { Node } from '../../../project/handles';
import { seedColumnsOf } from '../../../project/seeds';
import { columnNamed } from '../../../semantic/declared-columns';
import { tableId, type Table } from '../../../semantic/table';
import type { HashTerms } from '../../hashes/hash-terms';
import { cellsOfSeedColumn } from '../../hashes/seed-cells';
import { isCastToText } from '../../hashes/term-types';
import { ENGINES_NULL_ORDER } from '../../terms/expr-terms';
import { alternativesOf, isSameTerm, leavesOf, type Term } from '../../terms/term';
import { twinOf } from '../twins';

/** With `may-differ`, it depends on a type, an engine or data that the files do not show. */
const SAMENESS_BEST_FIRST = ['same', 'unknown', 'may-differ', 'differs'] as const;

export type Sameness = (typeof SAMENESS_BEST_FIRST)[number];

const worst = (results: readonly Sameness[]): Sameness =>
  SAMENESS_BEST_FIRST.findLast((each) => results.includes(each)) ?? 'same';

const best = (results: readonly Sameness[]): Sameness =>
  SAMENESS_BEST_FIRST.find((each) => results.includes(each)) ?? 'differs';

export const isChange = (sameness: Sameness): boolean => sameness === 'differs' || sameness === 'may-differ';

export const compareTerms = (terms: HashTerms, before: Term, now: Term): Sameness =>
  new Comparison(terms, tablesIn(before), tablesIn(now)).of(before, now);

const tablesIn = (term: Term): Set<string> =>
  new Set(leavesOf(term).flatMap(({ table }) => (table ? tableId(table) : [])));

/** A seed's column is known by its cells, so that a new header is no change and two swapped headers are one. */
function compareSeedColumns(before: Node, oldName: string, now: Node, name: string): Sameness {
  const cells = (seed: Node, column: string): string => cellsOfSeedColumn(seed, column).join('\n');
  const oldCells = cells(before, oldName);
  const newCells = cells(now, name);
  const oldHeader = seedColumnsOf(before) ?? [];
  if (oldName === name) {
    const isFromOtherColumn = oldHeader.some((column) => cells(before, column.name) === newCells);
    return oldCells !== newCells && newCells !== '' && isFromOtherColumn ? 'differs' : 'same';
  }
  const isRenamed = !columnNamed(seedColumnsOf(now) ?? [], oldName) && !columnNamed(oldHeader, name);
  return oldCells === newCells || isRenamed ? 'same' : 'differs';
}

function notAmong(others: readonly Term[], terms: readonly Term[]): Term[] {
  const known = new Set(others.map(({ fingerprint }) => fingerprint));
  return terms.filter(({ fingerprint }) => !known.has(fingerprint));
}

class Comparison {
  private readonly results = new Map<string, Sameness>();

  constructor(
    private readonly terms: HashTerms,
    private readonly tablesBefore: ReadonlySet<string>,
    private readonly tablesNow: ReadonlySet<string>,
  ) {}

  of(before: Term, now: Term): Sameness {
    if (isSameTerm(before, now) && before.args.length === 0 && before.table?.node?.kind !== 'seed') return 'same';
    const key = `${before.fingerprint}\n${now.fingerprint}`;
    const sameness = this.results.get(key) ?? this.byParts(before, now);
    this.results.set(key, sameness);
    return sameness;
  }

  private byParts(before: Term, now: Term): Sameness {
    if (before.kind === 'unknown' || now.kind === 'unknown') return 'unknown';
    if (before.kind === 'either' || now.kind === 'either') return this.alternatives(before, now);
    if (before.table && now.table) return this.columns(before.table, before.name, now.table, now.name);
    if (isSameTerm(before, ENGINES_NULL_ORDER) || isSameTerm(now, ENGINES_NULL_ORDER)) return 'may-differ';
    if (before.kind === now.kind && before.name === now.name && before.args.length === now.args.length)
      return worst(before.args.map((arg, index) => this.of(arg, now.args[index] ?? arg)));

    const uncastBefore = this.withoutDoubtfulCast(before);
    const uncastNow = this.withoutDoubtfulCast(now);
    if (uncastBefore === before && uncastNow === now) return 'differs';
    const inner = this.of(uncastBefore, uncastNow);
    return inner === 'same' ? 'may-differ' : inner;
  }

  /** A cast to text may cut a value short, and any cast may be to the type that the value has. */
  private withoutDoubtfulCast(term: Term): Term {
    const [operand] = term.args;
    if (term.kind !== 'cast' || !operand) return term;
    return isCastToText(term) || !this.terms.types.familyOf(operand) ? operand : term;
  }

  /** A source that is only added or only taken away changes no row of the others. */
  private alternatives(before: Term, now: Term): Sameness {
    const lost = notAmong(alternativesOf(now), alternativesOf(before));
    const gained = notAmong(alternativesOf(before), alternativesOf(now));
    const ofLost = lost.map((old) => best(gained.map((each) => this.of(old, each))));
    const ofGained = gained.map((each) => best(lost.map((old) => this.of(old, each))));
    return best([worst(ofLost), worst(ofGained)]);
  }

  private columns(before: Table, oldName: string, now: Table, name: string): Sameness {
    if (before.node && now.node?.kind === 'seed' && twinOf(now.node) === before.node)
      return compareSeedColumns(before.node, oldName, now.node, name);
    // One table takes the place of the other when a source is renamed, or replaced by a copy.
    const isReplaced = !this.tablesNow.has(tableId(before)) || !this.tablesBefore.has(tableId(now));
    if (tableId(before) !== tableId(now) && !isReplaced) return 'differs';
    // The warehouse's column may have been renamed.
    return oldName.toLowerCase() === name.toLowerCase() ? 'same' : 'may-differ';
  }
}
