// Reads the uses of generic tests on a node and its columns.
import type { Location } from '../base/source-file';
import { adapterNamed } from '../dialects/adapters/adapters';
import type { Node } from './handles';
import { profileOf } from './profile';
import { namedItems, propertiesScopeOf, type Entry } from './properties-file';
import type { Properties } from './yaml-nodes';
import { renderYaml } from './context/render-yaml';
import { entriesOf, field, itemsOf, scalarOf, textOf, textsOf, type Yaml, type YamlEntry } from './yaml/tree';

/** One use of a generic test. */
export interface DataTest {
  /** Such as `unique`. */
  readonly name: string;
  /** Such as `dbt_utils`. */
  readonly namespace: string | undefined;
  /** The name that the user gave this use. */
  readonly customName: string | undefined;
  readonly column: string | undefined;
  /** Not rendered. Has `column_name`, and not `model`. */
  readonly arguments: ReadonlyMap<string, Yaml>;
  readonly config: ReadonlyMap<string, YamlEntry>;
  /** The entry of the column that it stands under. */
  readonly columnProperties: Yaml | undefined;
  /** Of the name. */
  readonly location: Location;
  /** Of the whole list item. */
  readonly extent: Location;
}

/** dbt takes these for config even when they stand among the arguments. */
const CONFIG_KEYS = new Set(
  'severity tags enabled where limit warn_if error_if fail_calc store_failures store_failures_as sql_header meta database schema alias'.split(
    ' ',
  ),
);

const NOT_ARGUMENTS = new Set(['test_name', 'name', 'description', 'arguments']);

const TEST_NAME = /^(?:([A-Za-z_]\w*)\.)?([A-Za-z_]\w*)/;

/** A version has the columns of its model that it includes, and then its own. */
export function columnEntriesOf(node: Node, { entry, outer }: Properties): Entry[] {
  const own = namedItems(field(entry, 'columns'));
  if (node.version === undefined) return own;
  const filter = itemsOf(field(entry, 'columns')).find((item) => field(item, 'include') ?? field(item, 'exclude'));
  const include = field(filter, 'include');
  const excluded = textsOf(field(filter, 'exclude'));
  const inherited = namedItems(field(outer, 'columns')).filter(
    ({ name }) => (include?.kind !== 'list' || textsOf(include).includes(name)) && !excluded.includes(name),
  );
  return [...inherited, ...own];
}

const testListIn = (entry: Yaml | undefined): Yaml | undefined => field(entry, 'data_tests') ?? field(entry, 'tests');

export function dataTestsOf(node: Node, properties: Properties): DataTest[] {
  const { entry, outer } = properties;
  const quotesColumns = [entry, outer]
    .map((each) =>
      scalarOf(node.kind === 'source' ? field(field(each, 'quoting'), 'column') : field(each, 'quote_columns')),
    )
    .find((value) => value !== undefined);
  const onColumns = columnEntriesOf(node, properties).flatMap((column) => {
    const isQuoted = (scalarOf(field(column.yaml, 'quote')) ?? quotesColumns) === true;
    const quote = isQuoted ? (adapterNamed(profileOf(node.project).type)?.columnQuote ?? '"') : '';
    return itemsOf(testListIn(column.yaml)).flatMap((item) => readTest(node, item, column, quote) ?? []);
  });
  const onNode = testListIn(entry) ?? (node.version === undefined ? undefined : testListIn(outer));
  return [...onColumns, ...itemsOf(onNode).flatMap((item) => readTest(node, item) ?? [])];
}

function readTest(node: Node, item: Yaml, column?: Entry, quote = ''): DataTest | undefined {
  const [first] = entriesOf(item).values();
  const spelledOut = field(item, 'test_name');
  const location = spelledOut ?? first?.key ?? item;
  const [, namespace, name] = TEST_NAME.exec(textOf(location) ?? '') ?? [];
  if (name === undefined) return undefined;

  const body = spelledOut ? item : first?.value;
  const args = new Map<string, Yaml>();
  const config = new Map<string, YamlEntry>();
  const configure = (key: string, entry: YamlEntry): void => {
    config.set(key, { key: entry.key, value: renderYaml(entry.value, propertiesScopeOf(node.package)) });
  };
  for (const [key, entry] of [...entriesOf(body), ...entriesOf(field(body, 'arguments'))]) {
    if (CONFIG_KEYS.has(key)) configure(key, entry);
    else if (key === 'config') for (const [inner, setting] of entriesOf(entry.value)) configure(inner, setting);
    else if (!NOT_ARGUMENTS.has(key)) args.set(key, entry.value);
  }
  const columnName = field(column?.yaml, 'name');
  if (column && columnName?.kind === 'scalar' && !field(field(body, 'arguments'), 'column_name')) {
    args.set('column_name', { ...columnName, value: quote + column.name + quote });
  }
  return {
    name,
    namespace,
    customName: textOf(field(field(body, 'arguments'), 'name') ?? field(body, 'name')),
    column: column?.name ?? textOf(args.get('column_name')),
    arguments: args,
    config,
    columnProperties: column?.yaml,
    location,
    extent: item,
  };
}
