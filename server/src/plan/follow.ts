// Runs the project's own macros where they take the place of dbt's.
import type { Macro, Node } from '../project/handles';
import { BUILTIN_ROOT } from '../compile/builtins/builtins';
import { compiledWith } from '../compile/compiled';
import type { Run } from '../compile/run-pass';
import type { Compiled } from '../compile/runs';
import { UNKNOWN_TYPE, type Job } from './job';
import { overrideOf } from '../compile/overrides';
import type { Staging } from './recipes/recipe';

/** A Jinja expression, in the node's context. */
export const evaluate = (node: Node, run: Run, expression: string): Compiled =>
  compiledWith(node, run, { template: { path: `${BUILTIN_ROOT}plan.sql`, text: `{{ ${expression} }}` } });

const WRITERS = new Map([
  ['merge', 'get_merge_sql'],
  ['delete+insert', 'get_delete_insert_merge_sql'],
]);

/** The user's macro that writes the statements of the load, be it a whole strategy or only its SQL. */
export function loadMacroOf({ node, adapter, refresh }: Job): Macro | undefined {
  const writer = WRITERS.get(refresh.strategy?.intended ?? '');
  return refresh.custom ?? (writer ? overrideOf(node, adapter, writer) : undefined);
}

/** The members of dbt's Column that strategies read. */
const columnValue = (job: Job, name: string) => ({
  name,
  column: name,
  quoted: job.quote(name),
  dtype: UNKNOWN_TYPE.placeholder,
  data_type: UNKNOWN_TYPE.placeholder,
});

export function followLoad(job: Job, macro: Macro, { relation, source }: Staging): Compiled {
  const staged = relation
    ? `this.incorporate(path={'identifier': ${JSON.stringify(relation.identifier)}})${relation.isLocal ? '.include(database=false, schema=false)' : ''}`
    : JSON.stringify(source);
  const args = {
    target_relation: 'this',
    temp_relation: staged,
    unique_key: "config.get('unique_key')",
    dest_columns: JSON.stringify(job.columnNames.map((name) => columnValue(job, name))),
    incremental_predicates: "config.get('predicates') or config.get('incremental_predicates')",
  };
  const asDict = `{${Object.entries(args)
    .map(([name, value]) => `'${name}': ${value}`)
    .join(', ')}}`;
  return evaluate(
    job.node,
    'incremental',
    `${macro.package.name}.${macro.name}(${job.refresh.custom ? asDict : Object.values(args).join(', ')})`,
  );
}
