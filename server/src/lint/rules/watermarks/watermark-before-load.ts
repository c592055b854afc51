import { companionsOf, hasCompanion, type StepKind } from '../../../analysis/refresh/companions';
import { Names } from '../../../analysis/columns/names';
import { columnNamed } from '../../../analysis/columns/shape';
import { boundsOf, type Bound } from '../../../analysis/refresh/bounds';
import { isIncremental, type Companion, type TableRefresh } from '../../../analysis/refresh/description';
import { reachOfRefresh, tableReadsIn } from '../../../analysis/refresh/flow';
import { writtenByStatement } from '../../../analysis/refresh/of-statement';
import { MomentReader, type Moment } from '../../../analysis/refresh/time/moment';
import { settingOf } from '../../../analysis/refresh/time/variables';
import { loadsOfNode } from '../../../analysis/scripts/loads';
import { boundsIn } from '../../../analysis/scripts/ranges';
import { hasTarget } from '../../../semantic/scripts/steps';
import { mayBeSameTable } from '../../../semantic/scripts/table-facts';
import { tableNamed } from '../../../semantic/table';
import { valueTraitsOf } from '../../../dialects/value-traits';
import type { Expression } from '../../../sql/tree';
import { findAll } from '../../../sql/walk';
import { defineRule } from '../../rule';
import { placeIn } from '../refreshes/places';
import { nameOf, placeOf } from '../scripts/reporting';

const LOAD = `insert into order_log
select id, ordered_at from orders
where ordered_at > (select loaded_to from watermarks)`;

export const watermarkBeforeLoad = defineRule<TableRefresh>({
  name: 'watermark-before-load',
  severity: 'warning',
  summary: 'A table of watermarks is advanced before the load that it stands for, or to a later reading of the clock.',
  harm: `If the load fails after the watermark has moved, its rows are skipped for good. If the watermark is set to the
time after the load, the rows that arrived during the load are skipped. Read the clock once, load up to that time, and
then store it, in one transaction.`,
  silent: `What is set first is only the window's upper bound. The old value was read first, and one transaction holds
both statements. The engine's clock stands still during the transaction that holds both.`,
  bad: { files: { 'order_log.sql': `update watermarks set loaded_to = now();\n${LOAD};` } },
  good: {
    files: {
      'order_log.sql': `begin;\n${LOAD}\n  and ordered_at <= now();\nupdate watermarks set loaded_to = now();\ncommit;`,
    },
  },
  check(refresh, report) {
    if (!isIncremental(refresh) || (refresh.model && loadsOfNode(refresh.model).length === 0)) return;
    if (!hasCompanion(refresh, storesValues)) return;
    for (const bound of boundsOf(refresh).filter(({ side, from }) => side === 'lower' && from === 'table')) {
      const tables = new Set(bound.limit.columns.map(({ table }) => table.name));
      for (const companion of [...tables].flatMap((table) => [...companionsOf(refresh, storesValues, table)])) {
        const { step } = companion;
        const value = valueStoredBy(companion, bound);
        const harm = value && harmOf(refresh, bound, companion, value);
        if (!harm || !hasTarget(step) || isForAnotherLoad(refresh, bound, companion)) continue;
        report({
          ...placeOf(step),
          message: `${nameOf(step)} is advanced ${harm}`,
          links: [{ location: placeIn(refresh, bound.comparison).location, message: 'The load reads it here.' }],
        });
      }
    }
  },
});

const storesValues: StepKind = ({ effect }) => ['update', 'append', 'upsert', 'insert-new'].includes(effect);

/** One table holds a row for each load, and this update picks another row than the bound reads. */
function isForAnotherLoad(refresh: TableRefresh, { value }: Bound, { step: { statement } }: Companion): boolean {
  const constantsIn = (where: Expression | undefined) =>
    boundsIn(where).flatMap(({ column, value }) => (value.kind === 'literal' ? { column, text: value.value } : []));
  const lookup = settingOf(refresh.names().sql, value)?.step.statement ?? value;
  const read = findAll(lookup, 'select').flatMap(({ where }) => constantsIn(where));
  return constantsIn(statement.kind === 'update' ? statement.where : undefined).some((written) =>
    read.some(({ column, text }) => column === written.column && text !== written.text),
  );
}

/** What the statement puts into the column that the bound reads. */
function valueStoredBy({ step }: Companion, { limit }: Bound): Moment | undefined {
  const { sql, target, statement, effect } = step;
  const read = limit.columns.find(({ table }) => target && mayBeSameTable(table.name, target.key));
  if (!read) return undefined;
  const names = new Names(sql);
  const column = columnNamed(writtenByStatement(names, statement).list, read.name);
  const moment = column && new MomentReader(names).of(column);
  // A first value, or rows of a table that is no watermark.
  return moment?.base === 'constant' || (effect !== 'update' && moment?.base === 'row' && !moment.reading)
    ? undefined
    : moment;
}

function harmOf(
  refresh: TableRefresh,
  bound: Bound,
  { step, when, sharesTransaction }: Companion,
  value: Moment,
): string | undefined {
  const { name, dialect } = refresh;
  if (when === 'after') {
    const clock = value.base === 'clock' && value.floor === 'instant' && value.days === 0 ? value.reading : undefined;
    if (!clock || (refresh.step?.sql === step.sql && clock.start < refresh.step.statement.start)) return undefined;
    if (sharesTransaction && valueTraitsOf(dialect).transactionClocks?.includes(clock.name)) return undefined;
    return `to a second reading of the clock, so rows that arrive while ${name} loads are skipped for good. Read the clock once, and use that value in both statements.`;
  }
  // Taken from the target, it records a load that has succeeded.
  if (value.columns.some(({ table }) => refresh.isTarget(table))) return undefined;
  const readsNewValue = tableReadsIn(reachOfRefresh(refresh).scopes).some(({ table }) =>
    bound.limit.columns.some((column) => column.table.name === tableNamed(refresh.names().sql, table).name),
  );
  if (
    readsNewValue &&
    (value.base === 'clock' || value.reading) &&
    bound.limit.days === 0 &&
    value.days === 0 &&
    step.effect === 'update'
  )
    return `before the load of ${name} reads it, so the rows since the last run are skipped. Advance it after the load.`;
  if (
    sharesTransaction ||
    (readsNewValue && step.effect === 'append' && bound.limit.reading && isLogged(refresh, step))
  )
    return undefined;
  return `before ${name} is loaded, and outside its transaction: if the load fails, its rows are skipped for good. Advance it after the load, in one transaction with it.`;
}

/** A run that is logged first and marked as done later counts only from that mark. */
const isLogged = (refresh: TableRefresh, { target }: Companion['step']): boolean =>
  hasCompanion(refresh, storesValues, target?.key, ({ step, when }) => when === 'after' && step.effect === 'update');
