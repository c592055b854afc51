// One run of a script or a routine, as a flat list of plain statements on tables.
import type { Span } from '../base/source-file';
import { grouped } from '../base/grouped';
import type { Script } from '../project/handles';
import { loweredScript } from '../semantic/lowered';
import type { Step } from '../semantic/scripts/step';
import { stepsOf, tableNamed } from '../semantic/scripts/steps';
import { sqlOfScript, type Sql } from '../semantic/sql';
import { isSameTable, lastPartOf, mayBeSameTable, tableId, type Table } from '../semantic/table';
import { creation } from '../sql/grammar/create';
import type { Branch, Command, Create, Routine, Statement } from '../sql/statement-tree';
import type { Expression, TableName } from '../sql/tree';
import { findAll, walk, type SqlNode } from '../sql/walk';
import { hasChangesInCtes, partsOf, type CtePart } from './cte-changes';
import { definitionOf } from './definitions';
import { parameterName, type Parameters } from './parameters';
import { partitionChangesOf } from './partitions';
import { expressionAt, rewritten, sqlOfStatements, statementsAt } from './rewriting';
import { assignedBy, Variables, type Assigned } from './variables';

/** An arm of a branch. The variable's table holds the number of the arm that is taken. */
export interface Guard {
  readonly variable: Table;
  readonly arm: number;
}

export interface Instruction {
  readonly statement: Statement;
  /** Where the script has the statement that it is made of. */
  readonly place: Span;
  readonly guards: readonly Guard[];
  /** What it does to which table. */
  readonly steps: readonly Step[];
  /** What keeps it from being run, such as `A loop`. */
  readonly obstacle?: string | undefined;
  /** It stands for a change of partitions. */
  readonly movesPartition?: boolean;
  readonly part?: CtePart | undefined;
}

export interface Program {
  readonly instructions: readonly Instruction[];
  readonly parameters: Parameters;
}

type Context = Pick<Instruction, 'guards' | 'obstacle' | 'part'> & { readonly inBlock: boolean };

/** Deeper views are taken for tables. It also ends a view that reads itself. */
const DEEPEST_VIEW = 8;

class ProgramBuilder implements Program {
  readonly instructions: Instruction[] = [];
  readonly parameters: Parameters;
  private readonly sql: Sql;
  private readonly variables: Variables;
  private readonly views = new Map<string, Create>();
  private readonly valueCounts = new Map<string, number>();
  /** The bare names that must not be taken for a namesake in some schema. */
  private readonly ambiguous: ReadonlySet<string>;

  constructor(
    private readonly script: Script,
    routine: Routine | undefined,
  ) {
    this.sql = sqlOfScript(script);
    const body = routine?.body ?? this.sql.tree.statements.filter(({ kind }) => kind !== 'routine');
    this.variables = new Variables(loweredScript(script), body);
    this.parameters = this.variables.parameters;
    this.ambiguous = ambiguousNamesIn(this.sql);
    const context = { guards: [], inBlock: routine !== undefined };
    for (const statement of body) this.countValues(statement, context);
    for (const parameter of routine?.parameters ?? []) {
      const name = parameterName(parameter.name);
      if (!this.valueCounts.has(name)) continue;
      this.valueCounts.set(name, Infinity);
      const given = this.parameters.valueOf(parameter.name, parameter, undefined);
      this.emit(this.variables.store(parameter, name, given), parameter, context);
    }
    this.addAll(body, context);
  }

  /** A value that is given in a branch or a loop counts as several. */
  private countValues(root: Statement, context: Context): void {
    const count = (node: Statement, weight: number): void => {
      for (const { name, value } of this.assignedBy(node, { ...context, inBlock: context.inBlock || node !== root }))
        if (value) this.valueCounts.set(name, (this.valueCounts.get(name) ?? 0) + weight);
    };
    walk(root, (node) => {
      if (node.kind === 'assignment' || node.kind === 'query') count(node, 1);
      if (node.kind === 'branch' || node.kind === 'loop')
        for (const each of findAll(node, 'assignment')) count(each, 1);
    });
  }

  private assignedBy(statement: Statement, { inBlock }: Context): Assigned[] {
    return assignedBy(statement, this.sql.sql, !inBlock || this.sql.dialect.syntax.transactSql === true);
  }

