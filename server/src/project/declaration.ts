import { query } from '../base/query';
import type { Location } from '../base/source-file';
import { columnEntriesOf, dataTestsOf, type DataTest } from './data-tests';
import { describe } from './docs';
import type { Node } from './handles';
import { propertiesOf } from './properties';
import { field, overlay, textOf, type YamlMap } from './yaml/tree';

/** What properties files say of a node. Typing in the node's SQL does not change it. */
export interface Declaration {
  /** The node's entry, rendered. A version's own keys are laid over its model's. */
  readonly properties: YamlMap | undefined;
  /** For a source table, the entry of the source around it. */
  readonly source?: YamlMap;
  /** With doc blocks filled in. Empty where there is none. */
  readonly description: string;
  readonly columns: readonly DeclaredColumn[];
  /** On the node and on its columns. */
  readonly tests: readonly DataTest[];
}

export interface DeclaredColumn {
  readonly name: string;
  /** Of the name. */
  readonly location: Location;
  readonly description: string;
  readonly dataType: string | undefined;
  readonly properties: YamlMap;
  readonly tests: readonly DataTest[];
}

const UNDECLARED: Declaration = { properties: undefined, description: '', columns: [], tests: [] };

/** Descriptions are getters, since few callers want them and filling one in reads the project's doc blocks. */
export const declarationOf = query((node: Node): Declaration => {
  const found = propertiesOf(node);
  if (!found) return UNDECLARED;
  const isSource = node.kind === 'source';
  const properties = isSource ? found.entry : overlay(found.outer, found.entry);
  const tests = dataTestsOf(node, found);
  const columns = columnEntriesOf(node, found).map(({ name, yaml }): DeclaredColumn => ({
    name,
    location: field(yaml, 'name') ?? yaml,
    get description() {
      return describe(node.package, field(yaml, 'description'));
    },
    dataType: textOf(field(yaml, 'data_type')),
    properties: yaml,
    tests: tests.filter(({ column }) => column === name),
  }));
  return {
    properties,
    source: isSource ? found.outer : undefined,
    get description() {
      return describe(node.package, field(properties, 'description'));
    },
    columns: [...new Map(columns.map((column) => [column.name, column])).values()],
    tests,
  };
});
