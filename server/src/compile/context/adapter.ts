// The `adapter` object.
import { asString } from '../../jinja/values/convert';
import { unknownIn } from '../../jinja/values/inspect';
import { defineFunction, defineObject } from '../../jinja/values/native';
import { str } from '../../jinja/values/print';
import { Tuple, unmarked, type Call, type Value } from '../../jinja/values/value';
import type { Project } from '../../project/handles';
import { profileOf } from '../../project/profile';
import { adapterOf } from '../macro-lookup';
import { contextOf, type Context } from './context';
import { DISPATCH } from './dispatch';
import { blankRelationOf, PARTS, quoted, relationFrom, RelationValue } from './relation-value';
import { send } from './statements';
import { ofAdapter, ofWarehouse, unsupported } from './unknowns';

const projectOf = (call: Call): Project => contextOf(call).package.project;

function quote(name: Value, call: Call): Value {
  const adapter = adapterOf(projectOf(call));
  if (!adapter) contextOf(call).doubts.add(ofAdapter('adapter.quote'));
  return quoted(str(name), adapter?.columnQuote ?? '"');
}

function columnsInRelation(written: Value, call: Call): Value {
  const relation = unmarked(written);
  const { runtime } = contextOf(call);
  if (!runtime) return [];
  return relation instanceof RelationValue
    ? runtime.columns(relation, call)
    : (unknownIn(relation) ?? ofWarehouse('get_columns_in_relation', call));
}

const method = (
  name: string,
  parameters: string[],
  body: (args: readonly (Value | undefined)[], call: Call) => Value,
) => [name, defineFunction(name, parameters, body, { raw: true })] as const;

/** A question for the warehouse, with the answer that dbt gives while it parses. */
const question = (name: string, whileParsing: () => Value) =>
  method(name, ['*', '**'], (_, call) =>
    contextOf(call).runtime ? ofWarehouse(`adapter.${name}`, call) : whileParsing(),
  );

const ACTIONS =
  'commit create_schema drop_schema drop_relation rename_relation truncate_relation expand_target_column_types';

const METHODS = new Map<string, Value>([
  ['dispatch', DISPATCH],
  method('type', [], (_, call) => profileOf(projectOf(call)).type ?? ofAdapter('adapter.type')),
  method('quote', ['identifier'], ([name = null], call) => quote(name, call)),
  method('quote_as_configured', ['identifier', 'quote_key'], ([name = null, key], call) => {
    const { quoting } = blankRelationOf(projectOf(call)).fields;
    return PARTS.some((part) => quoting[part] && part === asString(key ?? null)) ? quote(name, call) : name;
  }),
  method(
    'get_relation',
    [...PARTS, '**'],
    (path, call) => contextOf(call).runtime?.existing(relationFrom(path, call), call) ?? null,
  ),
  method('get_columns_in_relation', ['relation'], ([relation = null], call) => columnsInRelation(relation, call)),
  ...['execute', 'add_query'].map((name) =>
    method(name, ['sql', '*', '**'], ([sql = null], call) => {
      const answer = send(sql, `adapter.${name}`, call) ?? ofWarehouse(`adapter.${name}`, call);
      return new Tuple([answer, answer]);
    }),
  ),
  question('check_schema_exists', () => false),
  question('already_exists', () => false),
  ...['get_missing_columns', 'get_column_schema_from_query', 'get_columns_in_table'].map((name) =>
    question(name, () => []),
  ),
  ...ACTIONS.split(' ').map((name) => method(name, ['*', '**'], () => null)),
]);

export const adapterValue = ({ package: { project } }: Context): Value =>
  defineObject('Adapter', (name) => {
    if (name === 'Relation') return blankRelationOf(project);
    return METHODS.get(name) ?? unsupported(`adapter.${name}`);
  });
