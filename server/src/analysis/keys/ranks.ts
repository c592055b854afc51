// Ways to keep one row of several, other than by grouping.
import { isCall, type Call, type Expr } from '../../semantic/expr';
import { definitionOf } from '../../semantic/follow';
import type { Relation } from '../../semantic/relation';
import type { Operation } from '../../semantic/write';
import { comparisonsOf } from '../predicates/comparisons';
import { relationsOf } from '../predicates/flow';

export const isRank = (expr: Expr): boolean => isCall(expr, 'row_number', 'rank', 'dense_rank');

/** The rankings that are compared with a constant, as in `row_number() over (…) = 1`. */
export function testedRanksOf(operation: Operation): Set<Call> {
  const tested = comparisonsOf(operation).flatMap(({ left, right }) =>
    right.kind === 'literal' ? definitionOf(left) : [],
  );
  return new Set(tested.filter((value): value is Call => value.kind === 'call' && isRank(value)));
}

/** Whether it may pick rows: by a rank, `QUALIFY`, `DISTINCT ON` or `LIMIT BY`. */
export function picksRows(relation: Relation): boolean {
  switch (relation.kind) {
    case 'distinct':
      return relation.on.length > 0;
    case 'limit':
      return relation.by.length > 0;
    case 'filter':
      return relation.clause === 'qualify';
    case 'window':
      return relation.calls.some(isRank);
    default:
      return false;
  }
}

function limitsToLatest(relation: Relation): boolean {
  if (relation.kind !== 'limit' || relation.by.length === 0 || relation.input.kind !== 'sort') return false;
  return relation.input.keys.some(({ isDescending }) => isDescending);
}

const ranksLatestFirst = ({ name, over }: Call): boolean =>
  name === 'row_number' && over?.orderBy[0]?.isDescending === true && over.partitionBy.length > 0;

/** Only the last row of each key is kept. */
export const keepsLatestRows = (operation: Operation): boolean =>
  relationsOf(operation).some(limitsToLatest) || [...testedRanksOf(operation)].some(ranksLatestFirst);
