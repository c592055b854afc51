// What a single statement does, wherever it stands.
import type { Dialect } from '../../dialects/dialect';
import { dottedName } from '../../sql/names';
import { intoOf } from '../../sql/select-into';
import type {
  Alter,
  Command,
  Create,
  Delete,
  Insert,
  Merge,
  Rename,
  Statement,
  Update,
} from '../../sql/statement-tree';
import { tablesReadBy } from '../../sql/tables-read';
import type { Query, TableName } from '../../sql/tree';
import type { SqlNode } from '../../sql/walk';
import type { Effect } from '../effect';
import { constantTruthOf, selectsNoRows } from '../../sql/no-rows';
import type { TableAction, TableUse } from './step';

export interface Naming {
  readonly dialect: Dialect;
  readonly use: (name: TableName) => TableUse;
  /** For a bare new name that leaves the table in the schema of its old one. */
  readonly useBeside: (old: TableName, name: TableName) => TableUse;
  /** From here on, the name stands for the table that this statement makes. */
  readonly useCreated: (name: TableName, how: Partial<Pick<Create, 'temporary' | 'ifNotExists'>>) => TableUse;
  /** In a routine, `SELECT … INTO` fills variables. */
  readonly intoMakesTable: boolean;
}

type Known = Pick<TableAction, 'effect'> & Partial<TableAction>;

export const readsOf = (node: SqlNode, { dialect, use }: Naming): TableUse[] => tablesReadBy(node, dialect).map(use);

/** Not for blocks, loops, branches, routines and transactions, which only hold or order other statements. */
export function actionsOf(statement: Statement, naming: Naming): TableAction[] {
  const changesInCtes = 'ctes' in statement ? changesInCtesOf(statement, naming) : [];
  const own = effectsOf(statement, naming).map(
    ({ effect, target, other, reads = readsOf(statement, naming) }): TableAction => ({
      statement,
      effect,
      target,
      other,
      reads,
    }),
  );
  // Rows that a CTE deletes or updates flow on through its RETURNING.
  const returned = changesInCtes.flatMap(({ target }) => target ?? []);
  return [
    ...changesInCtes,
    ...own.map((action) => (returned.length > 0 ? { ...action, reads: [...returned, ...action.reads] } : action)),
    ...own.flatMap((action) => outputOf(action, naming)),
  ];
}

/** A change that reads an earlier CTE reads the tables behind it. */
function changesInCtesOf({ ctes, recursive }: Pick<Query, 'ctes' | 'recursive'>, naming: Naming): TableAction[] {
  if (!ctes.some(({ body }) => 'returning' in body)) return [];
  const tablesBehind = new Map<string, readonly TableUse[]>();
  const throughCtes = (reads: readonly TableUse[]): TableUse[] => [
    ...new Set(reads.flatMap((use) => tablesBehind.get(dottedName(use.name.parts).toLowerCase()) ?? use)),
  ];
  const changes: TableAction[] = [];
  for (const { name, body } of ctes) {
    const key = name.name.toLowerCase();
    if (recursive) tablesBehind.set(key, []);
    if ('returning' in body) {
      const actions = actionsOf(body, naming).map((action) => ({ ...action, reads: throughCtes(action.reads) }));
      changes.push(...actions);
      tablesBehind.set(
        key,
        actions.flatMap(({ target, reads }) => (target ? [target, ...reads] : reads)),
      );
    } else tablesBehind.set(key, throughCtes(readsOf(body, naming)));
  }
  return changes;
}

function outputOf({ statement, target }: TableAction, { use }: Naming): TableAction[] {
  const table = 'outputTable' in statement ? statement.outputTable : undefined;
  return table && target
    ? [{ statement, effect: 'append', target: use(table), other: undefined, reads: [target] }]
    : [];
}

function effectsOf(statement: Statement, naming: Naming): Known[] {
  const { use } = naming;
  const on = (effect: Effect, name: TableName | undefined): Known =>
    name?.parts.at(-1)?.name ? { effect, target: use(name) } : { effect: 'unknown' };
  switch (statement.kind) {
    case 'insert':
      return [on(insertEffect(statement), statement.table)];
    case 'update':
      return [on('update', changedTableOf(statement, naming))];
    case 'merge':
      return [on(mergeEffect(statement), changedTableOf(statement, naming))];
    case 'delete': {
      const table = changedTableOf(statement, naming);
      return [on(table === statement.target.relation && deletesAll(statement) ? 'empty' : 'delete', table)];
    }
    case 'truncate':
      return statement.tables.map((name) => on(statement.partial ? 'partition' : 'empty', name));
    case 'drop':
      return statement.tables.map((name) => on('drop', name));
    case 'create':
      return creationEffects(statement, naming);
    case 'alter':
      return alterEffects(statement, naming);
    case 'rename':
      return renameEffects(statement, naming);
    case 'command':
      return commandEffects(statement, naming);
    case 'copy':
      if (statement.into) return [on(statement.overwrite ? 'replace-table' : 'append', statement.into)];
      return [statement.from?.kind === 'table' ? { effect: 'read', reads: [use(statement.from)] } : { effect: 'read' }];
    case 'query': {
      const into = naming.intoMakesTable ? tableMadeByInto(statement) : undefined;
      if (!into) return [{ effect: 'read' }];
      if (!into.parts.at(-1)?.name) return [{ effect: 'unknown' }];
      const reads = givesNoRows(statement) ? undefined : readsOf(statement, naming);
      return [{ effect: reads ? 'build' : 'create', target: naming.useCreated(into, {}), reads: reads ?? [] }];
    }
    case 'opaque':
    case 'placeholder':
      return [{ effect: 'unknown' }];
    default:
      return [{ effect: 'read' }];
  }
}

