// Whether one run of a write may read other rows than the last, for a reason that the SQL shows.
import { encloses, type Span } from '../../base/source-file';
import { holdsPlaceholder } from '../../base/unknown';
import { compiledAlone } from '../../compile/compiled';
import { materializationOf } from '../../compile/config';
import { parentsOf } from '../../compile/graph';
import type { Node } from '../../project/handles';
import type { Expr } from '../../semantic/expr';
import type { Lowered } from '../../semantic/lower/lower';
import { loweredOf } from '../../semantic/lowered';
import type { Relation } from '../../semantic/relation';
import { hasSql } from '../../semantic/sql';
import { exprsOf, relationsUnder, subqueriesIn, walkExpr } from '../../semantic/walk';
import type { Write } from '../../semantic/write';
import { exprsOfStatement, hasUnreadPart, relationsOf, scansAmong, targetReadsOf } from '../predicates/flow';

/** Whether the SQL is all known, so that the absence of something in it means anything. */
export function isFullyKnown(write: Write): boolean {
  const { unknowns, errors, assumptions } = write.lowered.sql;
  const isRendered = !write.model || unknowns.length + errors.length === 0;
  return isRendered && assumptions.length === 0 && !hasUnreadPart(write);
}

/** A client fills in these before the engine sees the string. */
const CLIENT_PARAMETER = /\$\{|\$\(|\{\{|^&/;

function variesByRun(root: Expr): boolean {
  let varies = false;
  walkExpr(root, (expr) => {
    if (expr.kind === 'parameter' || (expr.kind === 'call' && expr.definition?.volatility === 'clock')) varies = true;
    if (expr.kind === 'literal' && (CLIENT_PARAMETER.test(expr.value) || holdsPlaceholder(expr.value))) varies = true;
  });
  return varies;
}

/** A template's clock, `var` or `env_var` wrote some of it. One that only names a table does not count. */
function isWrittenByVariable({ sql }: Lowered, span: Span, relations: Iterable<Relation>): boolean {
  const marked = sql.node ? sql.map.segmentsIn(span).filter(({ piece }) => piece.marks.length > 0) : [];
  const tables = marked.length > 0 ? scansAmong(relations) : [];
  return marked.some((segment) => !tables.some(({ nameSpan }) => encloses(nameSpan, segment)));
}

function isViewThatVaries(node: Node): boolean {
  if (!hasSql(node) || !['view', 'ephemeral'].includes(materializationOf(node) ?? '')) return false;
  const lowered = loweredOf(node, 'first');
  return [...relationsUnder(lowered.query ? [lowered.query] : [])].some((relation) => {
    if (relation.kind !== 'filter') return false;
    const inner = [...relationsUnder(subqueriesIn(relation.condition))];
    return (
      [relation.condition, ...inner.flatMap(exprsOf)].some(variesByRun) || isWrittenByVariable(lowered, relation, inner)
    );
  });
}

/** Through the target, the clock, a variable or a parameter, here or in a view before it. */
export function dependsOnRun(write: Write): boolean {
  const { model, statement, rows, lowered } = write;
  if (!rows || targetReadsOf(write).length > 0) return true;
  const relations = relationsOf(write);
  const partition = statement?.kind === 'insert' ? statement.partition : [];
  const exprs = [...relations.flatMap(exprsOf), ...exprsOfStatement(statement), ...partition];
  if (exprs.some(variesByRun) || isWrittenByVariable(lowered, write, relations)) return true;
  if (!model) return write.loop !== undefined || write.guard !== undefined || write.routine?.object === 'trigger';
  return compiledAlone(model, 'incremental').statements.length > 0 || parentsOf(model).some(isViewThatVaries);
}