  private addAll(statements: readonly Statement[], context: Context): void {
    for (const statement of statements) this.add(statement, context);
  }

  private add(statement: Statement, context: Context): void {
    if (hasChangesInCtes(statement)) {
      this.addParts(statement, context);
      return;
    }
    const assigned = this.assignedBy(statement, context);
    for (const each of assigned) {
      const stored = this.variables.assign(statement, each, (this.valueCounts.get(each.name) ?? 0) <= 1);
      if (stored) this.emit(stored, statement, context);
    }
    if (assigned.length > 0 || statement.kind === 'transaction' || statement.kind === 'routine') return;
    const executed = statement.kind === 'command' ? this.executedBy(statement) : undefined;
    const moves = statement.kind === 'alter' ? partitionChangesOf(this.script, this.sql, statement) : [];
    if (statement.kind === 'block') this.addAll(statement.body, { ...context, inBlock: true });
    else if (statement.kind === 'loop') this.addAll(statement.body, { ...context, obstacle: 'A loop' });
    else if (statement.kind === 'branch') this.addBranch(statement, context);
    else if (executed) this.addAll(executed, context);
    else if (statement.kind === 'create' && statement.object === 'view')
      this.views.set(tableId(tableNamed(this.sql, statement.table)), statement);
    else if (!moves) this.emit(statement, statement, { ...context, obstacle: 'This change of partitions' });
    else if (moves.length > 0)
      for (const move of moves) this.emit(this.variables.resolved(move), statement, context, true);
    else this.emit(this.variables.resolved(statement), statement, context);
  }

  private addParts(whole: CtePart['whole'], context: Context): void {
    const typeNameOf = (table: TableName, column: string): string | undefined => {
      const columns = definitionOf(this.script, tableNamed(this.sql, table))?.columns;
      return columns?.find(({ name }) => name.toLowerCase() === column.toLowerCase())?.type?.name;
    };
    for (const { statement, obstacle = context.obstacle, ...part } of partsOf(whole, typeNameOf))
      this.add(statement, { ...context, obstacle, part });
  }

  private executedBy(command: Command): Statement[] | undefined {
    const [text, more] = command.operands;
    const isPlain = command.verb === 'execute' && text?.kind === 'literal' && text.type === 'string' && !more;
    return isPlain ? statementsAt(command, text.value, this.sql.dialect) : undefined;
  }

  private addBranch(branch: Branch, context: Context): void {
    const [first] = branch.arms;
    // It asks the catalog whether a table is there, as IF EXISTS and IF NOT EXISTS do.
    if (first && branch.arms.length === 1 && first.body.every(onlyDefines)) {
      const body = first.body.map((each) =>
        rewritten(each, (node) => (node.kind === 'create' ? { ...node, ifNotExists: true } : undefined)),
      );
      this.addAll(body, context);
      return;
    }
    const created = creationUnlessThereIn(branch);
    if (created) {
      this.add(created, context);
      return;
    }
    const numberAt = (arm: number): Expression => expressionAt(branch, String(arm));
    const branches = branch.arms.map(({ condition }, arm) => ({
      when: condition ? this.variables.resolved(condition) : expressionAt(branch, 'true'),
      result: numberAt(arm),
    }));
    const { start, end } = branch;
    const taken = { kind: 'case', operand: undefined, branches, otherwise: undefined, start, end } as const;
    const place = { start, end: first?.condition?.end ?? end };
    this.emit(this.variables.store(place, `branch at ${start}`, taken), place, context);
    const variable = this.instructions.at(-1)?.steps[0]?.target?.table;
    branch.arms.forEach(({ body }, arm) => {
      if (variable) this.addAll(body, { ...context, inBlock: true, guards: [...context.guards, { variable, arm }] });
    });
  }