/** A change may go through a subquery or, in T-SQL, a CTE. Its table is certain only where that has one source. */
function changedTableOf({ target, ctes }: Update | Delete | Merge, { dialect }: Naming): TableName | undefined {
  let relation: SqlNode | undefined = target.relation;
  const through = (body: SqlNode): SqlNode | undefined =>
    body.kind === 'query' && body.body.kind === 'select' && body.body.from.length === 1
      ? body.body.from[0]?.relation
      : undefined;
  for (const { name, body } of dialect.syntax.transactSql ? ctes.toReversed() : []) {
    if (relation?.kind === 'table' && dottedName(relation.parts).toLowerCase() === name.name.toLowerCase())
      relation = through(body);
  }
  while (relation && relation.kind !== 'table') relation = through(relation);
  return relation;
}

/** An overwrite that names no partition replaces only partitions too, where DDL shows that the table has them. */
function insertEffect({ mode, conflict, partition }: Insert): Effect {
  if (mode === 'overwrite') {
    if (partition.length === 0) return 'replace-table';
    return partition.some((part) => part.kind === 'operation' && part.operator !== '=')
      ? 'replace-where'
      : 'replace-partitions';
  }
  if (mode === 'replace' || conflict?.assignments.length) return 'upsert';
  return mode === 'ignore' || conflict ? 'insert-new' : 'append';
}

function mergeEffect({ on, clauses }: Merge): Effect {
  const actions = clauses.map(({ action }) => action);
  if (!actions.includes('insert')) {
    if (actions.includes('update')) return 'update';
    // One that is half typed, or whose clauses a placeholder holds, is taken for the usual kind.
    return actions.includes('delete') ? 'delete' : 'upsert';
  }
  const clearing = clauses.find(({ when, action }) => when === 'not matched by source' && action === 'delete');
  if (clearing && on?.kind === 'literal' && on.value === 'false')
    return clearing.condition ? 'replace-where' : 'replace-table';
  return actions.includes('update') ? 'upsert' : 'insert-new';
}

const deletesAll = ({ where, from, unread }: Delete): boolean =>
  from.length === 0 && unread.length === 0 && (!where || constantTruthOf(where) === true);

/** Several names, or one such as `@total` or `:total`, are variables. */
function tableMadeByInto(query: Query): TableName | undefined {
  const [table, more] = intoOf(query);
  return table && !more && !/^[@:]/.test(table.parts[0]?.name ?? '') ? table : undefined;
}

/** Also as `SELECT * INTO copy FROM (… WHERE 1 = 0) q`. */
function givesNoRows(query: Query): boolean {
  const { body } = query;
  if (body.kind !== 'select') return false;
  const [only, another] = body.from;
  const isCopy = !another && body.items.every(({ expression }) => expression.kind === 'star');
  return selectsNoRows(body, query) || (isCopy && only?.relation.kind === 'query' && givesNoRows(only.relation));
}

function creationEffects(statement: Create, naming: Naming): Known[] {
  const { object, table, query, clone, to } = statement;
  const { use, useCreated } = naming;
  if (object === 'index') return [{ effect: 'alter', target: use(table) }];
  // A query that names the table reads the one that is replaced.
  const reads = clone ? [use(clone)] : readsOf(statement, naming);
  const target = useCreated(table, statement);
  if (object !== 'table') return [{ effect: 'view', target, other: to && use(to), reads }];
  const hasRows = clone !== undefined || (query !== undefined && !givesNoRows(query));
  return [hasRows ? { effect: 'build', target, reads } : { effect: 'create', target, reads: [] }];
}

function alterEffects({ table, actions }: Alter, { use }: Naming): Known[] {
  const target = use(table);
  const moves = actions.flatMap(({ action, other }): Known[] => {
    if (action !== 'append' && !action.endsWith(' partition')) return [];
    if (!other) return [{ effect: 'partition', target }];
    if (action === 'move partition' || action === 'detach partition')
      return [
        { effect: 'partition', target },
        { effect: 'partition', target: use(other), reads: [target] },
      ];
    return [{ effect: action === 'append' ? action : 'partition', target, reads: [use(other)] }];
  });
  return moves.length > 0 ? moves : [{ effect: 'alter', target }];
}

function renameEffects({ pairs, exchange }: Rename, { use, useBeside, dialect }: Naming): Known[] {
  // Where a new name may have a schema, a bare one is in the current schema. Elsewhere the table stays in its own.
  const staysInSchema = !exchange && dialect.swap !== 'exchange' && dialect.swap !== 'rename-table';
  return pairs.map(({ from, to }) => ({
    effect: exchange ? 'exchange' : 'rename',
    target: use(from),
    other: staysInSchema && to.parts.length === 1 ? useBeside(from, to) : use(to),
  }));
}

function commandEffects({ verb, tables }: Command, { use }: Naming): Known[] {
  if (verb === 'call' || verb === 'execute') return [{ effect: 'unknown' }];
  if (verb !== 'analyze') return [{ effect: 'read' }];
  return tables.length > 0 ? tables.map((name) => ({ effect: 'analyze', target: use(name) })) : [{ effect: 'analyze' }];
}
