// Whether a model can be loaded by a time column and still hold what a rebuild would.
import { namesOf } from '../../analysis/columns/names';
import { outputOf } from '../../analysis/columns/results';
import { VOLATILE } from '../../analysis/functions';
import { writtenColumn } from '../../analysis/refresh/description';
import { findOwn, type SelectScope } from '../../analysis/refresh/flow';
import { singleSourceOf, treatsRowsAlone } from '../../analysis/refresh/row-identity';
import { upstreamOf } from '../../analysis/refresh/upstream';
import { hasSql } from '../../semantic/sql';
import type { Node } from '../../project/handles';

/** `created_at` stays as it is when its row changes. */
const CHANGE_TIME = /(?:updated|modified|changed)(?:_?(?:at|on|ts|time|timestamp|date))?$|loaded|synced|ingested/i;

/** A row that stops meeting a filter would never be removed, and a subquery's or the clock's value never renewed. */
function dependsOnItsRowAlone(scope: SelectScope): boolean {
  const { where, items, distinct } = scope.owner;
  const looksElsewhere = items.some(
    (item) =>
      findOwn(item, 'query').length + findOwn(item, 'placeholder').length + findOwn(item, 'opaque').length > 0 ||
      findOwn(item, 'call').some(({ name }) => VOLATILE.has(name)),
  );
  return treatsRowsAlone(scope) && !where && !distinct && !looksElsewhere;
}

interface ColumnOfTable {
  /** Absent for a table that is not the project's. */
  readonly node: Node | undefined;
  readonly name: string;
}

/** The column that this one is made from, if the model makes each row from one row of one table and nothing else. */
function originOf(model: Node, name: string): ColumnOfTable | undefined {
  const names = namesOf(model, 'first');
  const { tree, map, errors, assumptions } = names.sql;
  const query = tree.statements.findLast((statement) => statement.kind === 'query');
  const source = singleSourceOf(names, query);
  const column = writtenColumn({ names: () => names, output: () => outputOf(names) }, name);
  if (!query || !source || !column || errors.length + assumptions.length > 0) return undefined;
  const variesByRun = map.marksIn(query).some(({ kind }) => kind === 'clock' || kind === 'random');
  if (variesByRun || !source.scopes.every(dependsOnItsRowAlone)) return undefined;
  const [origin, another] = [...upstreamOf(names, [column]).columns].filter(({ kind }) => kind === 'stored');
  return origin && !another ? { node: source.table.node, name: origin.name } : undefined;
}

/** Whether a row of the model can change only when this column does, through every model back to a source. */
export function tracksEveryChange(model: Node, name: string): boolean {
  if (!CHANGE_TIME.test(name)) return false;
  const seen = new Set<Node>();
  let column: ColumnOfTable | undefined = { node: model, name };
  while (column?.node && column.node.kind !== 'source' && column.node.kind !== 'seed') {
    if (seen.has(column.node) || column.node.kind !== 'model' || !hasSql(column.node)) return false;
    seen.add(column.node);
    column = originOf(column.node, column.name);
  }
  return column !== undefined;
}
