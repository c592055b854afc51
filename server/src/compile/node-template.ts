// What dbt renders for each kind of node.
import type { Location } from '../base/source-file';
import { render, type Rendered } from '../jinja/render';
import { parseTemplate, parseText } from '../jinja/syntax/parse';
import { Dict } from '../jinja/values/collections';
import { concat, textFrom, Text, type Str } from '../jinja/values/text';
import type { Value } from '../jinja/values/value';
import { constraintsOf, declarationOf } from '../project/declaration';
import type { Node } from '../project/handles';
import { definitionOf, snapshotBlockOf } from '../project/nodes';
import { genericTestOf, type GenericTest } from '../project/test-nodes';
import { field, itemsOf, textOf, type Yaml } from '../project/yaml/tree';
import { valueOfYaml } from '../project/yaml/values';
import type { DbtEnvironment } from './context/environment';
import { holdsJinja } from './context/var';
import { dbtCallsIn } from './python-model';

/** The node's own SQL, if it has any, and what else was rendered for it. */
export interface NodeRendering {
  readonly body: Rendered | undefined;
  readonly others: readonly Rendered[];
}

export const NOTHING_RENDERED: NodeRendering = { body: undefined, others: [] };

/** Text that has no location of its own stands at `location`. */
export function renderText(text: Str, location: Location, environment: DbtEnvironment): Rendered {
  const parts = text instanceof Text ? text : textFrom(text, location);
  const pieces = parts.pieces.map((piece) => (piece.location ? piece : { ...piece, location }));
  return render(parseText(new Text(parts.value, pieces, parts.unknown)), environment);
}

const inBraces = (expression: string, location: Location): Str =>
  concat(['{{ ', textFrom(expression, location), ' }}']);

/** For a YAML value that is a bare call, such as `ref('orders')`. */
const printed = (yaml: Yaml): Str => inBraces(textOf(yaml) ?? 'none', yaml);

const BARE_CALL = /^\s*(?:env_var|ref|var|source|doc)\s*\(.+\)\s*$/;

function renderGenericTest({ test, model }: GenericTest, environment: DbtEnvironment): NodeRendering {
  const others: Rendered[] = [];
  function evaluate(text: Str, location: Location): Value {
    const rendered = renderText(text, location, environment);
    others.push(rendered);
    return rendered.value;
  }
  function argument(yaml: Yaml): Value {
    if (yaml.kind === 'list') return yaml.items.map(argument);
    if (yaml.kind === 'map') return new Dict([...yaml.entries].map(([key, { value }]) => [key, argument(value)]));
    if (typeof yaml.value !== 'string') return valueOfYaml(yaml);
    if (BARE_CALL.test(yaml.value)) return evaluate(printed(yaml), yaml);
    return holdsJinja(yaml.value) ? evaluate(textFrom(yaml.value, yaml), yaml) : valueOfYaml(yaml);
  }
  const args = new Dict(
    [...test.arguments].map(([key, yaml]) => [key, key === 'column_name' ? valueOfYaml(yaml) : argument(yaml)]),
  );
  environment.define('_dbt_generic_test_kwargs', args.set('model', evaluate(model, test.location)));
  const macro = `${test.namespace === undefined ? '' : `${test.namespace}.`}test_${test.name}`;
  return { body: renderText(`{{ ${macro}(**_dbt_generic_test_kwargs) }}`, test.location, environment), others };
}

function renderYamlNode(node: Node, environment: DbtEnvironment): NodeRendering {
  const generic = genericTestOf(node);
  if (generic) return renderGenericTest(generic, environment);
  if (node.kind === 'source') return NOTHING_RENDERED;
  const { properties } = declarationOf(node);
  const relation = field(properties, 'relation');
  return {
    body: relation && renderText(concat(['select * from ', printed(relation)]), relation, environment),
    others: itemsOf(field(properties, 'depends_on')).map((parent) => renderText(printed(parent), parent, environment)),
  };
}

/** dbt strips a file as it reads it. A snapshot's block is a template by itself, so Jinja drops its last line break. */
function renderFile(node: Node, environment: DbtEnvironment): Rendered {
  const { file } = definitionOf(node);
  const block = snapshotBlockOf(node)?.syntax;
  const rendered = render(parseTemplate(file), environment, block ? { block } : { strip: true });
  const last = block?.body.at(-1);
  if (last?.kind !== 'text' || file.text[last.end - 1] !== '\n' || !rendered.text.endsWith('\n')) return rendered;
  const end = rendered.text.length;
  return { ...rendered, text: rendered.text.slice(0, -1), map: rendered.map.splice({ start: end - 1, end }, '') };
}

export function renderNode(node: Node, environment: DbtEnvironment): NodeRendering {
  switch (node.language) {
    case 'csv':
      return NOTHING_RENDERED;
    case 'yaml':
      return renderYamlNode(node, environment);
    case 'python': {
      const calls = dbtCallsIn(definitionOf(node).file);
      return {
        body: undefined,
        others: calls.map(({ code, location }) => renderText(inBraces(code, location), location, environment)),
      };
    }
    case 'sql':
      return { body: renderFile(node, environment), others: [] };
  }
}

/** A foreign key's `to` makes its table a parent. */
export function renderForeignKeys(node: Node, environment: DbtEnvironment): Rendered[] {
  return constraintsOf(node)
    .flatMap((constraint) => field(constraint, 'to') ?? [])
    .map((to) => renderText(printed(to), to, environment));
}
