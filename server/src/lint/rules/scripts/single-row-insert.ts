import { isColumnar, layoutOf } from '../../../analysis/scripts/layout';
import type { SourceFile } from '../../../base/source-file';
import type { DialectName } from '../../../dialects/dialect';
import { dialects } from '../../../dialects/engines';
import type { Workspace } from '../../../project/workspace';
import { operationsThat, type Load } from '../../../semantic/load';
import type { Assignment } from '../../../semantic/statement';
import type { Operation } from '../../../semantic/write';
import { isBulkLoad, rowsSpelledOutBy } from '../../../semantic/writes/values';
import { commentAtTop } from '../../comment-place';
import { joinInserts } from '../../fixes/join-inserts';
import { placeOfStatement } from '../../places';
import { defineRule, type Fix } from '../../rule';
import { byTable, COST_OF_A_WRITE } from '../../small-writes';

/** One or two rows beside real work are a log or a watermark. */
const MANY = 3;

const OFFERED: readonly DialectName[] = [
  'postgres',
  'mysql',
  'sqlserver',
  'oracle',
  'snowflake',
  'bigquery',
  'redshift',
  'clickhouse',
  'databricks',
];

export const singleRowInsert = defineRule<Load>({
  name: 'single-row-insert',
  severity: 'warning',
  summary: 'Rows go into a columnar table one `INSERT … VALUES` at a time.',
  harm: `A columnar engine writes a part, a block or a file for every insert, however few rows it holds. One insert per
row makes the load slow, and leaves fragments that slow each query until the engine merges them. ClickHouse refuses
inserts once a table has too many parts. Put the rows in one \`VALUES\` list, or load them from a staging table.

One or two such inserts beside a bulk load or in a hook are only information, since they are mostly a log or a
watermark. So are three or more in a script whose dialect is not known.

The fix joins only neighbours that spell their table and columns alike, with no comment between them: a comment may end
a migration or a notebook's cell. It leaves a table with a trigger alone, and on DuckDB one with a foreign key. On
ClickHouse it joins 100 rows at most where the table may have partitions, since an insert that spans more is refused.`,
  silent: 'The table is a row store, or ClickHouse gathers the rows itself, by `async_insert` or a `Buffer` table.',
  bad: {
    engine: 'clickhouse',
    files: {
      'rates.sql':
        "insert into rates values ('EUR', 1.08);\ninsert into rates values ('GBP', 1.27);\ninsert into rates values ('CHF', 1.13);",
    },
  },
  good: {
    engine: 'clickhouse',
    files: { 'rates.sql': "insert into rates values ('EUR', 1.08), ('GBP', 1.27), ('CHF', 1.13);" },
  },
  check(load, report) {
    const inserts = load.writes.filter((write) => !write.loop && rowsSpelledOutBy(write)?.length === 1);
    if (inserts.length === 0) return;
    const hasBulkLoad = load.writes.some(isBulkLoad);
    const asyncFrom = operationsThat(load, 'read').find(turnsAsyncOn)?.index ?? Infinity;
    for (const group of byTable(inserts.filter((write) => write.index < asyncFrom && !turnsAsyncOn(write)))) {
      const [first] = group;
      const layout = layoutOf(first);
      const what = `${first.name} gets ${group.length === 1 ? 'an insert' : `${group.length} inserts`} of a single row`;
      if (isColumnar(layout)) {
        const isLog = group.length < MANY && (hasBulkLoad || first.origin !== 'script');
        const advice = isLog ? 'That is fine for a log or a watermark, but not for data.' : 'Insert the rows together.';
        report({
          ...placeOfStatement(first),
          message: `${what}, and ${COST_OF_A_WRITE[layout]}. ${advice}`,
          severity: isLog ? 'info' : 'warning',
          fixes: joinInserts(group),
        });
      } else if (layout === undefined && group.length >= MANY && first.origin === 'script') {
        report({
          ...placeOfStatement(first),
          message: `${what}, which is slow if it is columnar. Set the script's dialect, so that this can be told.`,
          severity: 'info',
          fixes: dialectFixes(load.workspace, first.lowered.sql.map.source.file),
        });
      }
    }
  },
});

const isAsyncOn = ({ name, value }: Pick<Assignment, 'name' | 'value'>): boolean =>
  name.toLowerCase() === 'async_insert' && value?.kind === 'literal' && ['1', 'true'].includes(value.value);

/** By a `SET`, or by an insert's own settings. */
function turnsAsyncOn({ statement }: Operation): boolean {
  if (statement?.kind === 'assignment') return isAsyncOn(statement);
  return statement?.kind === 'insert' && statement.settings.some(isAsyncOn);
}

const dialectFixes = (workspace: Workspace, file: SourceFile): Fix[] =>
  OFFERED.map((name) => ({
    title: `Set this script's dialect to ${dialects[name].title}`,
    safe: false,
    changes: () => [{ kind: 'edit', path: file.path, edits: [commentAtTop(workspace, file, `dialect: ${name}`)] }],
  }));
