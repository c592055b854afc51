import { grouped } from '../../base/grouped';
import { query, queryBy } from '../../base/query';
import type { Run } from '../../compile/run-pass';
import { nameKey } from '../../sql/names';
import type { Node, Script } from '../../project/handles';
import type { ColumnReference, Identifier, Select, SelectItem } from '../../sql/tree';
import { canAskParent } from '../../semantic/ancestors-first';
import { DeepMemo } from '../../base/deep-memo';
import { sqlOf, sqlOfScript, type Sql } from '../../semantic/sql';
import { tableFactsOf } from '../../semantic/scripts/table-facts';
import { tableNamed, type Table } from '../../semantic/table';
import { unknownColumns, type Binding, type Column, type ColumnName, type Columns, type Gap } from './column';
import { scopesOf } from './scope-builder';
import type { Input, Scope, Scopes } from './scopes';
import { shapeOf, type Shape } from './shape';

const CIRCULAR = unknownColumns('The query reads itself.');

/**
 * The names of one piece of SQL, resolved as they are asked for. Pass it to `bindingOf`, `resultOf` and the rest.
 * One that you make yourself, as for a hook, must not outlive the query that made it.
 */
export class Names {
  readonly scopes: Scopes;
  private readonly memo = new DeepMemo();
  private readonly columns = new Map<object, Columns>();
  private readonly indexes = new Map<Columns, Map<string, Column>>();
  private readonly supposed = new Map<Gap, Map<string, Column | undefined>>();
  private readonly inputsByKey = new Map<Scope, Map<string | undefined, Input[]>>();
  readonly bindings = new Map<ColumnReference, Binding>();
  readonly selected = new Map<SelectItem, Column>();
  readonly aliases = new Map<Select, ReadonlyMap<string, SelectItem>>();

  /** `readsThis` is false while the model's own table is being worked out from this SQL. */
  constructor(
    readonly sql: Sql,
    private readonly readsThis = true,
  ) {
    this.scopes = scopesOf(sql);
  }

  nameOf(identifier: Identifier): ColumnName & { readonly identifier: Identifier } {
    return { name: identifier.name, key: nameKey(identifier, this.sql.dialect), identifier };
  }

  keyOf(identifier: Pick<Identifier, 'name' | 'quoted'>): string {
    return nameKey(identifier, this.sql.dialect);
  }

  /** The node behind a table, if asking about it cannot lead back here. */
  nodeBehind({ node, isThis }: Pick<Table, 'node' | 'isThis'>): Node | undefined {
    if (!node || !this.sql.node) return undefined;
    return (isThis ? this.readsThis : canAskParent(this.sql.node, node)) ? node : undefined;
  }

  shapeBehind(table: Pick<Table, 'node' | 'isThis'>): Shape | undefined {
    const node = this.nodeBehind(table);
    return node && shapeOf(node);
  }

  remember(key: object, compute: () => Columns): Columns {
    return this.memo.get(this.columns, key, CIRCULAR, compute);
  }

  /** The entries of one FROM clause that a qualifier with this key may name. */
  inputsCalled(scope: Scope, key: string): readonly Input[] {
    let index = this.inputsByKey.get(scope);
    if (!index) this.inputsByKey.set(scope, (index = grouped(scope.inputs, ({ name }) => name && this.keyOf(name))));
    return index.get(key) ?? [];
  }

  /** The first known column of that name. */
  listed(columns: Columns, key: string): Column | undefined {
    let index = this.indexes.get(columns);
    if (!index) {
      this.indexes.set(columns, (index = new Map<string, Column>()));
      for (const column of columns.list) if (!index.has(column.key)) index.set(column.key, column);
    }
    return index.get(key);
  }

  /** Undefined where there is certainly no such column. */
  find(columns: Columns, name: ColumnName): Column | undefined {
    const { gap } = columns;
    const listed = this.listed(columns, name.key);
    if (listed || !gap) return listed;
    let cache = this.supposed.get(gap);
    if (!cache) this.supposed.set(gap, (cache = new Map<string, Column | undefined>()));
    return this.memo.get(cache, name.key, undefined, () => gap.suppose({ name: name.name, key: name.key }));
  }
}

/** Changes when the node's SQL does, or the shape of a table that it reads. */
export const namesOf: (node: Node, run: Run) => Names = queryBy((node: Node, run: Run) => {
  const sql = sqlOf(node, run);
  if (run !== 'first' && sql === sqlOf(node, 'first')) return namesOf(node, 'first');
  const names = new Names(sql);
  // What is resolved later is remembered in `names`, so this query must already depend on all that it can read.
  for (const { node: read } of sql.relations) names.shapeBehind({ node: read, isThis: read === node });
  return names;
});

/** Changes when the script does, or the DDL of a table that it names. */
export const namesOfScript = query((script: Script) => {
  const names = new Names(sqlOfScript(script));
  const tables = [...names.scopes.views.keys()].flatMap((each) =>
    each.kind === 'table' ? tableNamed(names.sql, each).name : [],
  );
  for (const table of new Set(tables)) tableFactsOf(script.workspace, names.sql, table);
  return names;
});
