import { once } from '../../base/query';
import { dottedName } from '../../sql/names';
import type { Merge, Statement } from '../../sql/statement-tree';
import type { Expression, Query } from '../../sql/tree';
import { bindingOf } from '../columns/binding';
import type { Column, Columns } from '../columns/column';
import { columnsOfInput } from '../columns/inputs';
import { Names } from '../columns/names';
import { writtenBy } from '../columns/writes';
import { conjunctsOf } from '../../semantic/scripts/conditions';
import type { TableFacts } from '../../semantic/scripts/declared-tables';
import { insertsValues } from '../scripts/inserted-rows';
import { stepsOfLoad, type Load } from '../scripts/loads';
import { columnNameOf } from '../scripts/ranges';
import { inOneTransaction, mayBothRun, type Step } from '../../semantic/scripts/step';
import { mayBeSameTable, tableFactsOf } from '../../semantic/scripts/table-facts';
import { tableNamed } from '../../semantic/table';
import {
  lazy,
  writtenColumn,
  type Companion,
  type Key,
  type Method,
  type Surroundings,
  type TableRefresh,
} from './description';
import { FOLDING_ENGINE } from './of-model';

function rootOf(statement: Statement): Query | Merge | undefined {
  if (statement.kind === 'query' || statement.kind === 'merge') return statement;
  return statement.kind === 'insert' || statement.kind === 'create' ? statement.query : undefined;
}

function methodOf({ statement, effect }: Step, facts: TableFacts | undefined): Method {
  if (statement.kind === 'merge') {
    const actions = statement.clauses.map(({ action }) => action);
    if (!actions.includes('insert')) return 'other';
    return actions.includes('update') ? 'upsert' : 'insert-new';
  }
  if (statement.kind !== 'insert') return effect === 'build' ? 'build' : 'read';
  const { mode, conflict, partition } = statement;
  if (mode === 'overwrite')
    return partition.length > 0 || facts?.partitionedBy.length ? 'replace-partitions' : 'replace-table';
  if (mode === 'replace' || conflict?.assignments.length) return 'upsert';
  if (mode === 'ignore' || conflict) return 'insert-new';
  return FOLDING_ENGINE.test(facts?.engine ?? '') ? 'fold' : 'append';
}

/** Each `target.a = source.b` of the merge's condition. */
function mergeKeys(names: Names, merge: Merge): Key[] {
  const isStored = (side: Expression): boolean =>
    side.kind === 'column' && bindingOf(names, side).input?.source === merge.target;
  return conjunctsOf(merge.on).flatMap((condition) => {
    const sides = condition.kind === 'operation' && condition.operator === '=' ? condition.operands : [];
    const [name, value] = [columnNameOf(sides.find(isStored)), sides.find((side) => !isStored(side))];
    if (name !== undefined && value) return value.kind === 'literal' ? [] : { name, value };
    const isRange = condition.kind === 'operation' && /^(?:[<>]=?|between)$/.test(condition.operator);
    return isRange ? [] : { name: names.sql.sql.slice(condition.start, condition.end), value: undefined };
  });
}

/** With no DDL to say otherwise, an insert's columns are taken to have the names that its query gives them. */
export function writtenByStatement(names: Names, statement: Statement): Columns {
  const { list, gap } = writtenBy(names, statement);
  const source = statement.kind === 'merge' ? names.scopes.all.get(statement)?.inputs[1] : undefined;
  if (source && list.length === 0) return columnsOfInput(names, source);
  const presumed = (column: Column): Column =>
    column.kind === 'unresolved' && column.candidates.length === 1 ? (column.candidates[0] ?? column) : column;
  const suppose: NonNullable<Columns['gap']>['suppose'] = (name) => {
    const column = gap?.suppose(name);
    return column && presumed(column);
  };
  return { list: list.map(presumed), gap: gap && { ...gap, suppose } };
}

const positionsIn = once((load: Load) => new Map(stepsOfLoad(load).map((step, index) => [step, index])));

function surroundingsOf(load: Load, own: Step): Surroundings {
  const positionOf = (step: Step): number => positionsIn(load).get(step) ?? 0;
  const companionAt = (step: Step): Companion | undefined =>
    step !== own && mayBothRun(step, own)
      ? {
          step,
          when: positionOf(step) < positionOf(own) ? 'before' : 'after',
          sharesTransaction: inOneTransaction(step, own),
        }
      : undefined;
  return { steps: stepsOfLoad(load), companionAt };
}

function refreshOfStep(load: Load, step: Step, root: Query | Merge, names: () => Names): TableRefresh {
  const { workspace, dialect } = load;
  const { sql, statement, target } = step;
  const insert = statement.kind === 'insert' ? statement : undefined;
  const facts = insert && target && tableFactsOf(workspace, sql, target.key);
  const output = lazy(() => writtenByStatement(names(), statement));
  const partitionedBy = insert?.partition.length
    ? insert.partition.map(({ start, end }) => sql.sql.slice(start, end))
    : facts?.partitionedBy;
  const insertKeys = (): Key[] => {
    const named = insert?.conflict?.keys.map((key) => columnNameOf(key) ?? '') ?? [];
    const keys = named.length > 0 ? named : (facts?.uniqueKeys[0] ?? []);
    return keys.map((name) => ({ name, value: writtenColumn({ names, output }, name) }));
  };
  return {
    workspace,
    dialect,
    name: target ? (tableNamed(sql, target.name).node?.name ?? dottedName(target.name.parts)) : 'the result',
    model: undefined,
    step,
    method: methodOf(step, facts),
    partitioning: partitionedBy?.length ? { expressions: partitionedBy } : undefined,
    isTarget: ({ name }) => target !== undefined && mayBeSameTable(name, target.key),
    names,
    root: () => root,
    output,
    keys: lazy(() => (root.kind === 'merge' ? mergeKeys(names(), root) : insertKeys())),
    surroundings: () => surroundingsOf(load, step),
  };
}

/** One for each statement that takes its rows from a query. */
export function refreshesOfLoad(load: Load): TableRefresh[] {
  const names = new Map(load.parts.map((sql) => [sql, lazy(() => new Names(sql))]));
  return stepsOfLoad(load).flatMap((step) => {
    const [root, itsNames] = [rootOf(step.statement), names.get(step.sql)];
    return root && itsNames && !insertsValues(step) ? refreshOfStep(load, step, root, itsNames) : [];
  });
}
