// The resolved form of each model run and script, remembered.
import { query, queryBy } from '../base/query';
import type { Run } from '../compile/run-pass';
import type { Node, Script } from '../project/handles';
import { ancestorsFirst, canAskParent } from './ancestors-first';
import { lower, type Lowered } from './lower/lower';
import type { Catalog } from './lower/lowering';
import { schemaOf, schemaOfDeclaredTable } from './schema';
import { sqlOf, sqlOfScript, type Sql } from './sql';

/** What the workspace knows of the tables that a piece of SQL names. */
export function catalogFor(sql: Sql, { knowsThis = true } = {}): Catalog {
  return (table) => {
    const { node } = table;
    if (!node) return schemaOfDeclaredTable(sql, table);
    const canAsk = table.isThis ? knowsThis : sql.node && canAskParent(sql.node, node);
    return canAsk ? schemaOf(node) : undefined;
  };
}

/** Changes when the node's SQL does, or the schema of a table that it reads. */
export const loweredOf: (node: Node, run: Run) => Lowered = queryBy((node: Node, run: Run) => {
  const sql = sqlOf(node, run);
  if (run !== 'first' && sql === sqlOf(node, 'first')) return loweredOf(node, 'first');
  // The first run is what tells the columns of the model's own table.
  return ancestorsFirst(node, schemaOf, () => lower(sql, catalogFor(sql, { knowsThis: run !== 'first' })));
});

/** Changes when the script does, or the DDL of a table that it names. */
export const loweredScript = query((script: Script): Lowered => {
  const sql = sqlOfScript(script);
  return lower(sql, catalogFor(sql));
});
