// The tables that a snippet can be filled in from.
import { conventionsAt, conventionsOf, type Conventions } from '../analysis/conventions';
import { testedKeysOf } from '../analysis/keys/declared-keys';
import { writtenAs, type ColumnName } from '../semantic/column';
import { looseName } from '../semantic/declared-columns';
import type { Lowered } from '../semantic/lower/lower';
import { loweredScript } from '../semantic/lowered';
import { schemaOf } from '../semantic/schema';
import { ownTableFactsOf } from '../semantic/scripts/table-facts';
import { dialectOfProject } from '../semantic/sql';
import { parentsOf } from '../compile/graph';
import type { Dialect } from '../dialects/dialect';
import { refreshOf } from '../plan/refresh';
import { qualifiedNameOf, type Node, type Script } from '../project/handles';
import { nodesInFile, nodesOf } from '../project/nodes';
import { projectAt } from '../project/projects';
import { scriptAt } from '../project/scripts';
import type { Workspace } from '../project/workspace';
import type * as Syntax from '../sql/statement-tree';

/** Every name in it is as SQL must write it. */
export interface KnownSource {
  /** In dbt, the name of the source that the table belongs to. */
  readonly schema: string | undefined;
  readonly table: string;
  /** Empty where they are not known. */
  readonly columns: readonly string[];
  /** The columns of each key that is declared, or of the one that the user has typed. */
  readonly keys: readonly (readonly string[])[];
  readonly isKeyTyped?: boolean;
  /** What its names mean. */
  readonly conventions: Conventions;
}

export interface SourceChoice {
  readonly name: string;
  /** Works out the columns, so ask only for the chosen few. */
  readonly read: () => KnownSource;
}

/** Anything else could end a string, a comment or a Jinja tag of the snippet. */
const HARMLESS = /^[\p{L}\p{N}_ $.-]+$/u;

const isHarmless = (name: string): boolean => HARMLESS.test(name) && !name.includes('--');

export function writtenColumns(columns: readonly ColumnName[], dialect: Dialect): string[] {
  return columns.every(({ name }) => isHarmless(name)) ? columns.map((column) => writtenAs(column, dialect)) : [];
}

/** A name that is none of the columns stays as it is. */
const spelledAsIn = (columns: readonly string[], names: readonly string[]): string[] =>
  names.map((name) => columns.find((column) => looseName(column) === looseName(name)) ?? name);

/** By a test, or else by a model's `unique_key`. */
function keysOfNode(node: Node): (readonly string[])[] {
  const configured = node.kind === 'model' ? refreshOf(node).keys : undefined;
  return [...testedKeysOf(node), ...(configured ? [configured] : [])];
}

export const choiceOfNode = (node: Node): SourceChoice => ({
  name: qualifiedNameOf(node),
  read() {
    // Where there is a gap, the known columns are still real ones, and a better start than examples.
    const columns = writtenColumns(schemaOf(node).columns, dialectOfProject(node.project));
    return {
      schema: node.sourceName,
      table: node.name,
      columns,
      keys: keysOfNode(node).map((key) => spelledAsIn(columns, key)),
      conventions: conventionsAt(node.workspace, node.path),
    };
  },
});

function choiceOfCreate({ sql, statementFor }: Lowered, written: Syntax.Create): SourceChoice {
  const parts = written.table.parts.map(({ start, end }) => sql.sql.slice(start, end));
  return {
    name: parts.join('.'),
    read() {
      const create = statementFor(written);
      const columns = writtenColumns(create.schema?.columns ?? [], sql.dialect);
      const keys = ownTableFactsOf(sql, create.target.table.name)?.uniqueKeys ?? [];
      const schema = parts.length > 1 ? parts.slice(0, -1).join('.') : undefined;
      return {
        schema,
        table: parts.at(-1) ?? '',
        columns,
        keys: keys.map((key) => spelledAsIn(columns, key)),
        conventions: conventionsOf(sql),
      };
    },
  };
}

function createdIn(script: Script, before = Infinity): SourceChoice[] {
  const lowered = loweredScript(script);
  return lowered.sql.tree.statements
    .filter((statement): statement is Syntax.Create => statement.kind === 'create' && statement.object !== 'index')
    .filter((create) => lowered.sql.map.originOf(create).location.end <= before)
    .map((create) => choiceOfCreate(lowered, create));
}

export const isSelectable = (node: Node): boolean =>
  ['model', 'seed', 'snapshot', 'source'].includes(node.kind) && isHarmless(node.name + (node.sourceName ?? ''));

/** A project's models, seeds, snapshots and sources, or the tables that a script creates. */
export function sourceChoices(workspace: Workspace, path: string): SourceChoice[] {
  const script = scriptAt(workspace, path);
  if (script) return createdIn(script);
  const project = projectAt(workspace, path);
  const nodes = project ? nodesOf(project) : [];
  return nodes.filter((node) => isSelectable(node) && node.path !== path).map(choiceOfNode);
}

/** What the file itself suggests: the last table that a script creates before the cursor, or a model's only parent. */
export function nearbySource(workspace: Workspace, path: string, offset: number): SourceChoice | undefined {
  const script = scriptAt(workspace, path);
  if (script) return createdIn(script, offset).at(-1);
  const [parent, ...others] = nodesInFile(workspace, path)
    .filter(({ language }) => language === 'sql')
    .flatMap(parentsOf);
  return parent && others.length === 0 && isSelectable(parent) ? choiceOfNode(parent) : undefined;
}

const PLAIN_TABLE = /^(?:(\w+(?:\.\w+)*)\.)?(\w+)$/;

/** A table that no file describes. */
function unknownSource(workspace: Workspace, path: string, name: string): KnownSource | undefined {
  const [, schema, table] = PLAIN_TABLE.exec(name) ?? [];
  return table === undefined
    ? undefined
    : { schema, table, columns: [], keys: [], conventions: conventionsAt(workspace, path) };
}

/** Reads `orders`, or `orders:shop_id:order_no`, which also gives the columns of the key. */
export function typedSource(
  workspace: Workspace,
  path: string,
  typed: string,
  choices: readonly SourceChoice[],
): KnownSource | undefined {
  const whole = choices.find(({ name }) => name === typed);
  const [table = '', ...key] = typed.split(':');
  if (whole || key.length === 0 || !key.every((name) => /^\w+$/.test(name))) return whole?.read();
  const known = choices.find(({ name }) => name === table)?.read() ?? unknownSource(workspace, path, table);
  return known && { ...known, keys: [[...new Set(spelledAsIn(known.columns, key))]], isKeyTyped: true };
}
