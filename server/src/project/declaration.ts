import { distinctBy } from '../base/distinct';
import { grouped } from '../base/grouped';
import { query } from '../base/query';
import type { Location } from '../base/source-file';
import { columnEntriesOf, dataTestsOf, type DataTest } from './data-tests';
import { describe } from './docs';
import type { Node } from './handles';
import { propertiesOf } from './properties';
import type { Entry } from './properties-file';
import type { Properties } from './yaml-nodes';
import { field, itemsOf, overlay, textOf, type Yaml, type YamlMap } from './yaml/tree';

/** What properties files say of a node. Typing in the node's SQL does not change it. */
interface Declaration {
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

export class DeclaredColumn {
  /** Of the name. */
  readonly location: Location;
  readonly dataType: string | undefined;

  constructor(
    private readonly node: Node,
    readonly name: string,
    readonly properties: YamlMap,
    readonly tests: readonly DataTest[],
  ) {
    this.location = field(properties, 'name') ?? properties;
    this.dataType = textOf(field(properties, 'data_type'));
  }

  get description(): string {
    return describe(this.node.package, field(this.properties, 'description'));
  }
}

const UNDECLARED: Declaration = { properties: undefined, description: '', columns: [], tests: [] };

/** The last entry of each name counts. */
const distinctColumnsOf = (node: Node, properties: Properties): Entry[] =>
  distinctBy(columnEntriesOf(node, properties), ({ name }) => name);

/** Those of a model and of its columns. Every parse needs them, and none of the rest of a declaration. */
export function constraintsOf(model: Node): Yaml[] {
  const found = propertiesOf(model);
  if (!found) return [];
  return [overlay(found.outer, found.entry), ...distinctColumnsOf(model, found).map(({ yaml }) => yaml)].flatMap(
    (owner) => itemsOf(field(owner, 'constraints')),
  );
}

/** Descriptions are getters, since few callers want them and filling one in reads the project's doc blocks. */
export const declarationOf = query((node: Node): Declaration => {
  const found = propertiesOf(node);
  if (!found) return UNDECLARED;
  const isSource = node.kind === 'source';
  const properties = isSource ? found.entry : overlay(found.outer, found.entry);
  const tests = dataTestsOf(node, found);
  const testsByColumn = grouped(tests, ({ column }) => column);
  const columns = distinctColumnsOf(node, found).map(
    ({ name, yaml }) => new DeclaredColumn(node, name, yaml, testsByColumn.get(name) ?? []),
  );
  return {
    properties,
    source: isSource ? found.outer : undefined,
    get description() {
      return describe(node.package, field(properties, 'description'));
    },
    columns,
    tests,
  };
});