  /** A view is worked out anew for each statement that reads it. */
  private emit(written: Statement, place: Span, context: Context, movesPartition = false, depth = 0): void {
    const statement = this.withPlainNames(withoutInsertAlias(written, this.sql.sql));
    const steps = stepsOf(sqlOfStatements(this.sql, [statement]));
    const read = new Set(
      steps.flatMap(({ reads }) => reads.flatMap(({ table }) => this.views.get(tableId(table)) ?? [])),
    );
    for (const view of depth < DEEPEST_VIEW ? read : []) {
      const table = { ...view, object: 'table', orReplace: true, ifNotExists: false, temporary: true } as const;
      const part = context.part && { whole: context.part.whole };
      this.emit(this.variables.resolved(table), view, { ...context, part }, false, depth + 1);
    }
    this.instructions.push({
      statement,
      place,
      guards: context.guards,
      steps,
      obstacle: context.obstacle,
      movesPartition,
      part: context.part,
    });
  }

  /** Each table gets the schema that `USE` chose, since a statement is run by itself. */
  private withPlainNames(statement: Statement): Statement {
    const cteNames = new Set(findAll(statement, 'cte').map(({ name }) => name.name.toLowerCase()));
    return rewritten(statement, (node) => {
      const [only, more] = node.kind === 'table' ? node.parts : [];
      if (node.kind !== 'table' || !only || more || cteNames.has(only.name.toLowerCase())) return undefined;
      if (only.name.startsWith('rehearsal_')) return undefined;
      const { name } = tableNamed(this.sql, node);
      const chosen = name.slice(0, Math.max(name.length - only.name.length - 1, 0));
      const schema = chosen === '' && this.ambiguous.has(name) ? 'default' : chosen;
      return schema === '' ? undefined : { ...node, parts: [{ ...only, name: schema }, only] };
    });
  }
}

/** The tree does not keep the alias in `INSERT INTO orders AS o`, by which ON CONFLICT reads the stored row. */
function withoutInsertAlias(statement: Statement, text: string): Statement {
  if (statement.kind !== 'insert' || !statement.conflict) return statement;
  const { table, conflict } = statement;
  const alias = /^\s+as\s+(\w+)/i.exec(text.slice(table.end, statement.end))?.[1]?.toLowerCase();
  const renamed = <Node extends SqlNode>(root: Node): Node =>
    rewritten(root, (node) => {
      const [qualifier, name] = node.kind === 'column' ? node.parts : [];
      if (node.kind !== 'column' || !qualifier || !name || qualifier.name.toLowerCase() !== alias) return undefined;
      return { ...node, parts: [{ ...qualifier, name: table.parts.at(-1)?.name ?? '' }, name] };
    });
  const assignments = conflict.assignments.map(renamed);
  return { ...statement, conflict: { ...conflict, assignments, where: conflict.where && renamed(conflict.where) } };
}

function onlyDefines(statement: Statement): boolean {
  if (statement.kind === 'block') return statement.body.every(onlyDefines);
  return statement.kind === 'drop' || (statement.kind === 'create' && !statement.query);
}

/** T-SQL's `IF OBJECT_ID(…) IS NULL SELECT … INTO`, as the `CREATE TABLE IF NOT EXISTS … AS` that it stands for. */
function creationUnlessThereIn({ arms }: Branch): Create | undefined {
  const [arm, otherArm] = arms;
  const [query, more] = arm?.body ?? [];
  if (!arm?.condition || otherArm || more || query?.kind !== 'query' || query.body.kind !== 'select') return undefined;
  const [table] = query.body.into;
  const { condition } = arm;
  const [tested] = condition.kind === 'operation' && condition.operator === 'is null' ? condition.operands : [];
  if (!table || tested?.kind !== 'call' || tested.name !== 'object_id') return undefined;
  const rows = { ...query, body: { ...query.body, into: [] } };
  return { ...creation(table, query.start), query: rows, ifNotExists: true, end: query.end };
}

function ambiguousNamesIn(sql: Sql): Set<string> {
  const tables = stepsOf(sql).flatMap(({ target, reads }) =>
    [...(target ? [target] : []), ...reads].map(({ table }) => table),
  );
  const namesakes = [...grouped([...new Set(tables)], ({ name }) => lastPartOf(name))];
  const clash = (group: readonly Table[]): boolean =>
    group.some((a) => group.some((b) => mayBeSameTable(a, b) && !isSameTable(a, b)));
  return new Set(namesakes.filter(([, group]) => clash(group)).map(([name]) => name));
}

export const programOf = (script: Script, routine: Routine | undefined): Program => new ProgramBuilder(script, routine);
