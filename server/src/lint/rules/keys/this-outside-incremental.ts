import { Names } from '../../../analysis/columns/names';
import type { TableRefresh } from '../../../analysis/refresh/description';
import { filtersIn, isSelect, reachOf, tableReadsIn, type Reach } from '../../../analysis/refresh/flow';
import { sqlFrom, sqlOf, type Sql } from '../../../semantic/sql';
import { tableNamed } from '../../../semantic/table';
import { encloses } from '../../../base/source-file';
import { compiledAlone, compiledHooks } from '../../../compile/compiled';
import { refreshOf } from '../../../compile/plan/refresh';
import { valueTraitsOf } from '../../../dialects/value-traits';
import type { TableName } from '../../../sql/tree';
import { after, before, fixIn } from '../../fix-in';
import { defineRule, type Fix } from '../../rule';
import { detachable } from '../refreshes/edits';
import { incrementalSql, latest, modelExample } from '../refreshes/examples';
import { placeOfSpan } from '../scripts/reporting';

const FILTER = `updated_at >= ${latest('updated_at')}`;

export const thisOutsideIncremental = defineRule<TableRefresh>({
  name: 'this-outside-incremental',
  severity: 'error',
  summary: 'The SQL reads `{{ this }}` on the first run, when the table does not exist.',
  harm: `The model works where its table is already there, and fails in every new schema: in CI, for a new colleague, or
after the table is dropped. Put the read under \`{% if is_incremental() %}\`.`,
  silent: 'The template asks the warehouse whether the table exists, or a pre-hook creates it.',
  bad: modelExample('orders_now', incrementalSql("unique_key='id'", 'id, updated_at', undefined, `where ${FILTER}`)),
  good: modelExample('orders_now', incrementalSql("unique_key='id'", 'id, updated_at', FILTER)),
  check({ model, name }, report) {
    if (model?.kind !== 'model') return;
    const first = compiledAlone(model, 'first');
    const own = first.relations.find(({ node }) => node === model);
    const { materialization, custom } = refreshOf(model);
    if (!own || custom || !['incremental', 'table', 'view'].includes(materialization ?? '')) return;
    const texts = [first, ...first.statements].filter(({ sql }) => sql.includes(own.text));
    if (
      texts.length === 0 ||
      compiledHooks(model, 'first').some(({ when, sql }) => when === 'pre' && /\bcreate\b/i.test(sql))
    )
      return;
    for (const text of texts) {
      if (text !== first && first.assumptions.length > 0) continue;
      const sql = text === first ? sqlOf(model, 'first') : sqlFrom(model, { ...first, ...text });
      const names = new Names(sql);
      const reach = reachOf(
        names,
        sql.tree.statements.findLast(({ kind }) => kind === 'query'),
      );
      const checked =
        valueTraitsOf(sql.dialect).checksUnusedCtes && text === first
          ? [...names.scopes.all.values()].filter(isSelect)
          : reach.scopes;
      for (const { table } of tableReadsIn(checked)) {
        if (!tableNamed(sql, table).isThis || sql.map.marksIn(table).some(({ kind }) => kind === 'assumed')) continue;
        report({
          ...placeOfSpan(sql, table),
          message: `${name} reads its own table on its first run, when that does not exist, so it fails in any new schema. Read it only under is_incremental().`,
          fixes: materialization === 'incremental' && text === first ? wrapped(sql, reach, table) : [],
        });
      }
    }
  },
});

function wrapped(sql: Sql, { scopes }: Reach, table: TableName): Fix[] {
  const filter = scopes.flatMap(filtersIn).find(({ condition }) => encloses(condition, table));
  const span = filter && detachable(sql, filter);
  if (!span) return [];
  return fixIn(sql, { title: 'Apply this condition only on incremental runs', safe: false }, [
    before(span, '{% if is_incremental() %}'),
    after(span, '{% endif %}'),
  ]);
}
