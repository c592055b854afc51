// Follows a script from top to bottom, and keeps track of its transaction and its current schema.
import { once } from '../../base/query';
import { dottedName } from '../../sql/names';
import { parseSql } from '../../sql/parse';
import type { Block, Branch, Routine, Statement, Transaction } from '../../sql/statement-tree';
import type { Expression, TableName } from '../../sql/tree';
import type { Sql } from '../sql';
import type { Table } from '../table';
import { actionsOf, readsOf, type Naming } from './actions';
import { TOP_LEVEL, type TableAction, type Step, type TableUse, type TransactionScope } from './step';
import { TableResolver } from './table-resolver';

type Place = Pick<Step, 'routine' | 'loop' | 'guard' | 'inHandler' | 'inBlock'>;

const AUTOCOMMIT_OFF = /\bautocommit\s*(?:=|to)?\s*(?:0|off|false)|\bimplicit_transactions\s+on/i;

/** Where several schemas are searched, or just the usual one, a name stays as it is written. */
const ONE_SEARCHED_SCHEMA =
  /^set\s+(?:(?:local|session)\s+)?search_path\s*(?:=|to)\s*(?:['"]?(?!(?:public|default)\b)(\w+)['"]?$)?/i;

/** A COMMIT with no BEGIN anywhere shows that the client keeps a transaction open. */
function runsWithoutAutocommit({ tree }: Sql): boolean {
  const actions = tree.statements.flatMap((statement) => (statement.kind === 'transaction' ? statement.action : []));
  return (actions.includes('commit') && !actions.includes('begin')) || AUTOCOMMIT_OFF.test(tree.text);
}

const useOf = (table: Table, name: TableName): TableUse => ({
  table,
  name,
  start: name.start,
  end: name.end,
});

class StepReader {
  readonly steps: Step[] = [];
  readonly resolver: TableResolver;
  private transaction: TransactionScope | undefined;
  /** Whether the engine keeps a transaction open here by itself. */
  private alwaysOpen: boolean;
  private interrupted = false;

  constructor(private readonly sql: Sql) {
    this.resolver = new TableResolver(sql);
    this.alwaysOpen = sql.dialect.transactions?.implicit === true || runsWithoutAutocommit(sql);
    this.commit();
  }

  read(statements: readonly Statement[], place: Place): void {
    for (const statement of statements) this.readOne(statement, place);
  }

  private readOne(statement: Statement, place: Place): void {
    if (statement.kind === 'transaction') this.control(statement, place);
    else if (statement.kind === 'block') this.block(statement, place);
    else if (statement.kind === 'branch') this.branch(statement, place);
    else if (statement.kind === 'routine') this.routine(statement);
    else if (statement.kind === 'loop') {
      this.condition(statement, statement.over, place);
      this.read(statement.body, { ...place, loop: statement });
    } else this.simple(statement, place);
  }

  private branch(branch: Branch, place: Place): void {
    branch.arms.forEach(({ condition, body }, arm) => {
      this.condition(branch, condition, place);
      this.read(body, { ...place, guard: { branch, arm, outer: place.guard } });
    });
  }

  private routine(routine: Routine): void {
    const isAtomic = routine.object === 'trigger' || this.sql.dialect.transactions?.atomicRoutines === true;
    this.apart(isAtomic, () => this.read(routine.body, { ...TOP_LEVEL, routine, inBlock: true }));
  }

  /** A statement is atomic with the changes in its CTEs. */
  private simple(statement: Statement, place: Place): void {
    if (statement.kind === 'command' && statement.verb === 'use') this.chooseSchema(statement.tables[0]);
    if (statement.kind === 'assignment' || statement.kind === 'command') {
      const searched = ONE_SEARCHED_SCHEMA.exec(this.sql.tree.text.slice(statement.start, statement.end));
      if (searched) this.resolver.chooseSchema(statement.end, searched[1]?.toLowerCase());
    }
    const actions = actionsOf(statement, this.naming(place));
    const addAll = (): void => actions.forEach((action) => this.add(action, place));
    if (actions.length > 1 && 'ctes' in statement && !this.transaction) this.apart(true, addAll);
    else addAll();
    if (statement.kind === 'drop' && !place.inHandler) for (const name of statement.tables) this.resolver.drop(name);
  }

  private block({ body, handlers }: Block, place: Place): void {
    const inner = { ...place, inBlock: true };
    const isAtomic = !this.transaction && !place.inBlock && this.sql.dialect.transactions?.atomicRoutines === true;
    if (isAtomic) this.apart(true, () => this.read(body, inner));
    else this.read(body, inner);
    this.apart(false, () => this.read(handlers, { ...inner, inHandler: true }));
  }

  /** Reads statements whose transactions have no bearing on those around them. */
  private apart(atomic: boolean, read: () => void): void {
    const { transaction, alwaysOpen, interrupted } = this;
    this.interrupted = false;
    this.alwaysOpen ||= atomic;
    this.commit();
    read();
    this.transaction = transaction;
    this.alwaysOpen = alwaysOpen;
    this.interrupted = interrupted;
  }

  private control(statement: Transaction, { guard }: Place): void {
    this.interrupted &&= statement.action === 'rollback' && guard !== undefined;
    if (statement.action === 'begin') {
      if (!this.transaction?.begin) this.transaction = { begin: statement };
    }
    // A rollback under a condition is the path of failure, and what follows it is still in the transaction.
    else if (statement.action === 'commit' || !guard) this.commit();
  }

  private commit(): void {
    this.transaction = this.alwaysOpen ? { begin: undefined } : undefined;
  }

  /** In T-SQL, `USE` chooses a database, which leaves a name's schema open. */
  private chooseSchema(name: TableName | undefined): void {
    if (name && !this.sql.dialect.syntax.transactSql)
      this.resolver.chooseSchema(name.end, dottedName(name.parts).toLowerCase());
  }

  private naming(place: Place): Naming {
    const { resolver } = this;
    const { dialect } = this.sql;
    return {
      dialect,
      intoMakesTable: !place.inBlock || dialect.syntax.transactSql === true,
      use: (name) => useOf(resolver.meet(name), name),
      useBeside: (old, name) => useOf(resolver.meetBeside(old, name), name),
      useCreated: (name, how) => useOf(resolver.create(name, place, how), name),
    };
  }

  private condition(statement: Statement, condition: Expression | undefined, place: Place): void {
    const reads = condition ? readsOf(condition, this.naming(place)) : [];
    if (reads.length > 0) this.add({ statement, effect: 'read', target: undefined, other: undefined, reads }, place);
  }

  private add(
    { statement, effect, target, other, reads }: TableAction,
    { routine, loop, guard, inHandler, inBlock }: Place,
  ): void {
    const commits = this.commitsByItself(statement);
    const open = this.transaction;
    const transaction = commits ? undefined : open;
    const interrupts = commits ? open : undefined;
    this.interrupted ||= interrupts?.begin !== undefined;
    const { sql, steps, interrupted } = this;
    // Spreading the two would give each step a hidden class of its own, which is slow in a large dump.
    steps.push({
      statement,
      effect,
      target,
      other,
      reads,
      routine,
      loop,
      guard,
      inHandler,
      inBlock,
      sql,
      index: steps.length,
      transaction,
      interrupts,
      afterInterruption: interrupted,
    });
    if (commits) this.commit();
  }

  private commitsByItself(statement: Statement): boolean {
    const { truncate, ddl, temporaryDdl } = this.sql.dialect.transactions ?? {};
    switch (statement.kind) {
      case 'truncate':
        return truncate === 'commits';
      case 'create':
      case 'drop':
        return (statement.temporary ? (temporaryDdl ?? ddl) : ddl) === 'commits';
      case 'alter':
      case 'rename':
        return ddl === 'commits';
      default:
        return false;
    }
  }
}

const outlineOf = once((sql: Sql): Pick<StepReader, 'steps' | 'resolver'> => {
  const reader = new StepReader(sql);
  reader.read(sql.tree.statements, TOP_LEVEL);
  return reader;
});

/** In written order. */
export const stepsOf = (sql: Sql): readonly Step[] => outlineOf(sql).steps;

/** A lone query, as a model is, has no earlier statement that could bear on its names. */
const resolverOf = once((sql: Sql): TableResolver => {
  const [first, second] = sql.tree.statements;
  return first?.kind === 'query' && !second ? new TableResolver(sql) : outlineOf(sql).resolver;
});

/** The name must not be a CTE's. */
export const tableNamed = (sql: Sql, written: TableName): Table => resolverOf(sql).tableNamed(written);

function constantTextOf(expression: Expression | undefined): string | undefined {
  if (expression?.kind === 'literal') return expression.type === 'string' ? expression.value : undefined;
  if (expression?.kind !== 'operation' || (expression.operator !== '+' && expression.operator !== '||'))
    return undefined;
  const parts = expression.operands.map(constantTextOf);
  return parts.includes(undefined) ? undefined : parts.join('');
}

/** The steps of the constant text that a step executes. Their spans lie in that text, so only their tables are of use. */
export function stepsExecutedBy({ statement, sql, routine, loop }: Step): readonly Step[] {
  const text = statement.kind === 'command' && statement.verb === 'execute' && constantTextOf(statement.operands[0]);
  if (!text) return [];
  const tree = parseSql(text, sql.dialect);
  const reader = new StepReader({ ...sql, tree });
  reader.resolver.chooseSchema(0, resolverOf(sql).schemaAt(statement.start));
  reader.read(tree.statements, { ...TOP_LEVEL, routine, loop });
  return reader.steps;
}
