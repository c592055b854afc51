// Where a load gets the point up to which it has loaded already.
import { settingOf } from '../refresh/time/variables';
import type { Load } from './load';
import type { Write } from './writes';

/** The tables that give a value which the source's rows must be past. */
export function watermarksOf({ rows, id }: Write): Set<string> {
  const { sql } = rows.names;
  return new Set(
    rows.comparisons.flatMap(({ operator, left, right }) => {
      const sources = operator === '>' ? rows.linksOf(left).map(({ table }) => table) : [];
      if (sources.every((table) => table === id)) return [];
      const oneValue = rows.linksOf(right).filter(({ how }) => right.kind === 'query' || how === 'aggregate');
      const tables = settingOf(sql, right)?.step.reads.map(({ key }) => key) ?? oneValue.map(({ table }) => table);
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
