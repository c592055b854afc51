// A node as templates see it: `model`, the `node` of a naming macro, and the entries of `graph`.
import { Dict } from '../../jinja/values/collections';
import { asString, fromData } from '../../jinja/values/convert';
import type { Value } from '../../jinja/values/value';
import { declarationOf, type DeclaredColumn } from '../../project/declaration';
import type { Node } from '../../project/handles';
import { definitionOf } from '../../project/nodes';
import { textAt } from '../../base/source-file';
import { field, type Yaml } from '../../project/yaml/tree';
import { valueOfYaml } from '../../project/yaml/values';
import { listed, type ConfigValues } from '../config-merge';
import { configDict } from './config-dict';
import { LazyDict } from './lazy-dict';
import type { RelationValue } from './relation-value';
import { unsupported } from './unknowns';

/** What a pass knows of a node so far. */
interface NodeView {
  readonly node: Node;
  /** `model` leaves out the keys whose value is None, and `graph` keeps them. */
  readonly omitsNone: boolean;
  config(): ConfigValues;
  relation(): RelationValue;
  parents(): readonly Node[];
  readonly batch?: Value | undefined;
}

const declared = (yaml: Yaml | undefined, fallback: Value = null): Value => (yaml ? valueOfYaml(yaml) : fallback);

function columnDict({ name, description, dataType, properties }: DeclaredColumn, omitsNone: boolean): Dict {
  const configured = (key: string): Yaml | undefined =>
    field(field(properties, 'config'), key) ?? field(properties, key);
  const entries: [string, Value][] = [
    ['name', name],
    ['description', description],
    ['meta', declared(configured('meta'), new Dict())],
    ['data_type', dataType ?? null],
    ['constraints', declared(field(properties, 'constraints'), [])],
    ['quote', declared(field(properties, 'quote'))],
    ['tags', declared(configured('tags'), [])],
    [
      'config',
      new Dict([
        ['meta', declared(configured('meta'), new Dict())],
        ['tags', declared(configured('tags'), [])],
      ]),
    ],
  ];
  return new Dict(entries.filter(([, value]) => value !== null || !omitsNone));
}

const version = (text: string | undefined): Value =>
  text === undefined ? null : /^[1-9]\d*$/.test(text) ? Number(text) : text;

const pathInPackage = ({ path, package: { root } }: Node): string => path.slice(root.length + 1);

/** From the resource folder, such as `models`, whose subfolders are the middle of the fqn. */
function pathInFolder(node: Node): string {
  const named = node.kind === 'snapshot' || node.version !== undefined ? 2 : 1;
  return node.path
    .split('/')
    .slice(named - node.fqn.length)
    .join('/');
}

const sourcesFirst = (nodes: readonly Node[]): Node[] =>
  nodes.toSorted((a, b) => Number(b.kind === 'source') - Number(a.kind === 'source'));

const onlyFor = (isSource: boolean, read: (view: NodeView) => Value) => (view: NodeView) =>
  (view.node.kind === 'source') === isSource ? read(view) : undefined;

const UNSUPPORTED =
  'checksum unrendered_config created_at refs sources metrics constraints patch_path build_path compiled_path test_metadata attached_node column_name functions doc_blocks primary_key';
const UNSUPPORTED_OF_SOURCES = 'source_description loader quoting loaded_at_field loaded_at_query freshness';

const FIELDS = new Map<string, (view: NodeView) => Value | undefined>([
  ['database', (view) => view.relation().fields.path.database],
  ['schema', (view) => view.relation().fields.path.schema],
  ['name', ({ node }) => node.name],
  ['resource_type', ({ node }) => node.kind],
  ['package_name', ({ node }) => node.package.name],
  ['path', ({ node }) => (node.language === 'yaml' ? pathInPackage(node) : pathInFolder(node))],
  ['original_file_path', ({ node }) => pathInPackage(node)],
  ['unique_id', ({ node }) => node.id],
  ['fqn', ({ node }) => [...node.fqn]],
  ['alias', onlyFor(false, (view) => view.relation().fields.path.identifier)],
  ['identifier', onlyFor(true, (view) => view.relation().fields.path.identifier)],
  ['source_name', onlyFor(true, ({ node }) => node.sourceName ?? null)],
  ['source_meta', onlyFor(true, ({ node }) => declared(field(declarationOf(node).source, 'meta'), new Dict()))],
  ['external', onlyFor(true, ({ node }) => declared(field(declarationOf(node).properties, 'external')))],
  ['config', (view) => configDict(view.node.kind, view.config(), view.omitsNone)],
  ['tags', (view) => [...new Set(listed(view.config().get('tags')).map((tag) => asString(tag) ?? tag))]],
  ['description', ({ node }) => declarationOf(node).description],
  [
    'columns',
    ({ node, omitsNone }) =>
      new Dict(declarationOf(node).columns.map((column) => [column.name, columnDict(column, omitsNone)])),
  ],
  ...['meta', 'group', 'docs', 'contract'].map(
    (key) => [key, (view: NodeView) => configDict('model', view.config(), view.omitsNone).get(key)] as const,
  ),
  ['access', onlyFor(false, (view) => view.config().get('access') ?? 'protected')],
  [
    'relation_name',
    (view) => (asString(view.config().get('materialized') ?? null) === 'ephemeral' ? null : view.relation().render()),
  ],
  ['raw_code', onlyFor(false, ({ node }) => textAt(definitionOf(node)).trim())],
  ['language', onlyFor(false, ({ node }) => (node.language === 'python' ? 'python' : 'sql'))],
  [
    'depends_on',
    onlyFor(false, (view) =>
      fromData({ nodes: sourcesFirst(view.parents()).map(({ id }) => id), macros: unsupported('depends_on.macros') }),
    ),
  ],
  ['version', ({ node }) => version(node.version)],
  ['latest_version', ({ node }) => version(node.latestVersion)],
  ['batch', ({ batch }) => batch],
  ...UNSUPPORTED.split(' ').map((key) => [key, () => unsupported(`node.${key}`)] as const),
  ...UNSUPPORTED_OF_SOURCES.split(' ').map((key) => [key, onlyFor(true, () => unsupported(`node.${key}`))] as const),
]);

export const nodeDict = (view: NodeView): Dict =>
  new LazyDict(
    () => FIELDS.keys(),
    (key) => {
      const value = FIELDS.get(key)?.(view);
      return value === null && view.omitsNone ? undefined : value;
    },
  );
