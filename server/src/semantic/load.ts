// The statements that run together, in order: a script's, a run's hooks, or all that dbt sends for one model.
import { grouped } from '../base/grouped';
import { once, query, queryBy } from '../base/query';
import { compiledAlone, compiledHooks } from '../compile/compiled';
import { compiledRunHooks } from '../compile/run-hooks';
import type { Run } from '../compile/run-pass';
import type { Compiled } from '../compile/runs';
import type { Dialect } from '../dialects/dialect';
import type { Node, Project, Script } from '../project/handles';
import type { Workspace } from '../project/workspace';
import { lower, type Lowered } from './lower/lower';
import { catalogFor, loweredOf, loweredScript } from './lowered';
import type { TransactionScope } from './scripts/step';
import { ownTableFactsOf, tableFactsOf } from './scripts/table-facts';
import { dialectOfProject, hasSql, sqlFrom, sqlInProject, type Sql } from './sql';
import { lastPartOf, mayBeSameTable, tableId, type Table } from './table';
import { isWrite, type Operation, type Write } from './write';
import { writeOfModel } from './writes/of-model';
import { operationsOf, type FactsLookup, type LoadPart } from './writes/of-statements';

export interface Load {
  readonly workspace: Workspace;
  readonly dialect: Dialect;
  /** In the order in which they run. Those of a routine run when it is called. */
  readonly operations: readonly Operation[];
  /** The operations that have a target. */
  readonly writes: readonly Write[];
  /** The write of the model or snapshot itself. */
  readonly own: Write | undefined;
}

class LoadBuilder implements Load {
  readonly operations: Operation[] = [];
  readonly writes: Write[] = [];
  own: Write | undefined;

  constructor(
    readonly workspace: Workspace,
    readonly dialect: Dialect,
  ) {}

  addStatements(part: LoadPart, factsOf: FactsLookup = (sql, name) => tableFactsOf(this.workspace, sql, name)): this {
    for (const operation of operationsOf(this, part, factsOf)) {
      this.operations.push(operation);
      if (isWrite(operation)) this.writes.push(operation);
    }
    return this;
  }

  /** What the template sends while it is rendered. */
  addSentBy(template: Compiled, lowerText: (text: Compiled) => Lowered): void {
    for (const sent of template.statements)
      this.addStatements({ origin: 'template', lowered: lowerText({ ...template, ...sent }) });
  }

  addHook(hook: Compiled, lowerText: (text: Compiled) => Lowered, transaction?: TransactionScope): void {
    this.addSentBy(hook, lowerText);
    this.addStatements({ origin: 'hook', lowered: lowerText(hook), transaction });
  }

  addOwn(write: Write): void {
    this.own = write;
    this.operations.push(write);
    this.writes.push(write);
  }
}

const lowerInWorkspace = (sql: Sql): Lowered => lower(sql, catalogFor(sql));

/** Of any statements, however they were lowered. It reads no query, so only their own DDL tells of their tables. */
export const loadOfLowered = (workspace: Workspace, lowered: Lowered): Load =>
  new LoadBuilder(workspace, lowered.sql.dialect).addStatements({ origin: 'script', lowered }, ownTableFactsOf);

export const loadOfScript = query((script: Script): Load => {
  const lowered = loweredScript(script);
  return new LoadBuilder(script.workspace, lowered.sql.dialect).addStatements({ origin: 'script', lowered });
});

/** Of `on-run-start`, and of `on-run-end`. */
export const loadsOfProject = query((project: Project): readonly Load[] =>
  compiledRunHooks(project).map((hooks) => {
    const load = new LoadBuilder(project.workspace, dialectOfProject(project));
    for (const hook of hooks) load.addHook(hook, (text) => lowerInWorkspace(sqlInProject(project, text)));
    return load;
  }),
);

/** A node's load around its query as the caller lowered it. Hooks and sent statements go through `lowerOther`. */
export function loadAround(node: Node, run: Run, model: Lowered, lowerOther: (sql: Sql) => Lowered): Load {
  const load = new LoadBuilder(node.workspace, dialectOfProject(node.project));
  const lowerText = (text: Compiled): Lowered => lowerOther(sqlFrom(node, text));
  // Where DDL commits, the temporary table that dbt makes ends the transaction that it opened.
  const transaction = load.dialect.transactions?.ddl === 'rolls-back' ? { begin: undefined } : undefined;
  const addHooks = (when: 'pre' | 'post', inTransaction: boolean): void => {
    for (const hook of compiledHooks(node, run)) {
      if (hook.when === when && hook.inTransaction === inTransaction)
        load.addHook(hook, lowerText, inTransaction ? transaction : undefined);
    }
  };
  load.addSentBy(compiledAlone(node, run), lowerText);
  addHooks('pre', false);
  addHooks('pre', true);
  load.addOwn(writeOfModel(load, node, run, model, transaction));
  addHooks('post', true);
  addHooks('post', false);
  return load;
}

/** What the template sends, the pre-hooks, the node's own write and the post-hooks. Empty for a node with no SQL. */
export const loadOfNode = queryBy((node: Node, run: Run): Load =>
  hasSql(node)
    ? loadAround(node, run, loweredOf(node, run), lowerInWorkspace)
    : new LoadBuilder(node.workspace, dialectOfProject(node.project)),
);

const writesByName = once((load: Load) => grouped(load.writes, ({ target }) => lastPartOf(target.name)));

/** Those that may have the table as their target, in order. A script may have thousands, so they are looked up. */
export const writesTo = (load: Load, table: Table): Write[] =>
  (writesByName(load).get(lastPartOf(table.name)) ?? []).filter(({ target }) => mayBeSameTable(target, table));

const operationsByEffect = once((load: Load) => grouped(load.operations, ({ effect }) => effect));

/** In order. */
export const operationsThat = (load: Load, effect: Operation['effect']): readonly Operation[] =>
  operationsByEffect(load).get(effect) ?? [];

const readersById = once((load: Load) => {
  const uses = load.writes.flatMap((write) => {
    const tables = [...write.reads.map(({ table }) => table), ...(write.other ? [write.other] : [])];
    return [...new Set(tables.map(tableId))].filter((id) => id !== tableId(write.target)).map((id) => ({ id, write }));
  });
  const groups = [...grouped(uses, ({ id }) => id)];
  return new Map(groups.map(([id, group]) => [id, group.map(({ write }) => write)]));
});

/** The writes on other tables that read the table, or trade rows with it. */
export const writesReading = (load: Load, table: Table): readonly Write[] =>
  readersById(load).get(tableId(table)) ?? [];

const CHANGES_ROWS = /\b(?:insert|update|delete|merge|truncate|drop)\b/i;

/** A quick test that spares lowering a node whose hooks are all grants and the like. */
export function mayChangeRowsInHooks(node: Node, run: Run): boolean {
  if (!hasSql(node)) return false;
  const hooks = compiledHooks(node, run);
  const sent = [compiledAlone(node, run), ...hooks].flatMap(({ statements }) => statements);
  return [...hooks, ...sent].some(({ sql }) => CHANGES_ROWS.test(sql));
}
