import { dottedName } from '../../sql/names';
import { intoOf } from '../../sql/select-into';
import type * as Syntax from '../../sql/statement-tree';
import type { Identifier, TableName } from '../../sql/tree';
import type { Statement } from '../statement';
import { lowerDelete, lowerInsert, lowerMerge, lowerUpdate } from './changes';
import { lowerAlter, lowerCreate, tableRef } from './definitions';
import { lowerExprs, lowerIfAny } from './expression';
import { NONE, type Lowering } from './lowering';
import { lowerQuery } from './query';
import type { Scope } from './scope';
import { scanOf } from './sources';

export const lowerStatements = (lowering: Lowering, statements: readonly Syntax.Statement[]): Statement[] =>
  statements.map((statement) => lowerStatement(lowering, statement, undefined));

/** Only a change inside a CTE has a scope around it. */
export function lowerStatement(lowering: Lowering, statement: Syntax.Statement, scope: Scope | undefined): Statement {
  const { changes, settings } = lowering;
  lowering.changes = [];
  lowering.settings = [];
  const { kind, start, end } = statement;
  const lowered = lowerByKind(lowering, statement, scope) ?? {
    kind: 'opaque',
    isPlaceholder: kind === 'placeholder',
    start,
    end,
  };
  lowering.changes = changes;
  lowering.settings = settings;
  lowering.statements.set(statement, lowered);
  return lowered;
}

function lowerByKind(lowering: Lowering, statement: Syntax.Statement, scope: Scope | undefined): Statement | undefined {
  const { start, end } = statement;
  const ref = (name: TableName) => tableRef(lowering, name);
  const body = (statements: readonly Syntax.Statement[]) => lowerStatements(lowering, statements);
  switch (statement.kind) {
    case 'query': {
      const { changes, settings } = lowering;
      return {
        kind: 'select',
        rows: lowerQuery(lowering, statement, scope),
        into: intoOf(statement).map(ref),
        changes,
        settings,
        start,
        end,
      };
    }
    case 'insert':
      return lowerInsert(lowering, statement, scope);
    case 'update':
      return lowerUpdate(lowering, statement, scope);
    case 'delete':
      return lowerDelete(lowering, statement, scope);
    case 'merge':
      return lowerMerge(lowering, statement, scope);
    case 'create':
      return lowerCreate(lowering, statement);
    case 'alter':
      return lowerAlter(lowering, statement);
    case 'copy': {
      const { into, from, overwrite } = statement;
      const rows = from?.kind === 'table' ? scanOf(lowering, from) : from && lowerQuery(lowering, from, undefined);
      return { kind: 'copy', into: into && ref(into), from: rows, overwrites: overwrite, start, end };
    }
    case 'drop':
    case 'truncate':
      return { ...statement, tables: statement.tables.map(ref) };
    case 'rename':
      return { ...statement, pairs: statement.pairs.map(({ from, to }) => ({ from: ref(from), to: ref(to) })) };
    case 'transaction':
      return statement;
    case 'block':
      return { kind: 'block', body: body(statement.body), handlers: body(statement.handlers), start, end };
    case 'loop': {
      const variable = statement.variable && lowering.nameOf(statement.variable);
      return {
        kind: 'loop',
        variable,
        over: lowerIfAny(lowering, statement.over, undefined),
        body: body(statement.body),
        start,
        end,
      };
    }
    case 'branch': {
      const arms = statement.arms.map((arm) => ({
        condition: lowerIfAny(lowering, arm.condition, undefined),
        body: body(arm.body),
      }));
      return { kind: 'branch', arms, start, end };
    }
    case 'routine': {
      const { object, on } = statement;
      const name = dottedName(statement.name).toLowerCase();
      const parameters = statement.parameters.map((parameter) => lowering.nameOf(parameter));
      return { kind: 'routine', object, name, parameters, on: on && ref(on), body: body(statement.body), start, end };
    }
    case 'assignment': {
      const name = lowering.textOf(statement.target).toLowerCase();
      return { kind: 'assignment', name, value: lowerIfAny(lowering, statement.value, undefined), start, end };
    }
    case 'command': {
      const operands = lowerExprs(lowering, statement.operands, undefined);
      return { kind: 'command', verb: statement.verb, tables: statement.tables.map(ref), operands, start, end };
    }
    default:
      return undefined;
  }
}

const TRIGGER_ROWS = ['new', 'old'].map((name) => ({ name, quoted: false }));

/** The names that procedural code declares, assigns or loops over. */
export function variablesIn(statement: Syntax.Statement): readonly Pick<Identifier, 'name' | 'quoted'>[] {
  switch (statement.kind) {
    case 'assignment':
      return statement.target.kind === 'column' && statement.target.parts.length === 1 ? statement.target.parts : NONE;
    case 'block':
      return [...statement.body, ...statement.handlers].flatMap(variablesIn);
    case 'branch':
      return statement.arms.flatMap(({ body }) => body.flatMap(variablesIn));
    case 'loop':
      return [...(statement.variable ? [statement.variable] : []), ...statement.body.flatMap(variablesIn)];
    case 'routine':
      return [
        ...(statement.object === 'trigger' ? TRIGGER_ROWS : statement.parameters),
        ...statement.body.flatMap(variablesIn),
      ];
    default:
      return NONE;
  }
}
