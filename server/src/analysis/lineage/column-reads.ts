// Which columns of other tables a model or a statement reads, and what for.
import { distinctBy } from '../../base/distinct';
import { query, sameItems } from '../../base/query';
import type { Node } from '../../project/handles';
import { fileAt } from '../../project/workspace';
import { entriesOf, itemsOf, textOf, type Yaml } from '../../project/yaml/tree';
import type { ColumnName } from '../../semantic/column';
import { loweredOf } from '../../semantic/lowered';
import { runsOf } from '../../semantic/runs';
import { hasSql, sqlOf } from '../../semantic/sql';
import { tableId, type Table } from '../../semantic/table';
import { exprsOf, relationsUnder } from '../../semantic/walk';
import { UNLISTED } from '../terms/expr-terms';
import { Meaning, outputOf } from '../terms/meaning';
import { leavesOf, subtermsOf, type Term } from '../terms/term';
import { ValueTerms } from '../terms/value-terms';
import { templateCodeOf } from './template-code';

/** `rows` is all else that decides which rows there are: FROM, GROUP BY, DISTINCT, a union, an order before a limit. */
export type Use = 'select' | 'join' | 'filter' | 'rows';

interface Purpose {
  readonly use: Use;
  /** For `select`, the reader's own column. */
  readonly into: ColumnName | undefined;
  /** A first run does not read it so. */
  readonly isOnlyIncremental: boolean;
}

export interface ColumnRead extends Purpose {
  readonly table: Table;
  /** Undefined where the table's rows are read. `*` stands for all columns that only the warehouse knows. */
  readonly key: string | undefined;
}

/** A placeholder, or SQL that could not be read, may read columns that do not show. */
export interface UnknownRead extends Purpose {
  /** In lower case, the names that it may read. Undefined where it may read any. */
  readonly names: ReadonlySet<string> | undefined;
}

export interface ColumnReads {
  /** Without what an unused CTE or column reads. */
  readonly known: readonly ColumnRead[];
  readonly unknown: readonly UnknownRead[];
}

const idOfRead = ({ table, key, use, into }: ColumnRead): string => `${tableId(table)}\n${key}\n${use}\n${into?.key}`;

const idOfUnknown = ({ use, into }: UnknownRead): string => `${use}\n${into?.key}`;

const keyOfLeaf = ({ kind, name }: Term): string | undefined => (kind === 'column' ? name : undefined);

const idOfLeaf = ({ table, kind, name }: Term): string => `${table && tableId(table)}\n${kind}\n${name}`;

/** For each column that a condition reads, whether it joins or filters. */
function usesInConditions({ output: { lowered, rows } }: Meaning): Map<string, Set<Use>> {
  const terms = new ValueTerms({ dialect: lowered.sql.dialect });
  const uses = new Map<string, Set<Use>>();
  for (const relation of relationsUnder(rows ? [rows] : [])) {
    if (relation.kind !== 'join' && relation.kind !== 'filter') continue;
    for (const leaf of terms.all(exprsOf(relation)).flatMap(leavesOf)) {
      const id = idOfLeaf(leaf);
      uses.set(id, (uses.get(id) ?? new Set<Use>()).add(relation.kind));
    }
  }
  return uses;
}

/** `namesInUnknowns` gives the names that a placeholder may read, or undefined for any. */
export function readsIn(meaning: Meaning, namesInUnknowns?: () => ReadonlySet<string> | undefined): ColumnReads {
  const known: ColumnRead[] = [];
  const unknown: UnknownRead[] = [];
  const inConditions = usesInConditions(meaning);
  const add = (term: Term, into: ColumnName | undefined): void => {
    for (const leaf of leavesOf(term)) {
      const { table } = leaf;
      if (!table) continue;
      const uses = into ? ['select' as const] : (inConditions.get(idOfLeaf(leaf)) ?? ['rows' as const]);
      for (const use of uses) known.push({ table, key: keyOfLeaf(leaf), use, into, isOnlyIncremental: false });
    }
    if (term.isKnown) return;
    const names = into === UNLISTED || !isOnlyPlaceholders(term) ? undefined : namesInUnknowns?.();
    unknown.push({ names, use: into ? 'select' : 'rows', into, isOnlyIncremental: false });
  };
  add(meaning.rows, undefined);
  for (const name of meaning.names) {
    const formula = meaning.formula(name);
    if (formula) add(formula, name);
  }
  return { known, unknown };
}

