import { distinctBy } from '../../base/distinct';
import { query } from '../../base/query';
import type { Location } from '../../base/source-file';
import { compiledAlone } from '../../compile/compiled';
import { materializationOf } from '../../compile/config';
import type { PackageCall } from '../../compile/context/context';
import type { Node, Script } from '../../project/handles';
import { definitionOf } from '../../project/nodes';
import type { Column } from '../columns/column';
import { outputOf } from '../columns/results';
import { columnNamed } from '../columns/shape';
import { stepsByTable } from '../../semantic/scripts/steps';
import { lookupsIn, type Lookups } from './lookups';
import { tableKindOf } from './packages/tables';
import { isNode, readingOf, readingOfScript, type Owner, type Reading } from './reading';
import { writtenBy, type Value } from './values';

/** A table that a model or a script fills. */
export interface Load {
  readonly name: string;
  readonly owner: Owner;
  readonly reading: Reading;
  readonly location: Location;
  /** Those that are known. */
  readonly columns: readonly Value<Column>[];
  /** The call of a package's macro that writes it. */
  readonly call?: PackageCall | undefined;
}

/** Each run builds the model anew, or it has no table. */
export const isRebuilt = (node: Node): boolean =>
  ['table', 'view', 'ephemeral', 'materialized_view'].includes(materializationOf(node) ?? '');

/** A quick test. A macro may hold the branch, and is looked into only where the SQL speaks of a hashdiff. */
export const mayHaveIncrementalBranch = (node: Node): boolean =>
  definitionOf(node).file.text.includes('is_incremental') || /hash_?diff/i.test(compiledAlone(node, 'first').sql);

/** The query that the next load of a model or a snapshot runs. */
export function loadOf(node: Node): Load {
  const isGuarded = isRebuilt(node) && mayHaveIncrementalBranch(node);
  const reading = readingOf(node, isGuarded ? 'as-incremental' : isRebuilt(node) ? 'first' : 'incremental');
  const call = reading.names.sql.calls.find(tableKindOf);
  const { file, start } = definitionOf(node);
  const columns = outputOf(reading.names).list.map((column) => ({ reading, of: column }));
  return { name: node.name, owner: node, reading, location: { file, start, end: start }, columns, call };
}

/** By a name that is written outside SQL. Where the columns are not all known, the name is taken on trust. */
export function columnOf({ reading, columns, owner }: Load, name: string): Value<Column> | undefined {
  const { names } = reading;
  const listed = columnNamed(
    columns.map(({ of }) => of),
    name,
  );
  const key = names.keyOf({ name, quoted: false });
  const column = listed ?? (isNode(owner) ? names.find(outputOf(names), { name, key }) : undefined);
  return column && { reading, of: column };
}

/** The tables to which a script adds rows, without emptying them first. */
export const loadsOfScript = query((script: Script): readonly (Load & { readonly lookups: Lookups })[] => {
  const reading = readingOfScript(script);
  const { sql } = reading.names;
  return [...stepsByTable(sql)].flatMap(([name, steps]) => {
    const filling = steps.filter((step) => ['append', 'upsert', 'insert-new'].includes(step.effect));
    const [first] = filling;
    if (!first || steps.some(({ effect }) => effect === 'empty' || effect === 'drop')) return [];
    const written = filling.flatMap((step) => writtenBy(reading, step));
    const statements = steps.map(({ statement }) => statement);
    return {
      name,
      owner: script,
      reading,
      location: sql.map.originOf(first.target.name).site,
      columns: distinctBy(written, ({ of }) => of.key),
      lookups: lookupsIn(reading, statements, name),
    };
  });
});
