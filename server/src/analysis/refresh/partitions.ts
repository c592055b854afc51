// A target's partitions and a merge's predicates, which a model gives as SQL text in its config.
import { SourceMap } from '../../base/source-map';
import { refreshOf } from '../../compile/plan/refresh';
import { parseSql } from '../../sql/parse';
import type { Expression } from '../../sql/tree';
import type { Column } from '../columns/column';
import { Names } from '../columns/names';
import { conjunctsOf } from '../../semantic/scripts/conditions';
import { comparisonsIn } from './bounds';
import { writtenColumn, type TableRefresh } from './description';
import { findOwn } from './flow';
import { grainNamed } from './time/grain';
import { applied, MomentReader, type Moment } from './time/moment';
import { timeOperationOf } from './time/operations';
import { momentOf } from './time/timeline';

function parseExpressions(refresh: TableRefresh, text: string): { names: Names; expressions: Expression[] } {
  const { sql } = refresh.names();
  const query = `select ${text}`;
  const tree = parseSql(query, refresh.dialect);
  const [statement] = tree.statements;
  const items = statement?.kind === 'query' && statement.body.kind === 'select' ? statement.body.items : [];
  return {
    names: new Names({ ...sql, sql: query, tree, map: SourceMap.identity({ path: '', text: query }) }),
    expressions: items.flatMap(({ expression }) =>
      expression.kind === 'call' && ['row', 'tuple'].includes(expression.name) ? expression.args : [expression],
    ),
  };
}

export interface OverOutput {
  readonly column: Column;
  readonly moment: Moment;
}

/** Of an expression over one column of the target. */
function overOutput(refresh: TableRefresh, expression: Expression): OverOutput | undefined {
  const operation = timeOperationOf(expression);
  if (operation) {
    const inner = overOutput(refresh, operation.operand);
    return inner && { ...inner, moment: applied(inner.moment, operation) };
  }
  const [reference, more] = findOwn(expression, 'column');
  const column = more ? undefined : writtenColumn(refresh, reference?.parts.at(-1)?.name ?? '');
  if (!reference || !column) return undefined;
  const moment = momentOf(refresh, column);
  return { column, moment: reference === expression ? moment : { ...moment, floor: undefined, isExact: false } };
}

/** What the new rows have for each part of the partitioning. Undefined unless all are known. */
export function partitionsOf(refresh: TableRefresh): OverOutput[] | undefined {
  const { expressions: texts = [], dataType, granularity = '' } = refresh.partitioning ?? {};
  const { expressions } = parseExpressions(refresh, texts.join(', '));
  // A static partition is replaced whatever the rows hold, and a range of integers has no grain.
  if (expressions.some((each) => each.kind === 'operation' && each.operator === '=') || dataType === 'int64')
    return undefined;
  const parts = expressions.flatMap((expression) => overOutput(refresh, expression) ?? []);
  if (parts.length === 0 || parts.length < expressions.length) return undefined;
  return parts.map(({ column, moment }) => ({ column, moment: applied(moment, { grain: grainNamed(granularity) }) }));
}

/** A limit on how far back an upsert looks for the stored row. */
export interface Predicate {
  /** The target's column. */
  readonly stored: () => Column | undefined;
  readonly limit: Moment;
  /** Of a model's `incremental_predicates`, or the condition in a script's `ON`. */
  readonly written: number | Expression;
}

export function predicatesOf(refresh: TableRefresh): Predicate[] {
  const predicates = (conditions: Expression[], limitOf: (value: Expression) => Moment, index?: number) =>
    conditions.flatMap(comparisonsIn).flatMap(({ comparison, subject, side, value }): Predicate | [] => {
      const limit = side === 'lower' ? limitOf(value) : undefined;
      const stored = () => overOutput(refresh, subject)?.column;
      return limit?.base === 'clock' ? { stored, limit, written: index ?? comparison } : [];
    });
  if (refresh.model) {
    return refreshOf(refresh.model).predicates.flatMap((text, index) => {
      const { names, expressions } = parseExpressions(refresh, text);
      return predicates(expressions.flatMap(conjunctsOf), (value) => new MomentReader(names).of(value), index);
    });
  }
  const root = refresh.root();
  return root?.kind === 'merge' ? predicates(conjunctsOf(root.on), (value) => momentOf(refresh, value)) : [];
}
