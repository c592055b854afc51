// The rows that a statement writes, and how it matches them with the stored ones.
import type { Column } from '../column';
import { NO_COLUMNS } from '../columns';
import { overwrites, type Effect } from '../effect';
import { conjunctsOf, isCall, type ColumnRef, type Expr } from '../expr';
import type { Lowered } from '../lower/lower';
import { NONE } from '../lower/lowering';
import type { TableFacts } from '../scripts/declared-tables';
import type { Insert, Merge, Statement } from '../statement';
import { writtenColumn, type Key, type Operation, type Predicate } from '../write';
import { writtenColumnRef } from './config-sql';

type Content = Pick<Operation, 'effect' | 'rows' | 'written' | 'keys' | 'partitioning' | 'predicates'>;

const plain = (effect: Effect, rows: Content['rows'], written = NO_COLUMNS): Content => ({
  effect,
  rows,
  written,
  keys: NONE,
  partitioning: undefined,
  predicates: NONE,
});

const predicateOf = (condition: Expr): Predicate => ({ condition, configIndex: undefined });

export function contentOf(
  lowered: Lowered,
  statement: Statement,
  effect: Effect,
  facts: TableFacts | undefined,
): Content {
  switch (statement.kind) {
    case 'insert':
      return contentOfInsert(lowered, statement, effect, facts);
    case 'merge':
      return contentOfMerge(lowered, statement, effect);
    case 'update':
    case 'delete':
    case 'create':
      return plain(effect, statement.rows, statement.written);
    case 'select':
      return plain(effect, statement.rows, statement.rows.columns);
    case 'copy':
      return plain(effect, statement.from);
    default:
      return plain(effect, undefined);
  }
}

const presumed = (column: Column): Column =>
  column.kind === 'unresolved' && column.candidates.length === 1 ? (column.candidates[0] ?? column) : column;

function contentOfInsert(lowered: Lowered, insert: Insert, effect: Effect, facts: TableFacts | undefined): Content {
  const goesByPosition = insert.columns.length === 0 && insert.rows?.kind !== 'values';
  const written = goesByPosition ? insert.written.map(presumed) : insert.written;
  const output = { lowered, written };
  const content = plain(effect, insert.rows, written);
  if (effect === 'replace-where')
    return { ...content, predicates: insert.partition.flatMap(conjunctsOf).map(predicateOf) };
  if (overwrites(effect)) {
    const exprs =
      insert.partition.length > 0
        ? insert.partition.map((expr) => (expr.kind === 'column' ? writtenColumnRef(output, expr.column.name) : expr))
        : (facts?.partitionedBy ?? []).map((name) => writtenColumnRef(output, name));
    const partitioning = { exprs, dataType: undefined, granularity: undefined };
    return exprs.length > 0 ? { ...content, effect: 'replace-partitions', partitioning } : content;
  }
  if (effect === 'append' && insert.rows?.kind === 'values') return content;
  const conflictKeys = (insert.conflict?.keys ?? []).map((key) => (key.kind === 'column' ? key.column.name : ''));
  const names = conflictKeys.length > 0 ? conflictKeys : (facts?.uniqueKeys[0] ?? []);
  return { ...content, keys: names.map((name) => ({ name, value: name ? writtenColumn(output, name) : undefined })) };
}

/** `target.a = source.b` is a key, and a range or a constant is a predicate. Any other test is a key of unknown value. */
function contentOfMerge({ sql }: Lowered, merge: Merge, effect: Effect): Content {
  const takesSourceRow = merge.written.list.length === 0 && 'columns' in merge.rows;
  const content = plain(effect, merge.rows, takesSourceRow ? merge.rows.columns : merge.written);
  if (overwrites(effect)) {
    const clearing = merge.clauses.find(({ action }) => action === 'delete');
    return { ...content, predicates: conjunctsOf(clearing?.condition).map(predicateOf) };
  }
  const isStored = (side: Expr): side is ColumnRef => side.kind === 'column' && side.source === merge.target;
  const keys: Key[] = [];
  const predicates: Predicate[] = [];
  for (const condition of conjunctsOf(merge.condition)) {
    const sides = isCall(condition, '=') ? condition.args : [];
    const stored = sides.find(isStored);
    const value = sides.find((side) => !isStored(side));
    const isRange = isCall(condition, '<', '<=', '>', '>=', 'between');
    if (isRange || (stored && value?.kind === 'literal')) predicates.push(predicateOf(condition));
    else if (stored && value) keys.push({ name: stored.column.name, value });
    else keys.push({ name: sql.sql.slice(condition.start, condition.end), value: undefined });
  }
  return { ...content, keys, predicates };
}
