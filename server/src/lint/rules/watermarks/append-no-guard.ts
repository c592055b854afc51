import { writtenColumn, type TableRefresh } from '../../../analysis/refresh/description';
import { aggregatesIn, isGrouped, isSelect, lastScopesOf, type SelectScope } from '../../../analysis/refresh/flow';
import { appendsBlindly, dependsOnRun, isFullyKnown, sourceKeepsRows } from '../../../analysis/refresh/guards';
import { provedKeyOf, singleSourceOf, treatsRowsAlone } from '../../../analysis/refresh/row-identity';
import { habitsOf } from '../../../analysis/refresh/table-habits';
import { after, fixIn, ownTextOf } from '../../fix-in';
import { defineRule, type Fix } from '../../rule';
import { takesConjunct } from '../refreshes/edits';
import { incrementalSql, keyedModelExample } from '../refreshes/examples';
import { placeOfRefresh } from '../refreshes/places';

export const appendNoGuard = defineRule<TableRefresh>({
  name: 'append-no-guard',
  severity: 'warning',
  summary: 'A load appends, and nothing in it tells new rows from those that it has loaded before.',
  harm: `Each run adds every row of the source again. Select only what is new, by a watermark or an anti-join with the
target, or give the model a \`unique_key\`. The fix adds an anti-join where a \`unique\` test or a constraint proves the
key.`,
  silent: `The SQL depends on the target, the clock or a variable, or part of it is unknown. A hook or another statement
clears the target or the source. In a script: the rows are \`VALUES\`, or the source may be a staging table, which is
assumed unless the workspace's scripts add to it and never clear it.`,
  bad: keyedModelExample('order_log', incrementalSql('', 'id, amount')),
  good: keyedModelExample(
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

/** Only by a key that is proved: any other column would keep out new rows that share its value with a stored one. */
function guard(refresh: TableRefresh): Fix[] {
  const { sql } = refresh.names();
  const source = singleSourceOf(refresh.names(), refresh.root());
  const key = source && provedKeyOf(refresh);
  const [scope] = source?.scopes ?? [];
  if (!key || !scope || !treatsRowsAlone(scope) || !takesConjunct(scope.owner.where)) return [];
  const { where, from } = scope.owner;
  const last = where ?? from.at(-1);
  const target = refresh.step?.target ? ownTextOf(sql, refresh.step.target.name) : '{{ this }}';
  const values = key.flatMap((name) => copiedValueOf(refresh, scope, name) ?? []);
  if (!last || target === undefined || values.length < key.length) return [];
  // The stored columns get names of their own, so that the source's need no qualifier.
  const stored = key.map((name) => `${name} as stored_${name}`).join(', ');
  const matches = key.map((name, position) => `stored_${name} = ${values[position]}`).join(' and ');
  const clause = `${where ? 'and' : 'where'} not exists (select 1 from (select ${stored} from ${target}) loaded where ${matches})`;
  return fixIn(sql, { title: `Load only rows with a new ${key.join(', ')}`, safe: false }, [
    after(last, refresh.model ? `\n{% if is_incremental() %}\n${clause}\n{% endif %}` : `\n${clause}`),
  ]);
}

/** The column of the select's input that it gives under that name. */
function copiedValueOf(refresh: TableRefresh, scope: SelectScope, name: string): string | undefined {
  const column = writtenColumn(refresh, name);
  if (column?.kind === 'passed' && column.scope === scope) return name;
  const selected = column?.kind === 'passed' ? column.column : column;
  const isCopy = selected?.kind === 'selected' && selected.expression.kind === 'column';
  return isCopy ? ownTextOf(refresh.names().sql, selected.expression) : undefined;
}
