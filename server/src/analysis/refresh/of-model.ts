import { compiledAlone, compiledHooks } from '../../compile/compiled';
import { configOf } from '../../compile/config';
import { textOf } from '../../compile/plan/config-values';
import { refreshOf, type Effect } from '../../compile/plan/refresh';
import { relationOf } from '../../compile/relation';
import type { Node } from '../../project/handles';
import { Names } from '../columns/names';
import { outputOf } from '../columns/results';
import { stepsOf } from '../../semantic/scripts/steps';
import { mayBeSameTable } from '../../semantic/scripts/table-facts';
import { dialectOfProject, sqlFrom, sqlOf } from '../../semantic/sql';
import type { Table } from '../../semantic/table';
import {
  lazy,
  namesListedIn,
  writtenColumn,
  type Companion,
  type Method,
  type Surroundings,
  type TableRefresh,
} from './description';

const METHODS = new Map<Effect, Method>([
  ['append', 'append'],
  ['merge', 'upsert'],
  ['delete+insert', 'upsert'],
  ['copy-and-swap', 'upsert'],
  ['merge-whole-rows', 'insert-new'],
  ['replace-partitions', 'replace-partitions'],
  ['replace-table', 'replace-table'],
  ['rebuild', 'build'],
  ['view', 'read'],
  ['none', 'read'],
]);

/** ClickHouse's engines that keep one row for each sorting key. */
export const FOLDING_ENGINE = /(?:replacing|collapsing)mergetree/i;

export const engineOf = (node: Node): string => textOf(configOf(node).get('engine')) ?? '';

function methodOf(node: Node): Method {
  const { effect, strategy } = refreshOf(node);
  // dbt itself selects the rows of a batch, so the SQL does not show which they are.
  const method = (strategy?.name === 'microbatch' ? undefined : METHODS.get(effect)) ?? 'other';
  return method === 'append' && FOLDING_ENGINE.test(engineOf(node)) ? 'fold' : method;
}

/** By `this`, or by its name written out. */
function isTableOf(node: Node, table: Table): boolean {
  if (table.node) return table.node === node;
  const { schema, identifier } = relationOf(node);
  const parts = [schema, identifier].filter((part) => typeof part === 'string');
  return mayBeSameTable(table.name, parts.join('.').toLowerCase());
}

function hooksOf(node: Node): Companion[] {
  const model = compiledAlone(node, 'incremental');
  const isAtomic = dialectOfProject(node.project).transactions?.ddl === 'rolls-back';
  const sent = model.statements.map((statement) => ({ ...model, ...statement, when: 'pre', inTransaction: false }));
  return [...sent, ...compiledHooks(node, 'incremental')].flatMap((hook) =>
    stepsOf(sqlFrom(node, hook)).map((step): Companion => ({
      step,
      when: hook.when === 'pre' ? 'before' : 'after',
      sharesTransaction: isAtomic && hook.inTransaction,
    })),
  );
}

function surroundingsOf(node: Node): Surroundings {
  const byStep = new Map(hooksOf(node).map((companion) => [companion.step, companion]));
  return { steps: [...byStep.keys()], companionAt: (step) => byStep.get(step) };
}

export function refreshOfModel(node: Node): TableRefresh {
  const { keys = [], partitioning } = refreshOf(node);
  const names = lazy(() => new Names(sqlOf(node, 'incremental')));
  const output = lazy(() => outputOf(names()));
  const keysIn = (text: string) => {
    const listed = namesListedIn(text);
    return listed.length === 0
      ? { name: text, value: undefined }
      : listed.map((name) => ({ name, value: writtenColumn({ names, output }, name) }));
  };
  return {
    workspace: node.workspace,
    dialect: dialectOfProject(node.project),
    name: node.name,
    model: node,
    step: undefined,
    method: methodOf(node),
    partitioning,
    isTarget: (table) => isTableOf(node, table),
    names,
    root: () => names().sql.tree.statements.findLast((statement) => statement.kind === 'query'),
    output,
    keys: lazy(() => keys.flatMap(keysIn)),
    surroundings: lazy(() => surroundingsOf(node)),
  };
}
