// Whether all rows of a group have one time, and so pass a bound on it together.
import { refreshOf } from '../../plan/refresh';
import type { Stored } from '../../semantic/column';
import { outputColumn } from '../../semantic/column-query';
import { definitionOf, upstreamOf, type Value } from '../../semantic/follow';
import type { Relation, Source } from '../../semantic/relation';
import { schemaOf } from '../../semantic/schema';
import type { Write } from '../../semantic/write';
import type { Conventions } from '../conventions';
import { declaredKeysOf, isDeclaredUnique } from '../keys/declared-keys';
import { comparisonsIn } from '../predicates/comparisons';
import { conditionsAmong } from '../predicates/conditions';
import { flowInto } from '../predicates/flow';
import { timelineInTable } from '../time/timeline';

/** Each model on the way is lowered again. */
const MOST_MODELS = 4;

/** A column of one read of a table. */
interface Read {
  readonly column: Stored;
  readonly source: Source | undefined;
}

const readsBehind = (value: Value): Read[] =>
  [...upstreamOf([value])].flatMap((each) =>
    (each.kind === 'column' || each.kind === 'passed') && each.column.kind === 'stored'
      ? { column: each.column, source: each.source }
      : [],
  );

/** The columns of tables that the values are plain copies of, or that a condition sets equal to such a one. */
function readsEqualTo(values: readonly Value[], rows: Relation): Read[] {
  const definitions = new Set(values.map(definitionOf));
  const partners = comparisonsIn(conditionsAmong(flowInto(rows)).map(({ expr }) => expr))
    .filter(({ operator, left }) => operator === '=' && definitions.has(definitionOf(left)))
    .map(({ right }) => right);
  return [...values, ...partners].filter((value) => definitionOf(value).kind === 'stored').flatMap(readsBehind);
}

/** The groups hold a declared key of the table that the time comes from, here or in a parent that stores no rows of its own. */
export function groupsDetermine(
  write: Write,
  rows: Relation,
  groups: readonly Value[],
  time: Value,
  models = MOST_MODELS,
): boolean {
  const [read, another] = readsBehind(time);
  if (!read || another) return false;
  const { table } = read.column;
  const keys = readsEqualTo(groups, rows).flatMap(({ column, source }) => (source === read.source ? column : []));
  if (keys.length === 0) return false;
  if (
    isDeclaredUnique(
      write,
      table,
      keys.map(({ name }) => name),
    )
  )
    return true;

  const { node } = table;
  // A row that an earlier run has stored keeps the time that its partner had then.
  if (node?.kind !== 'model' || models === 0 || refreshOf(node).strategy) return false;
  // Timelines are remembered, and spare lowering a parent behind which no table has a key.
  const [, ...behind] = timelineInTable(read.column).roots;
  if (!behind.some((root) => declaredKeysOf(write, root.table).length > 0)) return false;
  const timeInParent = outputColumn(node, read.column.key);
  if (!timeInParent?.lowered.query) return false;
  const keysInParent = keys.flatMap(({ key }) => outputColumn(node, key)?.column ?? []);
  return groupsDetermine(write, timeInParent.lowered.query, keysInParent, timeInParent.column, models - 1);
}

/** As `block_id` is in a table that has `block_timestamp`. */
export function isNamedForAnInstant(group: Value, conventions: Conventions): boolean {
  const column = definitionOf(group);
  const node = column.kind === 'stored' ? column.table.node : undefined;
  if (column.kind !== 'stored' || !node) return false;
  return schemaOf(node).columns.some(({ name }) => conventions.suggestsIdAndTimeOfEvent(column.name, name));
}
