// The names that dbt gives a node's templates, beyond those of the base context.
import { Unknown } from '../../base/unknown';
import { fail } from '../../jinja/errors';
import { Dict } from '../../jinja/values/collections';
import { defineFunction, defineObject } from '../../jinja/values/native';
import { str } from '../../jinja/values/print';
import { bare } from '../../jinja/values/text';
import type { Value } from '../../jinja/values/value';
import { targetValueOf } from '../../project/target';
import { adapterOf } from '../macro-lookup';
import { adapterValue } from './adapter';
import { ColumnClass } from './column-value';
import { CONFIG } from './config-value';
import type { Context } from './context';
import { namespace } from './namespace';
import { blankRelationOf, RelationValue, type Part } from './relation-value';
import { REF, SOURCE } from './resolvers';
import { LOAD_RESULT } from './statements';
import { RENDER, VAR } from './var';

const WARN = defineFunction('warn', ['*', '**'], () => '', { raw: true });

const EXCEPTIONS = defineObject('exceptions', (name) =>
  name.startsWith('warn')
    ? WARN
    : defineFunction(name, ['msg?', '*', '**'], ([message = name]) => fail(bare(str(message)).trim()), { raw: true }),
);

const VALIDATION = defineObject('validation', { any: namespace(() => null) });

const ofInvocation = (name: string): Unknown =>
  new Unknown('environment', name, `${name} depends on how dbt is called.`);

/** Those of a plain `dbt run`. */
function flagsOf({ runtime }: Context): Value {
  return defineObject('flags', (name) => {
    if (name === 'FULL_REFRESH') return runtime?.fullRefresh ?? false;
    if (name === 'WHICH') return 'run';
    return name === 'EMPTY' || name === 'STORE_FAILURES' ? false : ofInvocation(`flags.${name}`);
  });
}

const ownPart = (part: Part) => (context: Context) => {
  const relation = context.relation();
  return relation instanceof RelationValue ? relation.fields.path[part] : relation;
};

const columnClass = ({ package: { project } }: Context): Value => new ColumnClass(adapterOf(project));

const INVOCATION = 'invocation_args_dict selected_resources dbt_metadata_envs';
const UNSUPPORTED = `metric function sql_now pre_hooks post_hooks write store_result store_raw_result load_agate_table
  try_or_compiler_error submit_python_job context_macro_stack`;

export const MEMBERS = new Map<string, (context: Context) => Value>([
  ['ref', () => REF],
  ['source', () => SOURCE],
  ['config', () => CONFIG],
  ['var', () => VAR],
  ['render', () => RENDER],
  ['load_result', () => LOAD_RESULT],
  ['exceptions', () => EXCEPTIONS],
  ['validation', () => VALIDATION],
  ['execute', ({ runtime }) => runtime !== undefined],
  ['this', (context) => context.relation()],
  ['model', (context) => context.model()],
  ['database', ownPart('database')],
  ['schema', ownPart('schema')],
  ['graph', ({ runtime }) => runtime?.graph() ?? new Dict()],
  ['target', (context) => targetValueOf(context.package.project)],
  ['env', (context) => targetValueOf(context.package.project)],
  ['project_name', (context) => context.package.project.name],
  ['flags', flagsOf],
  ['adapter', adapterValue],
  ['column', columnClass],
  [
    'api',
    (context) =>
      new Dict([
        ['Relation', blankRelationOf(context.package.project)],
        ['Column', columnClass(context)],
      ]),
  ],
  ['builtins', (context) => namespace((name) => context.member(name))],
  ['context', (context) => namespace((name) => context.global(name))],
  ...['sql', 'compiled_code', 'defer_relation'].map((name) => [name, () => null] as const),
  ...INVOCATION.split(' ').map((name) => [name, () => ofInvocation(name)] as const),
  ...UNSUPPORTED.split(/\s+/).map(
    (name) => [name, () => new Unknown('unsupported', name, `Refresh Lens does not have dbt's ${name}.`)] as const,
  ),
]);
