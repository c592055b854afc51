// Whether a model can be loaded by a time column and still hold what a rebuild would.
import { conventionsAt } from '../analysis/conventions';
import { singleSourceOf, treatsRowsAlone } from '../analysis/keys/single-source';
import type { Node } from '../project/handles';
import type { Expr } from '../semantic/expr';
import { upstreamOf } from '../semantic/follow';
import { UNREAD } from '../semantic/lower/lowering';
import { loweredOf } from '../semantic/lowered';
import type { Relation } from '../semantic/relation';
import { hasSql } from '../semantic/sql';
import { exprsOf, findIn } from '../semantic/walk';
import { writtenColumn } from '../semantic/write';

const looksElsewhere = (expr: Expr): boolean =>
  findIn(expr, 'subquery').length + findIn(expr, 'opaque').length > 0 ||
  findIn(expr, 'call').some(({ definition }) => definition?.volatility);

/** A row that stops meeting a filter would never be removed, and a subquery's or the clock's value never renewed. */
function dependsOnItsRowAlone(step: Relation): boolean {
  if (step.kind === 'filter' || step.kind === 'distinct' || !treatsRowsAlone(step)) return false;
  return step.kind !== 'project' || (step.columns.gap?.reason !== UNREAD && !exprsOf(step).some(looksElsewhere));
}

interface ColumnOfTable {
  /** Absent for a table that is not the project's. */
  readonly node: Node | undefined;
  readonly name: string;
}

/** The column that this one is made from, if the model makes each row from one row of one table and nothing else. */
function originOf(model: Node, name: string): ColumnOfTable | undefined {
  const lowered = loweredOf(model, 'first');
  const { query } = lowered;
  const { sql, map, errors, assumptions } = lowered.sql;
  const source = singleSourceOf(query);
  const column = query && writtenColumn({ lowered, written: query.columns }, name);
  if (!source || !column || errors.length + assumptions.length > 0) return undefined;
  const variesByRun = map
    .marksIn({ start: 0, end: sql.length })
    .some(({ kind }) => kind === 'clock' || kind === 'random');
  if (variesByRun || !source.steps.every(dependsOnItsRowAlone)) return undefined;
  const [origin, another] = [...upstreamOf([column])].filter((value) => value.kind === 'stored');
  return origin && !another ? { node: source.table.node, name: origin.name } : undefined;
}

/** Whether a row of the model can change only when this column does, through every model back to a source. */
export function tracksEveryChange(model: Node, name: string): boolean {
  const conventions = conventionsAt(model.workspace, model.path);
  const isChangeTime = conventions.suggests('change-time', name) || conventions.suggests('load-time', name);
  if (!isChangeTime) return false;
  const seen = new Set<Node>();
  let column: ColumnOfTable | undefined = { node: model, name };
  while (column?.node && column.node.kind !== 'source' && column.node.kind !== 'seed') {
    if (seen.has(column.node) || column.node.kind !== 'model' || !hasSql(column.node)) return false;
    seen.add(column.node);
    column = originOf(column.node, column.name);
  }
  return column !== undefined;
}
