// The names that dbt gives a node's templates, beyond those of the base context.
import { fail } from '../../jinja/errors';
import { Dict } from '../../jinja/values/collections';
import { defineFunction, defineObject } from '../../jinja/values/native';
import { str } from '../../jinja/values/print';
import { bare } from '../../jinja/values/text';
import type { Value } from '../../jinja/values/value';
import { targetValueOf } from '../../project/target';
import { adapterOf } from '../macro-lookup';
import { adapterValue } from './adapter';
import { columnClass } from './column-value';
import { CONFIG } from './config-value';
import type { Context } from './context';
import { namespace } from '../../project/context/namespace';
import { blankRelationOf, RelationValue, type Part } from './relation-value';
import { REF, SOURCE } from './resolvers';
import { LOAD_RESULT } from './statements';
import { ofInvocation, unsupported } from './unknowns';
import { RENDER, VAR } from './var';

const WARN = defineFunction('warn', ['*', '**'], () => '', { raw: true });

const EXCEPTIONS = defineObject('exceptions', (name) =>
  name.startsWith('warn')
    ? WARN
    : defineFunction(name, ['msg?', '*', '**'], ([message = name]) => fail(bare(str(message)).trim()), { raw: true }),
);

/** The flags of a plain `dbt run`, which has `--full-refresh` or not. */
function flag({ runtime }: Context, name: string): Value | undefined {
  if (name === 'FULL_REFRESH') return runtime?.fullRefresh ?? false;
  if (name === 'WHICH') return 'run';
  return name === 'EMPTY' || name === 'STORE_FAILURES' ? false : undefined;
}

const flagsOf = (context: Context): Value =>
  defineObject('flags', (name) => flag(context, name) ?? ofInvocation(`flags.${name}`));

/** `rpc_method`, which packages still look for, is gone from dbt. */
const invocationArgumentsOf = (context: Context): Value =>
  namespace((name) =>
    name === 'rpc_method' ? undefined : (flag(context, name.toUpperCase()) ?? ofInvocation('invocation_args_dict')),
  );

const ownPart = (part: Part) => (context: Context) => {
  const relation = context.relation();
  return relation instanceof RelationValue ? relation.fields.path[part] : relation;
};

const INVOCATION = 'selected_resources dbt_metadata_envs';
const UNSUPPORTED = `metric function sql_now pre_hooks post_hooks write store_result store_raw_result load_agate_table
  try_or_compiler_error submit_python_job context_macro_stack validation adapter_macro`;

export const MEMBERS = new Map<string, (context: Context) => Value>([
  ['ref', () => REF],
  ['source', () => SOURCE],
  ['config', () => CONFIG],
  ['var', () => VAR],
  ['render', () => RENDER],
  ['load_result', () => LOAD_RESULT],
  ['exceptions', () => EXCEPTIONS],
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
  ['invocation_args_dict', invocationArgumentsOf],
  ['adapter', adapterValue],
  ['column', (context) => columnClass(adapterOf(context.package.project))],
  [
    'api',
    (context) =>
      new Dict([
        ['Relation', blankRelationOf(context.package.project)],
        ['Column', context.member('column') ?? null],
      ]),
  ],
  ['builtins', (context) => namespace((name) => context.member(name))],
  ['context', (context) => namespace((name) => context.global(name))],
  ...['sql', 'compiled_code', 'defer_relation'].map((name) => [name, () => null] as const),
  ...INVOCATION.split(' ').map((name) => [name, () => ofInvocation(name)] as const),
  ...UNSUPPORTED.split(/\s+/).map((name) => [name, () => unsupported(name)] as const),
]);
