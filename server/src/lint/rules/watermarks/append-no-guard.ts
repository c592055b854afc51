import type { TableRefresh } from '../../../analysis/refresh/description';
import { appendsBlindly, dependsOnRun, isFullyKnown, sourceKeepsRows } from '../../../analysis/refresh/guards';
import { habitsOf } from '../../../analysis/refresh/table-habits';
import { defineRule, type Fix } from '../../rule';
import { after, fixIn } from '../refreshes/edits';
import { incrementalSql, modelExample } from '../refreshes/examples';
import { placeOfRefresh } from '../refreshes/places';
import { aggregatesIn, isGrouped, isSelect, lastScopesOf } from '../../../analysis/refresh/flow';
import { grainByName, namesId } from '../../../analysis/refresh/time/column-names';
import { conjunctsOf } from '../../../semantic/scripts/conditions';
import { quote } from '../refreshes/places';

export const appendNoGuard = defineRule<TableRefresh>({
  name: 'append-no-guard',
  severity: 'warning',
  summary: 'A load appends, and nothing in it tells new rows from those that it has loaded before.',
  harm: `Each run adds every row of the source again. Select only what is new, by a watermark or an anti-join with the
target, or give the model a \`unique_key\`.`,
  silent: `The SQL depends on the target, the clock or a variable, or part of it is unknown. A hook or another statement
clears the target or the source. In a script: the rows are \`VALUES\`, or the source may be a staging table, which is
assumed unless the workspace's scripts add to it and never clear it.`,
  bad: modelExample('order_log', incrementalSql('', 'id, amount')),
  good: modelExample(
    'order_log',
    incrementalSql('', 'id, amount', 'not exists (select 1 from {{ this }} as stored where stored.id = orders.id)'),
  ),
  check(refresh, report) {
    if (refresh.method !== 'append' || dependsOnRun(refresh) || !isFullyKnown(refresh)) return;
    if (addsOneRow(refresh) || !appendsBlindly(refresh) || !sourceKeepsRows(refresh) || isClearedElsewhere(refresh))
      return;
    report({
      ...placeOfRefresh(refresh),
      message: `Each run appends every row to ${refresh.name} again, since nothing here depends on what it already holds. Add a watermark or an anti-join${refresh.model ? ' under is_incremental(), or a unique_key' : ''}.`,
      fixes: guard(refresh),
    });
  },
});

/** A count or a maximum, as in a log of runs. */
const addsOneRow = (refresh: TableRefresh): boolean =>
  refresh.step !== undefined &&
  lastScopesOf(refresh).every(
    (scope) => isSelect(scope) && !isGrouped(scope.owner) && aggregatesIn(scope.owner).length > 0,
  );

const isClearedElsewhere = ({ workspace, step }: TableRefresh): boolean =>
  step?.target !== undefined && habitsOf(workspace, step.target.key).some(({ habit }) => habit === 'cleared');

/** By the first id that the select copies, or else by its first time. */
function guard(refresh: TableRefresh): Fix[] {
  const [scope, another] = lastScopesOf(refresh);
  if (!scope || another || !isSelect(scope) || isGrouped(scope.owner)) return [];
  const { where, from } = scope.owner;
  const last = where ?? from.at(-1);
  const copies = refresh.output().list.flatMap((column) => {
    const selected = column.kind === 'passed' ? column.column : column;
    const isCopy = selected.kind === 'selected' && selected.expression.kind === 'column';
    return isCopy ? { name: column.name, value: selected.expression } : [];
  });
  const id = copies.find(({ name }) => namesId(name));
  const copy = id ?? copies.find(({ name }) => grainByName(name));
  const isDisjunction = conjunctsOf(where).some(
    (each) => each === where && each.kind === 'operation' && each.operator === 'or',
  );
  if (!copy || !last || isDisjunction) return [];
  const target = refresh.step?.target ? quote(refresh, refresh.step.target.name) : '{{ this }}';
  const value = quote(refresh, copy.value);
  const condition = id
    ? `not exists (select 1 from (select ${copy.name} as stored_key from ${target}) loaded where stored_key = ${value})`
    : `not exists (select 1 from (select max(${copy.name}) as watermark from ${target}) loaded where watermark >= ${value})`;
  const clause = `${where ? 'and' : 'where'} ${condition}`;
  return fixIn(refresh.names().sql, { title: `Load only rows with a new ${copy.name}`, safe: false }, [
    after(last, refresh.model ? `\n{% if is_incremental() %}\n${clause}\n{% endif %}` : `\n${clause}`),
  ]);
}
