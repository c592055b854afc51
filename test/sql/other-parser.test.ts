// node-sql-parser is the independent check: where it reads a statement, its tables and columns must be ours.
import fc from 'fast-check';
import { Parser as BigQuery } from 'node-sql-parser/build/bigquery';
import { Parser as MySql } from 'node-sql-parser/build/mysql';
import { Parser as Postgres } from 'node-sql-parser/build/postgresql';
import { Parser as TransactSql } from 'node-sql-parser/build/transactsql';
import { describe, expect, test } from 'vitest';
import { walk } from '../../server/src/sql/walk';
import { parse } from './outline';

const PARSERS = {
  postgres: new Postgres(),
  mysql: new MySql(),
  sqlserver: new TransactSql(),
  bigquery: new BigQuery(),
};

const sorted = (names) => [...new Set(names)].sort();

function theirs(text, dialect) {
  // Its BigQuery grammar takes the FROM of a delete for the table.
  if (dialect === 'bigquery' && text.startsWith('delete')) return undefined;
  try {
    const { tableList, columnList } = PARSERS[dialect].parse(text);
    const lastParts = (list) => sorted(list.map((entry) => entry.split('::').at(-1)).filter((name) => name !== '(.*)'));
    return { tables: lastParts(tableList), columns: lastParts(columnList) };
  } catch {
    return undefined;
  }
}

/** Like theirs, the tables include CTEs where they are read, and the columns include those that are written to. */
function ours(text, dialect) {
  const [tables, columns] = [[], []];
  walk(parse(text, dialect).statements[0], (node) => {
    if (node.kind === 'table') tables.push(node.parts.at(-1).name);
    if (node.kind === 'column') columns.push(node.parts.at(-1).name);
    if (node.kind === 'insert') columns.push(...node.columns.map(({ name }) => name));
  });
  return { tables: sorted(tables), columns: sorted(columns) };
}

/** Fills each `#` of a template from the arbitraries, in order. */
const shape = (template, ...parts) =>
  fc.tuple(...parts).map((values) => values.reduce((text, value) => text.replace('#', value), template));
const numbered = (prefix) => fc.nat(40).map((number) => `${prefix}${number}`);
const column = fc.oneof(numbered('col'), numbered('x.col'));
const table = fc.oneof(numbered('tab'), numbered('mart.tab'));
const shallow = { maxDepth: 2, depthIdentifier: 'sql' };

const { statement } = fc.letrec((tie) => {
  const [value, condition, select] = [tie('value'), tie('condition'), tie('select')];
  return {
    value: fc.oneof(
      shallow,
      column,
      fc.constantFrom('1', "lower('from tab99')", 'null', '2.5'),
      shape('# + # * #', value, value, value),
      shape('coalesce(#, #)', value, value),
      shape('cast(# as date)', value),
      shape('case when # then # else # end', condition, value, value),
      shape('sum(#) over (partition by # order by # desc)', column, column, column),
      shape('(select max(#) from # x)', column, table),
    ),
    condition: fc.oneof(
      shallow,
      shape('# >= #', column, column),
      shape('# is not null', column),
      shape('# between # and #', column, column, column),
      shape('(# or #) and #', condition, condition, condition),
      shape('# in (#)', column, select),
      shape('not exists (#)', select),
    ),
    select: fc.oneof(
      shallow,
      shape('select # as out1 from # x', column, table),
      shape('select #, # /* col99 */ from # as x where #', value, value, table, condition),
      shape('select # from # x left join # y on #', value, table, table, condition),
      shape('select #, count(distinct #) from (#) x group by # having #', column, column, select, column, condition),
    ),
    statement: fc.oneof(
      shape('# order by #', select, column),
      shape('# union all #', select, select),
      shape('with part as (#) select # from part x', select, value),
      shape('insert into # (#) #', table, numbered('col'), select),
      shape('update # set # = # where #', table, numbered('col'), value, condition),
      shape('delete from # where #', table, condition),
    ),
  };
});

describe.each(Object.keys(PARSERS))('%s', (dialect) => {
  test('tables and columns agree on generated statements', () => {
    let compared = 0;
    const property = fc.property(statement, (text) => {
      const expected = theirs(text, dialect);
      if (!expected) return;
      compared++;
      expect(ours(text, dialect)).toEqual(expected);
    });
    fc.assert(property, { numRuns: 120 });
    expect(compared).toBeGreaterThan(60);
  });
});
