// The tables of all scripts as one graph, joined to the dbt nodes that name the same relations.
import { grouped } from '../../base/grouped';
import { query } from '../../base/query';
import type { Node, Script } from '../../project/handles';
import { isWithin, relativePath } from '../../project/paths';
import { scriptsOf } from '../../project/scripts';
import type { Workspace } from '../../project/workspace';
import { flowsOf } from '../../semantic/scripts/flows';
import { nodesAtTable } from './relation-names';
import { adoptedNamesOf } from '../../semantic/scripts/adoptions';

export interface ScriptTable {
  /** `table.<key>`. Where several scripts each have their own table of that name, `@<path>` follows. */
  readonly id: string;
  readonly name: string;
  readonly writers: ReadonlySet<Script>;
  readonly readers: ReadonlySet<Script>;
  /** Tables, and the dbt models, seeds and snapshots that its writers read. */
  readonly parents: ReadonlySet<ScriptTable | Node>;
  /** Tables, and the dbt sources that name it. */
  readonly children: ReadonlySet<ScriptTable | Node>;
}

export interface TableGraph {
  /** By id. */
  readonly tables: ReadonlyMap<string, ScriptTable>;
  /** The tables that a dbt source names, and those that are loaded from a model. */
  readonly tablesBefore: ReadonlyMap<Node, readonly ScriptTable[]>;
  readonly tablesAfter: ReadonlyMap<Node, readonly ScriptTable[]>;
  /** For a table that a script mentions, by `graphKeyOf`. A node where a dbt model makes that table. */
  readonly find: (script: Script, key: string) => ScriptTable | Node | undefined;
}

interface OpenTable extends ScriptTable {
  readonly writers: Set<Script>;
  readonly readers: Set<Script>;
  readonly parents: Set<ScriptTable | Node>;
  readonly children: Set<ScriptTable | Node>;
}

export const isTable = (vertex: ScriptTable | Node): vertex is ScriptTable => 'writers' in vertex;

/** Gives the key and the id that a script's table has in the workspace. */
function naming(workspace: Workspace): (script: Script, key: string) => { id: string; name: string; isLocal: boolean } {
  const flows = scriptsOf(workspace).map(flowsOf);

  const users = grouped(
    flows.flatMap(({ edges }) => [...new Set(edges.flatMap(({ to, from }) => [to, ...from]))]),
    (key) => key,
  );
  return (script, key) => {
    const isLocal = flowsOf(script).local.has(key);
    const name = isLocal ? key : (adoptedNamesOf(workspace).get(key) ?? key);
    const root = workspace.roots.get().find((folder) => isWithin(folder, script.path)) ?? '/';
    const suffix = isLocal && (users.get(key)?.length ?? 0) > 1 ? `@${relativePath(root, script.path)}` : '';
    return { id: `table.${name}${suffix}`, name, isLocal };
  };
}

function link(parent: OpenTable, child: OpenTable | undefined, reader: Script): void {
  parent.readers.add(reader);
  if (!child || child === parent) return;
  parent.children.add(child);
  child.parents.add(parent);
}

/** Built anew only when some script's tables or edges change. */
export const tableGraphOf = query((workspace: Workspace): TableGraph => {
  const identify = naming(workspace);
  const tables = new Map<string, OpenTable>();
  const tableOf = (script: Script, key: string): OpenTable => {
    const { id, name } = identify(script, key);
    const table = tables.get(id) ?? {
      id,
      name,
      writers: new Set(),
      readers: new Set(),
      parents: new Set(),
      children: new Set(),
    };
    tables.set(id, table);
    return table;
  };
  const modelAt = (script: Script, key: string): Node | undefined =>
    identify(script, key).isLocal ? undefined : nodesAtTable(workspace, key).find(({ kind }) => kind !== 'source');

  for (const script of scriptsOf(workspace)) {
    for (const { to, from } of flowsOf(script).edges) {
      const target = to === undefined ? undefined : tableOf(script, to);
      target?.writers.add(script);
      for (const key of from) {
        const model = modelAt(script, key);
        if (model) target?.parents.add(model);
        else link(tableOf(script, key), target, script);
      }
    }
  }
  for (const table of tables.values()) {
    if (table.writers.size === 0) continue;
    for (const node of nodesAtTable(workspace, table.name)) if (node.kind === 'source') table.children.add(node);
  }
  const byNode = (side: 'parents' | 'children'): Map<Node, ScriptTable[]> => {
    const links = [...tables.values()].flatMap((table) =>
      [...table[side]].flatMap((vertex) => (isTable(vertex) ? [] : [{ node: vertex, table }])),
    );
    return new Map(
      [...grouped(links, ({ node }) => node)].map(([node, group]) => [node, group.map(({ table }) => table)]),
    );
  };
  const find = (script: Script, key: string): ScriptTable | Node | undefined =>
    tables.get(identify(script, key).id) ?? modelAt(script, key);
  return { tables, tablesBefore: byNode('children'), tablesAfter: byNode('parents'), find };
});
