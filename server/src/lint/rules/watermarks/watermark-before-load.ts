import { hasSibling, siblingsOf } from '../../../analysis/increments/siblings';
import { boundsIn, type Bound } from '../../../analysis/predicates/bounds';
import { conditionsAmong } from '../../../analysis/predicates/conditions';
import { relationsOf, scansAmong } from '../../../analysis/predicates/flow';
import { boundsOf, watermarksOf, type RowBound } from '../../../analysis/predicates/row-bounds';
import type { TimeValue } from '../../../analysis/time/time-value';
import { storedValueOf } from '../../../analysis/time/timeline';
import { distinctBy } from '../../../base/distinct';
import { valueTraitsOf } from '../../../dialects/value-traits';
import { isIncremental, type Effect } from '../../../semantic/effect';
import { inOneTransaction } from '../../../semantic/scripts/step';
import { mayBeSameTable } from '../../../semantic/table';
import { assignmentOf } from '../../../semantic/variables';
import { relationsUnder, subqueriesIn } from '../../../semantic/walk';
import type { Operation, Write } from '../../../semantic/write';
import { placeOfStatement } from '../../places';
import { placeIn } from '../../refreshes/places';
import { defineRule } from '../../rule';

const LOAD = `insert into order_log
select id, ordered_at from orders
where ordered_at > (select loaded_to from watermarks)`;

export const watermarkBeforeLoad = defineRule<Write>({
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
  check(write, report) {
    if (!isIncremental(write.effect) || write.load.writes.length < 2) return;
    for (const bound of watermarksOf(write).filter(({ from }) => from === 'table')) {
      for (const { table, name } of distinctBy(bound.limit.columns, (column) => column.table.name)) {
        for (const advance of siblingsOf(write, { effects: STORING, on: table })) {
          const value = watermarkStoredBy(advance, name);
          const harm =
            value &&
            (advance.index > write.index ? harmAfter(write, advance, value) : harmBefore(write, bound, advance, value));
          if (!harm || isForAnotherLoad(write, bound, advance)) continue;
          report({
            ...placeOfStatement(advance),
            message: `${advance.name} is advanced ${harm}`,
            links: [{ location: placeIn(write, bound.comparison).location, message: 'The load reads it here.' }],
          });
        }
      }
    }
  },
});

const STORING: readonly Effect[] = ['update', 'append', 'upsert', 'insert-new'];

/** Undefined for a first value, and for the rows of a table that is no watermark. */
function watermarkStoredBy(advance: Operation, column: string): TimeValue | undefined {
  const value = storedValueOf(advance, column);
  const copiesRows = advance.effect !== 'update' && value?.base === 'row' && !value.reading;
  return value?.base === 'constant' || copiesRows ? undefined : value;
}

const constantsAmong = (bounds: readonly Bound[]) =>
  bounds.flatMap(({ subject, value, isEquality }) =>
    isEquality && subject.kind === 'column' && value.kind === 'literal'
      ? { key: subject.column.key, text: value.value }
      : [],
  );

/** One table holds a row for each load, and this update picks another row than the bound reads. */
function isForAnotherLoad({ lowered }: Write, { value }: Bound, advance: Operation): boolean {
  const assignment = value.kind === 'parameter' ? assignmentOf(lowered, value) : undefined;
  const lookups =
    assignment?.statement.kind === 'select' ? [assignment.statement.rows] : subqueriesIn(assignment?.value ?? value);
  const read = constantsAmong(conditionsAmong(relationsUnder(lookups)).flatMap(({ expr }) => boundsIn(lowered, expr)));
  const written = advance.effect === 'update' ? constantsAmong(boundsOf(advance)) : [];
  return written.some((each) => read.some(({ key, text }) => key === each.key && text !== each.text));
}

function harmAfter(write: Write, advance: Operation, value: TimeValue): string | undefined {
  const clock = value.base === 'clock' && value.floor === 'instant' && value.days === 0 ? value.reading : undefined;
  if (!clock || (write.lowered === advance.lowered && clock.start < write.start)) return undefined;
  const standsStill = valueTraitsOf(write.load.dialect).transactionClocks?.includes(clock.spelling);
  if (standsStill && inOneTransaction(write, advance)) return undefined;
  return `to a second reading of the clock, so rows that arrive while ${write.name} loads are skipped for good. Read the clock once, and use that value in both statements.`;
}

function harmBefore(write: Write, { limit }: RowBound, advance: Operation, value: TimeValue): string | undefined {
  // Taken from the target, it records a load that has succeeded.
  if (value.columns.some(({ table }) => mayBeSameTable(table, write.target))) return undefined;
  const readsNewValue = scansAmong(relationsOf(write)).some((scan) =>
    limit.columns.some(({ table }) => mayBeSameTable(table, scan.table)),
  );
  const isLatest = (value.base === 'clock' || value.reading) && value.days === 0 && limit.days === 0;
  if (readsNewValue && isLatest && advance.effect === 'update')
    return `before the load of ${write.name} reads it, so the rows since the last run are skipped. Advance it after the load.`;
  // A run that is logged first and marked as done later counts only from that mark.
  const isMarkedLater = (): boolean =>
    hasSibling(write, { effects: ['update'], on: advance.target }, ({ index }) => index > write.index);
  const isLogged = readsNewValue && advance.effect === 'append' && limit.reading && isMarkedLater();
  if (isLogged || inOneTransaction(write, advance)) return undefined;
  return `before ${write.name} is loaded, and outside its transaction: if the load fails, its rows are skipped for good. Advance it after the load, in one transaction with it.`;
}
