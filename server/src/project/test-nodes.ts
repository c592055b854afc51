// The node of each generic test, under the name and id that dbt would give it.
import { createHash } from 'node:crypto';
import { compareText } from '../base/compare-text';
import { queryBy, sameItems } from '../base/query';
import { repr, str } from '../jinja/values/print';
import { bare } from '../jinja/values/text';
import { dataTestsOf, type DataTest } from './data-tests';
import { nodeHandle, type Node, type Package } from './handles';
import { relativePath } from './paths';
import { nodesDescribedBy, propertiesIn } from './properties';
import { propertiesFileAt } from './properties-file';
import { yamlEntriesAt, type Properties } from './yaml-nodes';
import { textOf, type Yaml } from './yaml/tree';
import { valueOfYaml } from './yaml/values';

export interface GenericTest {
  readonly test: DataTest;
  readonly subject: Node;
  /** The Jinja that dbt passes as the argument `model`. */
  readonly model: string;
}

const genericTestsAt = queryBy((pkg: Package, path: string): ReadonlyMap<Node, GenericTest> => {
  const { entries } = propertiesFileAt(pkg, path);
  const subjects: [Node, Properties][] = [...yamlEntriesAt(pkg, path)].filter(([{ kind }]) => kind === 'source');
  for (const kind of ['model', 'seed', 'snapshot'] as const) {
    for (const { name, yaml } of entries[kind]) {
      for (const node of nodesDescribedBy(pkg, kind, name)) subjects.push([node, propertiesIn(yaml, node)]);
    }
  }
  const folders = relativePath(pkg.root, path).split('/').slice(1, -1);
  const found = new Map<Node, GenericTest>();
  for (const [subject, properties] of subjects) {
    const model = `{{ get_where_subquery(${callThatReads(subject)}) }}`;
    for (const test of dataTestsOf(subject, properties)) {
      const name = test.customName ?? synthesisedName(test, subject);
      const id = `test.${pkg.name}.${name}.${idHash(name, test, model)}`;
      const node = nodeHandle(pkg, {
        kind: 'test',
        id,
        name,
        fqn: [pkg.name, ...folders, name],
        path,
        language: 'yaml',
      });
      if (!found.has(node)) found.set(node, { test, subject, model });
    }
  }
  return found;
});

export const testNodesAt = queryBy(
  (pkg: Package, path: string): readonly Node[] => [...genericTestsAt(pkg, path).keys()],
  { same: sameItems },
);

/** Undefined for any node but a generic test's. */
export const genericTestOf = (node: Node): GenericTest | undefined =>
  node.kind === 'test' && node.language === 'yaml' ? genericTestsAt(node.package, node.path).get(node) : undefined;

function callThatReads({ name, sourceName, version }: Node): string {
  if (sourceName !== undefined) return `source('${sourceName}', '${name}')`;
  return version === undefined ? `ref('${name}')` : `ref('${name}', version='${version}')`;
}

const printed = (yaml: Yaml): string => textOf(yaml) ?? bare(str(valueOfYaml(yaml)));

const byKey = <Item>(entries: Iterable<readonly [string, Item]>): (readonly [string, Item])[] =>
  [...entries].sort(([a], [b]) => compareText(a, b));

function synthesisedName({ name, namespace, arguments: args }: DataTest, subject: Node): string {
  const isSource = subject.sourceName !== undefined;
  const head = [namespace, isSource ? 'source' : undefined, name, subject.sourceName, subject.name]
    .filter(Boolean)
    .join('_');
  const parts = byKey(args).flatMap(([, value]) =>
    value.kind === 'map'
      ? [...value.entries.values()].map((entry) => entry.value)
      : value.kind === 'list'
        ? value.items
        : [value],
  );
  const version = subject.version === undefined ? '' : `_v${subject.version}`;
  return `${head}${version}_${parts.map((part) => printed(part).replace(/\W+/g, '_')).join('__')}`;
}

/** dbt hashes Python's `repr` of the test's metadata, with keys sorted and each scalar made text. */
function idHash(nodeName: string, { name, namespace, arguments: args }: DataTest, model: string): string {
  const dictionary = (entries: (readonly [string, string])[]): string =>
    `{${byKey(entries)
      .map(([key, value]) => `${repr(key)}: ${value}`)
      .join(', ')}}`;
  const hashable = (yaml: Yaml): string => {
    if (yaml.kind === 'scalar') return repr(printed(yaml));
    if (yaml.kind === 'list') return `[${yaml.items.map(hashable).join(', ')}]`;
    return dictionary([...yaml.entries].map(([key, { value }]) => [key, hashable(value)]));
  };
  const kwargs = dictionary([
    ...[...args].map(([key, value]) => [key, hashable(value)] as const),
    ['model', repr(model)],
  ]);
  const metadata = `{'kwargs': ${kwargs}, 'name': '${name}', 'namespace': '${namespace ?? 'None'}'}`;
  return createHash('md5')
    .update(nodeName + metadata)
    .digest('hex')
    .slice(-10);
}
