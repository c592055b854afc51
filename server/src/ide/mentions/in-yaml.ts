import { sameItems } from '../../base/query';
import type { SourceFile } from '../../base/source-file';
import { findMacro } from '../../compile/macro-lookup';
import type { Node, Package } from '../../project/handles';
import { nodesNamed, sourcesNamed } from '../../project/names';
import { nodesDescribedBy } from '../../project/properties';
import { namedItems, SECTIONS } from '../../project/properties-file';
import { parseYaml } from '../../project/yaml/parse';
import { entriesOf, field, itemsOf, textOf, type Yaml } from '../../project/yaml/tree';
import type { Mention, Subject } from './mention';

const REFERABLE = ['model', 'seed', 'snapshot'] as const;

const asSubject = (node: Node): Subject => ({ kind: 'node', node });

const mentionsOf = (name: Yaml | undefined, subjects: readonly Subject[], role: Mention['role']): Mention[] =>
  name ? subjects.map((subject) => ({ subject, name, role })) : [];

/** The entries of a properties file. */
export function propertiesMentions(pkg: Package, file: SourceFile): Mention[] {
  const { root } = parseYaml(file);
  const declared = (list: Yaml | undefined, subjectsNamed: (name: string) => Subject[]): Mention[] =>
    namedItems(list).flatMap(({ name, yaml }) => mentionsOf(field(yaml, 'name'), subjectsNamed(name), 'declaration'));
  return [
    ...REFERABLE.flatMap((kind) =>
      declared(field(root, SECTIONS[kind]), (name) => nodesDescribedBy(pkg, kind, name).map(asSubject)),
    ),
    ...namedItems(field(root, SECTIONS.source)).flatMap((source) =>
      declared(field(source.yaml, 'tables'), (name) => sourcesNamed(pkg.project, source.name, name).map(asSubject)),
    ),
    ...declared(field(root, 'macros'), (name) => {
      const macro = findMacro(pkg, undefined, name);
      return macro ? [{ kind: 'macro', macro }] : [];
    }),
    ...itemsOf(field(root, 'unit_tests')).flatMap((test) => {
      const model = field(test, 'model');
      return mentionsOf(model, nodesDescribedBy(pkg, 'model', textOf(model) ?? '').map(asSubject), 'use');
    }),
  ];
}

/** The vars of dbt_project.yml, and the keys that configure one node by its name. */
export function projectFileMentions(pkg: Package, file: SourceFile): Mention[] {
  const { root } = parseYaml(file);
  const configured = (yaml: Yaml | undefined, kind: Node['kind'], above: readonly string[]): Mention[] =>
    [...entriesOf(yaml)].flatMap(([name, { key, value }]) => {
      const path = [...above, name];
      const nodes = nodesNamed(pkg.project, name).filter((node) => node.kind === kind && sameItems(node.fqn, path));
      return [...mentionsOf(key, nodes.map(asSubject), 'use'), ...configured(value, kind, path)];
    });
  const vars = field(root, 'vars');
  return [
    ...REFERABLE.flatMap((kind) => configured(field(root, SECTIONS[kind]), kind, [])),
    ...[...entriesOf(vars), ...entriesOf(field(vars, pkg.name))].flatMap(([name, { key }]) =>
      name === pkg.name ? [] : mentionsOf(key, [{ kind: 'var', name, package: pkg }], 'declaration'),
    ),
  ];
}
