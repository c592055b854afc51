// The tables whose rows a loop goes through, directly or by way of a cursor.
import { once } from '../../base/query';
import { dottedName } from '../../sql/names';
import type { Loop, Statement } from '../../sql/statement-tree';
import type { Expression } from '../../sql/tree';
import type { Sql } from '../sql-of';
import type { TableUse } from './step';
import { stepsOf } from './steps';

function variableIn(expression: Expression | undefined): string | undefined {
  if (expression?.kind === 'call') return expression.name;
  if (expression?.kind === 'parameter') return expression.text.toLowerCase();
  return expression?.kind === 'column' ? dottedName(expression.parts).toLowerCase() : undefined;
}

const fetchedBy = (statement: Statement): string | undefined =>
  statement.kind === 'command' && statement.verb === 'fetch' ? variableIn(statement.operands[0]) : undefined;

export const loopOriginsOf = once((sql: Sql): ReadonlyMap<Loop, ReadonlySet<TableUse>> => {
  const origins = new Map<Loop, Set<TableUse>>();
  const cursors = new Map<string | undefined, readonly TableUse[]>();
  const add = (loop: Loop, reads: readonly TableUse[] = []): void => {
    origins.set(loop, new Set([...(origins.get(loop) ?? []), ...reads]));
  };
  for (const { statement, reads, loop } of stepsOf(sql)) {
    const declared = statement.kind === 'assignment' ? variableIn(statement.target) : undefined;
    if (declared !== undefined) cursors.set(declared, reads);
    if (statement.kind === 'loop') add(statement, reads);
    if (!loop) continue;
    if (loop.variable) add(loop, cursors.get(variableIn(loop.over)));
    add(loop, cursors.get(fetchedBy(statement)));
  }
  return origins;
});
