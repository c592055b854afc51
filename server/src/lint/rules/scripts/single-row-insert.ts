import { isBulkLoad, rowsSpelledOutBy } from '../../../analysis/scripts/inserted-rows';
import { changesOfLoad, isColumnar, layoutOf, stepsOfLoad, type Load } from '../../../analysis/scripts/loads';
import type { Step } from '../../../semantic/scripts/step';
import type { SourceFile } from '../../../base/source-file';
import type { DialectName } from '../../../dialects/dialect';
import { dialects } from '../../../dialects/engines';
import type { Workspace } from '../../../project/workspace';
import { commentAtTop } from '../../comment-place';
import { defineRule, type Fix } from '../../rule';
import { textOf } from './fixes/edits';
import { joinInserts } from './fixes/join-inserts';
import { byTable, COST_OF_A_WRITE, nameOf, placeOf } from './reporting';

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
a migration or a notebook's cell. It leaves a table with a trigger alone, and on DuckDB one with a foreign key.`,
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
    const steps = stepsOfLoad(load);
    const inserts = changesOfLoad(load).filter((step) => !step.loop && rowsSpelledOutBy(step)?.length === 1);
    if (inserts.length === 0) return;
    const hasOtherWork = load.origin !== 'script' || steps.some(isBulkLoad);
    const asyncFrom = steps.find((step) => step.effect === 'read' && isAsync(step))?.index ?? Infinity;
    for (const group of byTable(inserts.filter((step) => step.index < asyncFrom && !isAsync(step)))) {
      const [first] = group;
      const layout = layoutOf(load, first);
      const what = `${nameOf(first)} gets ${group.length === 1 ? 'an insert' : `${group.length} inserts`} of a single row`;
      if (isColumnar(layout)) {
        const isLog = group.length < MANY && hasOtherWork;
        const advice = isLog ? 'That is fine for a log or a watermark, but not for data.' : 'Insert the rows together.';
        const message = `${what}, and ${COST_OF_A_WRITE[layout]}. ${advice}`;
        report({
          ...placeOf(first),
          message,
          severity: isLog ? 'info' : 'warning',
          fixes: joinInserts(load.workspace, group),
        });
      } else if (layout === undefined && group.length >= MANY && load.origin === 'script') {
        const message = `${what}, which is slow if it is columnar. Set the script's dialect, so that this can be told.`;
        report({
          ...placeOf(first),
          message,
          severity: 'info',
          fixes: dialectFixes(load.workspace, first.sql.map.source.file),
        });
      }
    }
  },
});

/** In a `SET`, or in the insert's own settings. */
function isAsync({ sql, statement }: Step): boolean {
  const end = statement.kind === 'insert' ? (statement.query?.start ?? statement.end) : statement.end;
  return /\basync_insert\s*=\s*'?(?:1|true)/i.test(textOf(sql, { start: statement.start, end }));
}

const dialectFixes = (workspace: Workspace, file: SourceFile): Fix[] =>
  OFFERED.map((name) => ({
    title: `Set this script's dialect to ${dialects[name].title}`,
    safe: false,
    changes: () => [{ kind: 'edit', path: file.path, edits: [commentAtTop(workspace, file, `dialect: ${name}`)] }],
  }));
