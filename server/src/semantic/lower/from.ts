// A FROM clause. Its entries are lowered first and its conditions after, since an alias in a condition may use any entry.
import type { Span } from '../../base/source-file';
import type * as Syntax from '../../sql/tree';
import { passed, type Column, type ColumnName } from '../column';
import type { Expr } from '../expr';
import { MAYBE_NULL } from '../nullability';
import type { Join, JoinStep, Source } from '../relation';
import { typeOfShared, typeOfUnion } from '../types/inference';
import { absent } from './absent';
import { matchInSources } from './binding';
import { call } from './build';
import { lowerExpr, referenceTo } from './expression';
import { noteRejectedNulls } from './filtered-nulls';
import type { Draft, Lowering } from './lowering';
import type { Block } from './scope';
import { lowerSource } from './sources';
import { joinedColumns } from './stars';

/** A join whose condition is yet to be lowered. The numbers are positions among the block's sources. */
interface PendingJoin {
  readonly step: Draft<JoinStep>;
  readonly written: Syntax.Source;
  readonly leftStart: number;
  readonly rightStart: number;
  readonly rightEnd: number;
}

export function lowerFrom(
  lowering: Lowering,
  block: Block,
  entries: readonly Syntax.Source[],
): Source | Join | undefined {
  const pending: PendingJoin[] = [];
  const relation = lowerEntries(lowering, block, entries, pending);
  for (const join of pending) join.step.condition = conditionOf(lowering, block, join);
  // A later outer join can bring back the NULLs that an inner join took away.
  if (pending.every(({ step }) => step.type !== 'right' && step.type !== 'full')) {
    for (const { step, rightStart } of pending) {
      if (step.type === 'inner' && !block.sources[rightStart]?.isOptional) noteRejectedNulls(block, step.condition);
    }
  }
  return relation;
}

function lowerEntries(
  lowering: Lowering,
  block: Block,
  entries: readonly Syntax.Source[],
  pending: PendingJoin[],
): Source | Join | undefined {
  const { sources } = block;
  const leftStart = sources.length;
  const steps: JoinStep[] = [];
  let first: Source | Join | undefined;
  for (const written of entries) {
    const rightStart = sources.length;
    const right = lowerEntry(lowering, block, written, pending);
    if (!right) continue;
    if (!first) {
      first = right;
      continue;
    }
    const type = written.join ?? 'cross';
    const step = { type, right, condition: undefined, start: written.start, end: written.end };
    steps.push(step);
    pending.push({ step, written, leftStart, rightStart, rightEnd: sources.length });

    const optionalStart = type === 'right' || type === 'full' ? leftStart : rightStart;
    const optionalEnd = type === 'left' || type === 'full' ? sources.length : rightStart;
    for (const source of sources.slice(optionalStart, optionalEnd) as Draft<Source>[]) source.isOptional = true;
    if (type === 'semi' || type === 'anti')
      for (const source of sources.slice(rightStart)) block.testedOnly.add(source);
  }
  const last = steps.at(-1);
  return first && last ? { kind: 'join', first, steps, start: first.start, end: last.end } : first;
}

function lowerEntry(
  lowering: Lowering,
  block: Block,
  written: Syntax.Source,
  pending: PendingJoin[],
): Source | Join | undefined {
  const { relation } = written;
  if (relation.kind === 'join-group') return lowerEntries(lowering, block, relation.sources, pending);
  const source = lowerSource(lowering, block, written, relation);
  block.sources.push(source);
  return source;
}

function conditionOf(lowering: Lowering, block: Block, join: PendingJoin): Expr | undefined {
  const { written, rightEnd } = join;
  const conditions = written.natural || written.using.length > 0 ? joinByName(lowering, block, join) : [];
  if (written.on) conditions.push(lowerExpr(lowering, written.on, block.scope('on', block.sources.slice(0, rightEnd))));
  return conditions.length > 1 ? call(lowering, 'and', conditions, written) : conditions[0];
}

/** Gives an equality for each shared column, and notes what its name means from here on. */
function joinByName(
  lowering: Lowering,
  block: Block,
  { step, written, leftStart, rightStart, rightEnd }: PendingJoin,
): Expr[] {
  const left = block.sources.slice(leftStart, rightStart);
  const right = block.sources.slice(rightStart, rightEnd);
  const names: (ColumnName & { nameSpan?: Span | undefined })[] = written.natural
    ? joinedColumns(lowering, block, left).list.filter(({ key }) => right.some(({ columns }) => columns.listed(key)))
    : written.using.map((identifier) => lowering.nameOf(identifier));

  const shared: Column[] = [];
  const equalities = names.map(({ name, key, nameSpan = written }) => {
    const ofLeft = block.shared.get(key) ?? sideOf(lowering, left, { name, key });
    const ofRight = sideOf(lowering, right, { name, key });
    const column = sharedColumn(lowering, step.type, ofLeft, ofRight);
    shared.push(column);
    block.shared.set(key, column);
    const sides = [referenceTo(ofLeft, nameSpan), referenceTo(ofRight, nameSpan)];
    if (!written.natural) lowering.references.push(...sides);
    return call(lowering, '=', sides, nameSpan);
  });
  if (right[0]) block.sharedAt.set(right[0], shared);
  return equalities;
}

function sideOf(lowering: Lowering, sources: readonly Source[], name: ColumnName): Column {
  const match = matchInSources(sources, name);
  if (!match) return absent(lowering, name, 'A side of the join has no', sources);
  const column = passed({ name: match.column.name, key: name.key }, match.column, match.source);
  return match.source?.isOptional ? { ...column, nullability: MAYBE_NULL } : column;
}

function sharedColumn({ dialect }: Lowering, join: JoinStep['type'], left: Column, right: Column): Column {
  if (join === 'right') return { ...right, type: typeOfShared(right, left, dialect) };
  if (join !== 'full') return { ...left, type: typeOfShared(left, right, dialect) };
  const { name, key } = left;
  const type = typeOfUnion([left, right], dialect);
  return { kind: 'merged', name, key, by: 'full join', columns: [left, right], type, nullability: MAYBE_NULL };
}
