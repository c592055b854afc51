import { once, query } from '../../base/query';
import { compiledAlone, compiledHooks } from '../../compile/compiled';
import { configOf, materializationOf } from '../../compile/config';
import { adapterOf } from '../../compile/macro-lookup';
import { compiledRunHooks } from '../../compile/run-hooks';
import type { Compiled } from '../../compile/runs';
import { incrementalFactsOf } from '../../dialects/adapters/incremental';
import type { Dialect, Storage } from '../../dialects/dialect';
import { dialects } from '../../dialects/engines';
import type { Node, Project, Script } from '../../project/handles';
import type { Workspace } from '../../project/workspace';
import { dialectOfProject, hasSql, sqlFrom, sqlInProject, sqlOfScript, type Sql } from '../../semantic/sql';
import { tableNamed } from '../../semantic/table';
import type { Step, TableStep } from '../../semantic/scripts/step';
import { hasTarget, stepsOf } from '../../semantic/scripts/steps';
import { tableFactsOf } from '../../semantic/scripts/table-facts';

/** Statements that run together: a script, a node's or a run's hooks, or what its template sends by `run_query`. */
export interface Load {
  readonly workspace: Workspace;
  readonly dialect: Dialect;
  readonly origin: 'script' | 'hooks' | 'template';
  /** One for a script, and one for each hook or call. */
  readonly parts: readonly Sql[];
}

export const loadOfScript = query((script: Script): Load => {
  const sql = sqlOfScript(script);
  return { workspace: script.workspace, dialect: sql.dialect, origin: 'script', parts: [sql] };
});

const CHANGES_ROWS = /\b(?:insert|update|delete|merge|truncate|drop)\b/i;

/** Statements that cannot change rows, such as grants, are left out. */
function loadsOf(
  project: Project,
  hooks: readonly Compiled[],
  senders: readonly Compiled[],
  read: (text: Compiled) => Sql,
): Load[] {
  const sent = senders.flatMap((sender) => sender.statements.map((statement) => ({ ...sender, ...statement })));
  return (
    [
      ['hooks', hooks],
      ['template', sent],
    ] as const
  ).flatMap(([origin, texts]) => {
    const parts = texts.filter(({ sql }) => CHANGES_ROWS.test(sql)).map(read);
    return parts.length > 0
      ? [{ workspace: project.workspace, dialect: dialectOfProject(project), origin, parts }]
      : [];
  });
}

/** Of a run over a table that exists. */
export const loadsOfNode = query((node: Node): readonly Load[] => {
  if (!hasSql(node)) return [];
  const hooks = compiledHooks(node, 'incremental');
  return loadsOf(node.project, hooks, [compiledAlone(node, 'incremental'), ...hooks], (text) => sqlFrom(node, text));
});

/** Of `on-run-start` and `on-run-end`. */
export const loadsOfProject = query((project: Project): readonly Load[] =>
  compiledRunHooks(project).flatMap((hooks) => loadsOf(project, hooks, hooks, (text) => sqlInProject(project, text))),
);

export const stepsOfLoad = once(({ parts }: Load): readonly Step[] => parts.flatMap(stepsOf));

export const changesOfLoad = once((load: Load): readonly TableStep[] => stepsOfLoad(load).filter(hasTarget));

/** How the step's table is stored. Undefined where neither its DDL nor the dialect tells. */
export function layoutOf({ workspace, dialect }: Load, { sql, target }: TableStep): Storage['layout'] | undefined {
  const { node } = tableNamed(sql, target.name);
  if (node && isColumnstoreByDefault(node)) return 'columns';
  const facts = tableFactsOf(workspace, sql, target.key);
  return facts?.layout ?? (dialect.storage ?? dialects[facts?.dialect ?? 'generic'].storage)?.layout;
}

function isColumnstoreByDefault(node: Node): boolean {
  const adapter = adapterOf(node.project);
  const key = adapter && incrementalFactsOf(adapter).columnstoreKey;
  const isBuiltAsTable = node.kind === 'model' && ['table', 'incremental'].includes(materializationOf(node) ?? '');
  return key !== undefined && isBuiltAsTable && configOf(node).get(key) !== false;
}

export const isColumnar = (layout: Storage['layout'] | undefined): layout is 'columns' | 'files' =>
  layout === 'columns' || layout === 'files';
