// Where a load gets the point up to which it has loaded already.
import { once } from '../../base/query';
import type { Span } from '../../base/source-file';
import type { Statement } from '../../sql/statement-tree';
import { stepsOf } from '../scripts/steps';
import type { Sql } from '../sql-of';
import type { Load } from './load';
import type { Write } from './writes';

const nameAt = ({ sql }: Sql, { start, end }: Span): string => sql.slice(start, end).replace(/^:/, '').toLowerCase();

function variablesSetBy(statement: Statement): readonly Span[] {
  if (statement.kind === 'assignment') return [statement.target];
  if (statement.kind !== 'query' || statement.body.kind !== 'select') return [];
  // T-SQL assigns with `SELECT @name = value`.
  const assigned = statement.body.items.flatMap(({ alias }) => (alias?.name.startsWith('@') ? alias : []));
  return [...statement.body.into, ...assigned];
}

/** The tables that each variable is read from. */
const variablesIn = once((sql: Sql) => {
  const tables = new Map<string, string[]>();
  for (const { statement, effect, reads } of stepsOf(sql)) {
    if (effect !== 'read' || reads.length === 0) continue;
    for (const target of variablesSetBy(statement))
      tables.set(
        nameAt(sql, target),
        reads.map(({ key }) => key),
      );
  }
  return tables;
});

/** The tables that give a value which the source's rows must be past. */
export function watermarksOf({ rows, id }: Write): Set<string> {
  const { sql } = rows.names;
  return new Set(
    rows.comparisons.flatMap(({ operator, left, right }) => {
      const sources = operator === '>' ? rows.linksOf(left).map(({ table }) => table) : [];
      if (sources.every((table) => table === id)) return [];
      const oneValue = rows.linksOf(right).filter(({ how }) => right.kind === 'query' || how === 'aggregate');
      const tables = variablesIn(sql).get(nameAt(sql, right)) ?? oneValue.map(({ table }) => table);
      return tables.filter((table) => !sources.includes(table));
    }),
  );
}

/** Its rows are past a value from another table, which is moved on afterwards. */
export const usesWatermarkTable = (load: Load): boolean =>
  load.that('insert').some((insert) =>
    [...watermarksOf(insert)].some((table) => {
      const marks = table === load.id ? undefined : load.loadOf(table);
      return marks?.that('insert', 'update').some(({ statement }) => statement.start > insert.statement.start);
    }),
  );