/** All that is unknown in it is values that a template printed. A placeholder for a table or a clause may hold anything. */
export const isOnlyPlaceholders = (term: Term): boolean =>
  subtermsOf(term).every(({ kind, name, args }) => kind !== 'unknown' || (args.length === 0 && name.includes('«')));

function textsIn(yaml: Yaml): string[] {
  const parts = [...itemsOf(yaml), ...[...entriesOf(yaml).values()].map(({ value }) => value)];
  return [textOf(yaml) ?? '', ...parts.flatMap(textsIn)];
}

/** The arguments of the calls into packages that are not installed. */
export const packageArgumentsOf = (node: Node): string[] =>
  sqlOf(node, 'first').calls.flatMap(({ positional, named }) => [...positional, ...named.values()].flatMap(textsIn));

/** In lower case. A macro that cannot be run is taken to read only columns that its caller names. */
export function namesInTemplateOf(node: Node): ReadonlySet<string> {
  const text = [templateCodeOf(node, fileAt(node.workspace, node.path)), ...packageArgumentsOf(node)].join(' ');
  return new Set(text.toLowerCase().match(/[\p{L}\p{N}_$]+/gu));
}

/** A name may be that of a CTE's column, which is made of others. */
function withNamesBehind(meaning: Meaning, names: ReadonlySet<string>): ReadonlySet<string> {
  const behind = meaning.formulasInView(names).flatMap(leavesOf);
  return new Set([...names, ...behind.map(({ name }) => name.toLowerCase())]);
}

const READS_ANYTHING: UnknownRead = { names: undefined, use: 'rows', into: undefined, isOnlyIncremental: false };

function readsOfRun(node: Node, run: 'first' | 'incremental'): ColumnReads {
  const lowered = loweredOf(node, run);
  const meaning = new Meaning(outputOf(lowered));
  let names: ReadonlySet<string> | undefined;
  const { known, unknown } = readsIn(meaning, () => (names ??= withNamesBehind(meaning, namesInTemplateOf(node))));
  const ofOthers = known.filter(({ table }) => !table.isThis);
  // The branch that was not taken may read anything.
  return { known: ofOthers, unknown: lowered.sql.assumptions.length > 0 ? [...unknown, READS_ANYTHING] : unknown };
}

const onlyIncremental = <Read extends Purpose>(read: Read): Read => ({ ...read, isOnlyIncremental: true });

const describe = ({ known, unknown }: ColumnReads): string =>
  JSON.stringify([
    known.map((read) => [idOfRead(read), read.table.name, read.into?.name, read.isOnlyIncremental]),
    unknown.map((read) => [idOfUnknown(read), read.names && [...read.names], read.isOnlyIncremental]),
  ]);

const nodesIn = ({ known }: ColumnReads) => known.map(({ table }) => table.node);

/** Of either run of a model or a snapshot, or of a test's SQL, from tables other than its own. It holds no tree. */
export const columnReadsOf = query(
  (node: Node): ColumnReads => {
    if (node.language === 'python') return { known: [], unknown: [READS_ANYTHING] };
    if (!hasSql(node)) return { known: [], unknown: [] };
    const first = readsOfRun(node, 'first');
    if (runsOf(node).length === 1 || loweredOf(node, 'incremental') === loweredOf(node, 'first')) return first;
    const later = readsOfRun(node, 'incremental');
    return {
      known: distinctBy([...later.known.map(onlyIncremental), ...first.known], idOfRead),
      unknown: distinctBy([...later.unknown.map(onlyIncremental), ...first.unknown], idOfUnknown),
    };
  },
  { same: (a, b) => describe(a) === describe(b) && sameItems(nodesIn(a), nodesIn(b)), retain: true },
);
