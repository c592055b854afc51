import { clearsWhole, reloadsIn } from '../../../analysis/scripts/reloads';
import { grouped } from '../../../base/grouped';
import { referencesOn } from '../../../dialects/engines';
import { statisticsStatement } from '../../../dialects/idioms/statements';
import { creates, fills, overwrites } from '../../../semantic/effect';
import { operationsThat, type Load } from '../../../semantic/load';
import { liveTableOf } from '../../../semantic/scripts/lifetimes';
import { hasKnownEnd } from '../../../semantic/writes/statement-text';
import { mayBeSameTable } from '../../../semantic/table';
import type { Write } from '../../../semantic/write';
import { insertsValues } from '../../../semantic/writes/values';
import { fixIn, ownTextOf } from '../../fix-in';
import { addingAfter } from '../../fixes/statement-edits';
import { placeOfStatement } from '../../places';
import { defineRule, type Fix } from '../../rule';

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
    if (!statistics) return;
    const reloading = new Set(
      reloadsIn(load).flatMap(({ cleared, filledBy }) => (cleared.some(clearsWhole) ? filledBy : [])),
    );
    const startsAfresh = (write: Write): boolean => {
      const { effect, statement } = write;
      return creates(effect)
        ? statement?.kind === 'create' && !statement.ifNotExists
        : overwrites(effect) || reloading.has(write);
    };
    const ofScript = load.writes.filter(({ origin }) => origin === 'script');
    for (const [lifetime, writes] of grouped(ofScript, (write) => write.lifetime)) {
      if (!lifetime || lifetime.isTemporary || lifetime.droppedAt !== undefined || !writes.some(startsAfresh)) continue;
      const last = writes.findLast((write) => fills(write) && !insertsValues(write));
      if (!last || (last.effect === 'build' && statistics.gatheredOnCreateAs) || mayBeAnalyzedAfter(last)) continue;
      const message = `${last.name} is rebuilt here, and ${load.dialect.title} will plan queries on it without fresh statistics. Gather them after the load.`;
      report({ ...placeOfStatement(last), message, fixes: gatherAfter(last) });
    }
  },
});

function mayBeAnalyzedAfter(write: Write): boolean {
  const live = liveTableOf(write.target, write.lifetime);
  return (['analyze', 'unknown'] as const).some((effect) =>
    operationsThat(write.load, effect).some(
      ({ index, target, lifetime }) =>
        index > write.index && (!target || mayBeSameTable(liveTableOf(target, lifetime), live)),
    ),
  );
}

function gatherAfter(write: Write): Fix[] {
  const { sql } = write.lowered;
  const table = write.targetSpan && ownTextOf(sql, write.targetSpan);
  // Gathering them commits on some engines and is refused in a transaction on others.
  const isInTransaction = write.transaction !== undefined || write.afterInterruption;
  if (write.inBlock || write.guard || isInTransaction || table === undefined || !hasKnownEnd(write)) return [];
  return fixIn(sql, { title: 'Gather statistics after the load', safe: !sql.dialect.transactions?.begin }, [
    addingAfter(sql, write, statisticsStatement(sql.dialect, table)),
  ]);
}
