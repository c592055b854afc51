import { insertsValues } from '../../../analysis/scripts/inserted-rows';
import { changesOfLoad, stepsOfLoad, type Load } from '../../../analysis/scripts/loads';
import { clearsWhole, reloadsIn } from '../../../analysis/scripts/reloads';
import { fills, type TableStep } from '../../../semantic/scripts/step';
import { mayBeSameTable } from '../../../semantic/scripts/table-facts';
import { lifetimeOf, liveKeyOf } from '../../../semantic/scripts/work-tables';
import { grouped } from '../../../base/grouped';
import { referencesOn } from '../../../dialects/engines';
import { statisticsStatement } from '../../../dialects/idioms/statements';
import { fixIn, ownTextOf } from '../../fix-in';
import { defineRule, type Fix } from '../../rule';
import { addingAfter } from './fixes/edits';
import { hasKnownEnd } from './fixes/steps-in-a-row';
import { nameOf, placeOf } from './reporting';
import { overwrites } from '../../../semantic/effect';

export const staleStatistics = defineRule<Load>({
  name: 'stale-statistics',
  severity: 'info',
  summary: 'A table is rebuilt and its statistics are not, on an engine that leaves them to you.',
  harm: `Impala, Netezza and Vertica plan joins from statistics that they do not keep up to date. After a rebuild the
planner works from old figures or none, and may pick a far slower plan. Gather them at the end of the load.`,
  silent:
    'The table is temporary or is dropped later; a later call may gather them; or Netezza does so itself, on `CREATE TABLE AS`.',
  bad: { engine: 'impala', files: { 'sales.sql': 'insert overwrite table mart.sales select * from raw.sales;' } },
  good: {
    engine: 'impala',
    files: { 'sales.sql': 'insert overwrite table mart.sales select * from raw.sales;\ncompute stats mart.sales;' },
  },
  references: referencesOn('statistics'),
  check(load, report) {
    const { statistics } = load.dialect;
    if (!statistics || load.origin !== 'script') return;
    const reloading = new Set(
      load.parts.flatMap(reloadsIn).flatMap(({ cleared, filledBy }) => (cleared.some(clearsWhole) ? filledBy : [])),
    );
    const gatherings = stepsOfLoad(load).filter(({ effect }) => effect === 'analyze' || effect === 'unknown');
    const fillings = changesOfLoad(load).filter((step) => fills(step) && !insertsValues(step));
    for (const [lifetime, steps] of grouped(fillings, ({ sql, target }) => lifetimeOf(sql, target))) {
      const last = steps.at(-1);
      if (!last || !lifetime || lifetime.temporary || lifetime.dropped) continue;
      const isNew = lifetime.created?.statement.kind === 'create' && !lifetime.created.statement.ifNotExists;
      if (!isNew && !steps.some((step) => overwrites(step.effect) || reloading.has(step))) continue;
      if (last.effect === 'build' && statistics.gatheredOnCreateAs) continue;
      const live = liveKeyOf(last.sql, last.target);
      if (
        gatherings.some(
          ({ index, sql, target }) => index > last.index && (!target || mayBeSameTable(liveKeyOf(sql, target), live)),
        )
      )
        continue;
      const message = `${nameOf(last)} is rebuilt here, and ${load.dialect.title} will plan queries on it without fresh statistics. Gather them after the load.`;
      report({ ...placeOf(last), message, fixes: gatherAfter(last) });
    }
  },
});

function gatherAfter(step: TableStep): Fix[] {
  const { sql, statement, target, inBlock, guard } = step;
  const table = ownTextOf(sql, target.name);
  // Gathering them commits on some engines and is refused in a transaction on others.
  const isInTransaction = step.transaction !== undefined || step.afterInterruption;
  if (inBlock || guard || isInTransaction || table === undefined || !hasKnownEnd(step)) return [];
  const gathering = statisticsStatement(sql.dialect, table);
  return fixIn(sql, { title: 'Gather statistics after the load', safe: !sql.dialect.transactions?.begin }, [
    addingAfter(sql, statement, gathering),
  ]);
}
