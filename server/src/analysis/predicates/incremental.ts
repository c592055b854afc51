// Tells the filters that pick the increment from those that are part of what the table means.
import { query } from '../../base/query';
import type { Node } from '../../project/handles';
import type { Expr } from '../../semantic/expr';
import { loweredOf } from '../../semantic/lowered';
import { isHeldByRun } from '../../semantic/runs';
import type { Operation } from '../../semantic/write';
import { ValueTerms } from '../terms/value-terms';
import { conditionsAmong } from './conditions';
import { flowInto } from './flow';

/** The fingerprints of the conditions that a first run has from branches of its own. */
const conditionsOfFirstRunAlone = query((model: Node): ReadonlySet<string> => {
  const { sql, query: rows } = loweredOf(model, 'first');
  const terms = new ValueTerms({ dialect: sql.dialect });
  const own = conditionsAmong(flowInto(rows)).filter(({ expr }) => !isHeldByRun(sql, expr, 'incremental'));
  return new Set(own.map(({ expr }) => terms.of(expr).fingerprint));
});

/**
 * Whether a model's first run lacks the condition: it comes from a branch that the first run does not take, and no
 * branch that it does take says the same. A script has only one kind of run.
 */
export function isOnlyIncremental({ model, lowered: { sql } }: Operation, condition: Expr): boolean {
  if (!model) return true;
  if (isHeldByRun(sql, condition, 'first')) return false;
  const repeated = conditionsOfFirstRunAlone(model);
  return repeated.size === 0 || !repeated.has(new ValueTerms({ dialect: sql.dialect }).of(condition).fingerprint);
}
