// Where rows are kept only if no row of another relation matches.
import { isCall, type Call, type Expr, type Subquery } from '../../semantic/expr';
import type { Relation } from '../../semantic/relation';
import { relationsUnder, sourcesIn } from '../../semantic/walk';
import type { Operation } from '../../semantic/write';
import { conditionsAmong, type Condition } from './conditions';
import { flowOf, readsTarget, targetReadsOf } from './flow';

export interface AntiJoin {
  /** `is null` is an outer join with a test for the rows that found no match. */
  readonly form: 'not exists' | 'not in' | 'is null' | 'anti join' | 'except';
  /** The first entry of FROM, or the first arm. */
  readonly kept: Relation;
  readonly excluded: Relation;
  /** Absent where no condition of its own does it. */
  readonly condition: Condition | undefined;
}

/** `value NOT IN (subquery)`, also as `NOT value IN (subquery)`. */
export function notInSubquery(call: Call): { value: Expr; list: Subquery } | undefined {
  const [negated] = call.args;
  const operands =
    call.name === 'not' && isCall(negated, 'in') ? negated.args : call.name === 'not in' ? call.args : [];
  const [value, list] = operands;
  return value && list?.kind === 'subquery' ? { value, list } : undefined;
}

function excludedBy({ expr, relation }: Condition): Pick<AntiJoin, 'form' | 'excluded'> | undefined {
  if (expr.kind !== 'call') return undefined;
  const list = notInSubquery(expr)?.list;
  if (list) return { form: 'not in', excluded: list.query };
  const [operand] = expr.args;
  if (expr.name === 'not' && isCall(operand, 'exists') && operand.args[0]?.kind === 'subquery')
    return { form: 'not exists', excluded: operand.args[0].query };
  const source = expr.name === 'is null' && operand?.kind === 'column' && !operand.isOuter ? operand.source : undefined;
  return source?.isOptional && relation.kind === 'filter' ? { form: 'is null', excluded: source } : undefined;
}

function antiJoinsAt(relation: Relation): AntiJoin[] {
  if (relation.kind === 'set operation' && relation.operator === 'except') {
    const [kept, ...others] = relation.arms;
    return kept ? others.map((excluded) => ({ form: 'except', kept, excluded, condition: undefined })) : [];
  }
  const found = conditionsAmong([relation]).flatMap((condition): AntiJoin | [] => {
    const exclusion = excludedBy(condition);
    return exclusion ? { ...exclusion, kept: sourcesIn(relation)[0] ?? relation, condition } : [];
  });
  if (relation.kind !== 'join') return found;
  for (const { type, right } of relation.steps) {
    if (type === 'anti') found.push({ form: 'anti join', kept: relation.first, excluded: right, condition: undefined });
  }
  return found;
}

export const antiJoinsAmong = (relations: readonly Relation[]): AntiJoin[] => relations.flatMap(antiJoinsAt);

/** Those that keep the rows which the target holds out of the new ones. */
export function antiJoinsWithTarget(operation: Operation): AntiJoin[] {
  if (targetReadsOf(operation).length === 0) return [];
  return antiJoinsAmong(flowOf(operation)).filter(({ excluded }) =>
    [...relationsUnder([excluded])].some((relation) => readsTarget(operation, relation)),
  );
}
