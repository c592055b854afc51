// What a model's hooks, and the queries that its template sends, do to the model's own table.
// semantic/ has the same facts in a `Load`, but builds that on the plan. So they are read from the syntax here.
import type { Dialect } from '../dialects/dialect';
import { dialects } from '../dialects/engines';
import type { Node } from '../project/handles';
import { parseSql } from '../sql/parse';
import type { Source, TableName } from '../sql/tree';
import { walk, type SqlNode } from '../sql/walk';
import { compiledAlone, compiledHooks } from '../compile/compiled';
import { adapterOf } from '../compile/macro-lookup';
import { relationOf } from '../compile/relation';
import type { Compiled } from '../compile/runs';
import { recipeOf } from './recipes/recipes';

export interface SideEffect {
  readonly origin: 'template' | 'pre-hook' | 'post-hook';
  /** `unknown`: it runs SQL that we cannot read, or calls code that is elsewhere. */
  readonly action: 'delete' | 'update' | 'merge' | 'insert' | 'unknown';
}

type Action = SideEffect['action'];

/** By the last parts of its name, as many as are written. */
function isOwnTable(node: Node, table: Source['relation'] | TableName): boolean {
  if (table.kind !== 'table') return false;
  const { schema, identifier } = relationOf(node);
  const written = table.parts.flatMap(({ name }) => name.toLowerCase().split('.'));
  return [identifier, schema].every((own, index) => {
    const part = written.at(-1 - index);
    return typeof own !== 'string' || part === undefined || part === own.toLowerCase();
  });
}

function actionOf(node: Node, statement: SqlNode): Action | undefined {
  switch (statement.kind) {
    case 'delete':
    case 'update':
    case 'merge':
      return isOwnTable(node, statement.target.relation) ? statement.kind : undefined;
    case 'insert':
      if (!isOwnTable(node, statement.table)) return undefined;
      return statement.mode === 'append' && !statement.conflict ? 'insert' : 'merge';
    case 'truncate':
    case 'drop':
      return statement.tables.some((table) => isOwnTable(node, table)) ? 'delete' : undefined;
    case 'alter': {
      const removesRows = statement.actions.some(({ action }) => /^(?!add|attach)\w+ partition$/.test(action));
      return removesRows && isOwnTable(node, statement.table) ? 'delete' : undefined;
    }
    case 'command':
      return statement.verb === 'call' || statement.verb === 'execute' ? 'unknown' : undefined;
    default:
      return undefined;
  }
}

function actionsIn(node: Node, sql: string, dialect: Dialect): Action[] {
  const actions: Action[] = [];
  for (const statement of parseSql(sql, dialect).statements) {
    if (statement.kind === 'placeholder' || statement.kind === 'opaque') actions.push('unknown');
    walk(statement, (each) => {
      const action = actionOf(node, each);
      if (action) actions.push(action);
    });
  }
  return actions;
}

/** In an incremental run. Each kind of effect is listed once for each origin. */
export function sideEffectsOf(node: Node): SideEffect[] {
  const adapter = adapterOf(node.project);
  if (!adapter) return [];
  const sentBy = (when: string): string[] =>
    compiledHooks(node, 'incremental')
      .filter((hook) => hook.when === when && (hook.inTransaction || recipeOf(adapter).runsOutsideHooks('incremental')))
      .flatMap((hook) => [...queriesOf(hook), hook.sql]);
  const sent = [
    ['template', queriesOf(compiledAlone(node, 'incremental'))],
    ['pre-hook', sentBy('pre')],
    ['post-hook', sentBy('post')],
  ] as const;
  return sent.flatMap(([origin, texts]) => {
    const actions = new Set(texts.flatMap((sql) => actionsIn(node, sql, dialects[adapter.dialect])));
    return [...actions].map((action) => ({ origin, action }));
  });
}

const queriesOf = ({ statements }: Compiled): string[] => statements.map(({ sql }) => sql);
