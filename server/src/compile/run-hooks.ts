// `on-run-start` and `on-run-end`, which belong to no node.
import { query } from '../base/query';
import type { Location } from '../base/source-file';
import { bare, type Str } from '../jinja/values/text';
import type { Call, Value } from '../jinja/values/value';
import type { Node, Project } from '../project/handles';
import { projectFileOf } from '../project/project-file';
import { field, type Yaml } from '../project/yaml/tree';
import { valueOfYaml } from '../project/yaml/values';
import type { Reference, Runtime } from './context/context';
import { DbtEnvironment } from './context/environment';
import type { RelationValue } from './context/relation-value';
import { ofInvocation, ofWarehouse, unsupported } from './context/unknowns';
import { graphValueOf } from './graph-value';
import { hookOf } from './hooks';
import { renderText } from './node-template';
import { outcomeOf } from './outcome';
import { referredRelationOf } from './relation';
import { resolve } from './resolution';
import { sentSql, unresolved, type MappedSql } from './run-pass';
import type { Compiled } from './runs';

/** What dbt adds to the context of each. */
const RUN_HOOKS = new Map([
  ['on-run-start', []],
  ['on-run-end', ['results', 'schemas', 'database_schemas']],
]);

class RunHookPass extends DbtEnvironment implements Runtime {
  readonly runtime = this;
  readonly config = new Map<string, Value>();
  readonly fullRefresh = false;
  readonly statements: MappedSql[] = [];
  readonly relations = new Map<Node, RelationValue>();

  constructor(
    project: Project,
    private readonly source: Location,
  ) {
    super(project);
    this.define('this', null);
  }

  relation = (): Value => unsupported('the relation of a hook');
  model = (): Value => unsupported('model');
  graph = (): Value => graphValueOf(this.package);
  existing = (_: RelationValue, call: Call): Value => ofWarehouse('adapter.get_relation', call);
  columns = (_: RelationValue, call: Call): Value => ofWarehouse('get_columns_in_relation', call);

  configure(): void {
    // No config bears on what a hook sends.
  }

  refer(reference: Reference): Value {
    const resolution = resolve(this, reference.target);
    if (resolution.kind !== 'found') return unresolved(reference, resolution);
    const relation = referredRelationOf(resolution.node);
    this.relations.set(resolution.node, relation);
    return relation;
  }

  send(sql: Str, call: Call): undefined {
    this.statements.push(sentSql(sql, call, this.source));
  }
}

function compileHook(project: Project, hook: Yaml, ofTheRun: readonly string[]): Compiled {
  const pass = new RunHookPass(project, hook);
  for (const name of ofTheRun) pass.define(name, ofInvocation(name));
  const rendered = renderText(hookOf('pre', valueOfYaml(hook)).template, hook, pass);
  return {
    sql: rendered.text,
    map: rendered.map,
    ...outcomeOf([rendered], pass.doubts),
    calls: pass.calls,
    statements: pass.statements,
    relations: Array.from(pass.relations, ([node, relation]) => ({ node, text: bare(relation.render()) })),
  };
}

/** Those at the start of a run, and those at its end. */
export const compiledRunHooks = query((project: Project): readonly (readonly Compiled[])[] =>
  Array.from(RUN_HOOKS, ([key, ofTheRun]) => {
    const hooks = field(projectFileOf(project), key);
    return (hooks?.kind === 'list' ? hooks.items : hooks ? [hooks] : []).map((hook) =>
      compileHook(project, hook, ofTheRun),
    );
  }),
);
