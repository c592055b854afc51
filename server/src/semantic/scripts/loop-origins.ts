// The tables whose rows a loop goes through, directly or by way of a cursor or a collection.
import { once } from '../../base/query';
import { dottedName } from '../../sql/names';
import type { Loop, Statement } from '../../sql/statement-tree';
import type { Expression } from '../../sql/tree';
import { findAll } from '../../sql/walk';
import type { Sql } from '../sql';
import type { TableUse } from './step';
import { stepsOf } from './steps';

function variableIn(expression: Expression | undefined): string | undefined {
  if (expression?.kind === 'call') return expression.name;
  if (expression?.kind === 'parameter') return expression.text.toLowerCase();
  return expression?.kind === 'column' ? dottedName(expression.parts).toLowerCase() : undefined;
}

const fetchedBy = (statement: Statement): string | undefined =>
  statement.kind === 'command' && statement.verb === 'fetch' ? variableIn(statement.operands[0]) : undefined;

/** The variables that `SELECT … INTO` or `FETCH … INTO` fills, as `BULK COLLECT` does collections. */
function filledBy(statement: Statement): (string | undefined)[] {
  if (statement.kind === 'command' && statement.verb === 'fetch') return statement.operands.slice(1).map(variableIn);
  const into = statement.kind === 'query' && statement.body.kind === 'select' ? statement.body.into : [];
  return into.map(({ parts }) => dottedName(parts).toLowerCase());
}

/** The collections in a range such as `1 .. rows.count`. */
const collectionsIn = ({ over }: Loop): (string | undefined)[] =>
  (over ? findAll(over, 'column') : []).flatMap(({ parts: [collection, method] }) =>
    /^(?:count|first|last)$/i.test(method?.name ?? '') ? collection?.name.toLowerCase() : [],
  );

export const loopOriginsOf = once((sql: Sql): ReadonlyMap<Loop, ReadonlySet<TableUse>> => {
  const origins = new Map<Loop, Set<TableUse>>();
  const cursors = new Map<string | undefined, readonly TableUse[]>();
  const collections = new Map<string | undefined, readonly TableUse[]>();
  const add = (loop: Loop, reads: readonly TableUse[] = []): void => {
    origins.set(loop, new Set([...(origins.get(loop) ?? []), ...reads]));
  };
  for (const { statement, reads, loop } of stepsOf(sql)) {
    const declared = statement.kind === 'assignment' ? variableIn(statement.target) : undefined;
    if (declared !== undefined) cursors.set(declared, reads);
    for (const name of filledBy(statement))
      collections.set(name, reads.length > 0 ? reads : (cursors.get(fetchedBy(statement)) ?? []));
    if (statement.kind === 'loop') add(statement, reads);
    if (!loop) continue;
    if (loop.variable) add(loop, cursors.get(variableIn(loop.over)));
    for (const name of collectionsIn(loop)) add(loop, collections.get(name));
    add(loop, cursors.get(fetchedBy(statement)));
  }
  return origins;
});
