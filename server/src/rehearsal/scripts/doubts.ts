// What a script relies on that no rehearsal can know, and that could make a difference untrue.
import { conditionsAmong } from '../../analysis/predicates/conditions';
import { relationsOf } from '../../analysis/predicates/flow';
import { tableGraphOf } from '../../analysis/lineage/table-graph';
import type { Span } from '../../base/source-file';
import type { Script } from '../../project/handles';
import { fills } from '../../semantic/effect';
import { loadOfScript, writesTo } from '../../semantic/load';
import { sqlOfScript } from '../../semantic/sql';
import { hasFixedName, tableId, type Table } from '../../semantic/table';
import { findAll } from '../../sql/walk';
import type { Stage } from '../stage';
import type { Parameters } from './parameters';
import type { Plan } from './plan';
import { isWithin } from './rewriting';

const STAGING = /(?:^|[._ ])(?:stg|stage|staging|staged|landing|tmp|temp|delta|batch|incoming)(?:$|[._ ])/;

function isEmptiedElsewhere(script: Script, table: Table, own: Plan): boolean {
  const vertex = tableGraphOf(script.workspace).find(script, table.name);
  const writers = vertex && 'writers' in vertex ? [...vertex.writers] : [];
  return writers
    .flatMap((writer) => writesTo(loadOfScript(writer), table).map((write) => ({ writer, write })))
    .filter(({ writer, write }) => writer !== script || !own.instructions.some(({ place }) => isWithin(write, place)))
    .some(({ write: { effect } }) => ['empty', 'drop', 'build', 'replace-table', 'delete'].includes(effect));
}

/** Each completes "the load also depends on". */
export function doubtsOf(script: Script, { world, outline }: Stage, plan: Plan, { fixed }: Parameters): string[] {
  const text = sqlOfScript(script).sql;
  const doubts = plan.unknown.map(({ place }) =>
    text
      .slice(place.start, place.end)
      .replace(/\s+/g, ' ')
      .replace(/^(.{60}).+/, '$1…'),
  );

  const decisive: Span[] = [
    ...conditionsAmong(outline.operations.flatMap(relationsOf)).map(({ expr }) => expr),
    ...plan.instructions.flatMap(({ statement, place }): readonly Span[] => {
      if (statement.kind === 'insert') return statement.partition;
      // The value of a variable, or the condition of a branch.
      return statement.kind === 'create' && statement.query && findAll(statement, 'select')[0]?.from.length === 0
        ? [place]
        : [];
    }),
  ];
  const isUsed = (use: Span): boolean =>
    decisive.some((span) => isWithin(use, span)) || !plan.instructions.some(({ place }) => isWithin(use, place));
  doubts.push(...fixed.filter(isUsed).map(({ written }) => `the value of ${written}`));

  const { write, operations, target } = outline;
  const looksAtStoredRows = operations.some(
    (each) => each.reads.some(({ table }) => tableId(table) === tableId(target)) && fills(each),
  );
  const takesAll =
    !looksAtStoredRows &&
    write.effect === 'append' &&
    world.bounds.length === 0 &&
    plan.consumed.every((table) => !isEmptiedBy(plan, table));
  const batch = world.inputs.find(
    ({ table, isLeading }) =>
      isLeading && (STAGING.test(table.name) || !hasFixedName(table.name) || isEmptiedElsewhere(script, table, plan)),
  );
  const addsUp = write.effect === 'upsert' && world.bounds.length === 0;
  if (batch && (takesAll || addsUp)) doubts.push(`whatever refills ${batch.name} between two runs`);
  if (!plan.rebuilds && write.effect === 'append' && !looksAtStoredRows && isEmptiedElsewhere(script, target, plan))
    doubts.push(`another script's removal of rows from ${target.name}`);
  for (const table of plan.consumed)
    if (!world.inputs.some((input) => input.id === tableId(table) && input.isLeading))
      doubts.push(`the rows that ${table.name} starts with`);
  if (
    world.bounds.some(
      ({ mover, isUpper, operator, limit }) =>
        mover === 'target' && isUpper && operator !== '=' && limit.kind !== 'column',
    )
  )
    doubts.push('how many runs it takes to catch up');
  return doubts;
}

const isEmptiedBy = ({ instructions }: Plan, table: Table): boolean =>
  instructions.some(({ steps }) =>
    steps.some(
      ({ effect, target }) =>
        (effect === 'empty' || effect === 'delete') && target && tableId(target.table) === tableId(table),
    ),
  );
