import { grouped } from '../../base/grouped';
import { query } from '../../base/query';
import type { Location } from '../../base/source-file';
import type { Script } from '../../project/handles';
import { creates } from '../../semantic/effect';
import { loadOfScript } from '../../semantic/load';
import { mayBothRun } from '../../semantic/scripts/step';
import { lastPartOf, type Table } from '../../semantic/table';
import { exprsOf, findIn } from '../../semantic/walk';
import type { Write } from '../../semantic/write';
import { vaultTablesOfScript } from '../hashes/vault-table';
import { relationsOf } from '../predicates/flow';
import { appendPattern, usesWatermarkTable } from './appends';
import { changePattern, replacementPattern } from './changes';
import { PATTERNS, type Pattern, type PatternId } from './pattern';
import { inserts, Target } from './target';
import { isStage, vaultPattern } from './vault';
import { wholeTablePattern } from './whole-tables';

interface PatternUse {
  readonly pattern: Pattern;
  /** The name of the refreshed table. */
  readonly table: Table['name'];
  /** The first statement that takes part. */
  readonly location: Location;
}

/** The engines' names for the rows that fired a trigger, as a table or as a variable. */
const TRIGGER_ROW = /^:?(?:old|new|inserted|deleted)(?:\.|$)/i;

/** An insert of the row that fired a trigger. Postgres puts it in a function that the trigger calls. */
function logsChange(write: Write): boolean {
  const object = write.routine?.object;
  if (!inserts(write) || (object !== 'trigger' && object !== 'function')) return false;
  if (write.reads.some(({ table }) => TRIGGER_ROW.test(lastPartOf(table.name)))) return true;
  const exprs = relationsOf(write).flatMap(exprsOf);
  const names = exprs.flatMap((expr) => [...findIn(expr, 'parameter'), ...findIn(expr, 'column')]);
  return names.some(({ start, end }) => TRIGGER_ROW.test(write.lowered.sql.sql.slice(start, end)));
}

/** It is loaded in one way or another, as a condition decides. */
function isUndecided({ writes }: Target): boolean {
  const [first, ...others] = writes.filter(({ guard }) => guard);
  return first !== undefined && others.some((write) => !mayBothRun(first, write));
}

function patternOf(script: Script, target: Target): PatternId | undefined {
  if (target.writes.some(logsChange)) return 'change-trigger';
  if (isUndecided(target) || target.isWorkTable) return undefined;
  const whole = wholeTablePattern(target);
  if (whole) return whole;
  const changed =
    changePattern(target) ?? (usesWatermarkTable(target) ? 'watermark-table' : replacementPattern(target));
  if (changed) return changed;
  if (target.writes.every((write) => creates(write.effect) && isStage(write))) return 'stage';
  if (target.rowChanges('update').length > 0) return undefined;
  return (
    vaultPattern(vaultTablesOfScript(script).find(({ write }) => write.target === target.table)) ??
    appendPattern(target)
  );
}

/** One for each table whose statements show a pattern, and again for each procedure that loads it. */
export const patternsOfScript = query((script: Script): readonly PatternUse[] => {
  const usual = loadOfScript(script).writes.filter(({ inHandler }) => !inHandler);
  const targets = [...grouped(usual, ({ routine }) => routine).values()].flatMap((writes) => Target.among(writes));
  return targets.flatMap((target) => {
    const id = patternOf(script, target);
    const [first] = target.writes;
    if (!id || !first) return [];
    return {
      pattern: PATTERNS[id],
      table: target.table.name,
      location: first.lowered.sql.map.originOf(first).location,
    };
  });
});
