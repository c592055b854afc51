import type * as Syntax from '../../sql/tree';
import type { FrameBound, SortKey, WindowSpec } from '../expr';
import { opaqueExpr } from './build';
import { lowerExpr, lowerExprs, lowerIfAny } from './expression';
import { NONE, type Lowering } from './lowering';
import { nearestClause, type Scope } from './scope';

export function lowerSortKeys(
  lowering: Lowering,
  keys: readonly Syntax.Ordering[],
  scope: Scope | undefined,
): readonly SortKey[] {
  if (keys.length === 0) return NONE;
  return keys.map(({ expression, descending, nulls }) => ({
    expr: lowerExpr(lowering, expression, scope),
    isDescending: descending,
    nulls,
  }));
}

/** The window itself, and then each named one that it builds on. */
function withBases(lowering: Lowering, window: Syntax.Window, scope: Scope | undefined): Syntax.Window[] {
  const named = nearestClause(scope)?.block.select?.windows ?? NONE;
  const chain = new Set([window]);
  for (const { base } of chain) {
    const next = base && named.find(({ name }) => name && lowering.keyOf(name) === lowering.keyOf(base));
    if (next) chain.add(next);
  }
  return [...chain];
}

export function lowerWindow(lowering: Lowering, window: Syntax.Window, scope: Scope | undefined): WindowSpec {
  const chain = withBases(lowering, window, scope);
  const partitionBy = lowerExprs(
    lowering,
    chain.flatMap((each) => each.partitionBy),
    scope,
  );
  const orderBy = lowerSortKeys(
    lowering,
    chain.flatMap((each) => each.orderBy),
    scope,
  );
  const frame = chain.find((each) => each.frame)?.frame;
  if (frame?.kind !== 'frame') return { partitionBy, orderBy, frame: frame && opaqueExpr(lowering, frame) };
  const bound = ({ side, offset }: Syntax.FrameBound): FrameBound => ({
    side,
    offset: lowerIfAny(lowering, offset, scope),
  });
  return { partitionBy, orderBy, frame: { ...frame, from: bound(frame.from), to: bound(frame.to) } };
}
