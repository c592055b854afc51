import { grouped } from '../../base/grouped';
import { query } from '../../base/query';
import type { Location } from '../../base/source-file';
import type { Script } from '../../project/handles';
import type { Routine } from '../../sql/statement-tree';
import { walk } from '../../sql/walk';
import { namesOfScript, type Names } from '../columns/names';
import { mayBothRun, type Step } from '../../semantic/scripts/step';
import { stepsOf } from '../../semantic/scripts/steps';
import { appendPattern } from './appends';
import { changePattern, replacementPattern } from './changes';
import { Load } from './load';
import { PATTERNS, type Pattern, type PatternId } from './pattern';
import { vaultTablesOfScript } from '../hashes/vault-table';
import { isStage, vaultPattern } from './vault';
import { usesWatermarkTable } from './watermarks';
import { wholeTablePattern } from './whole-tables';
import { writesOf, type Write } from './writes';

interface PatternUse {
  readonly pattern: Pattern;
  /** The refreshed table, by the key that the script's steps give it. */
  readonly table: string;
  /** The first statement that takes part. */
  readonly location: Location;
}

const TRIGGER_ROW = /^:?(old|new|inserted|deleted)\b/i;

/** An insert of the row that fired a trigger. Postgres puts it in a function that the trigger calls. */
function logsChange({ sql }: Names, routine: Routine | undefined, { statement, action }: Write): boolean {
  if (action !== 'insert' || (routine?.object !== 'trigger' && routine?.object !== 'function')) return false;
  let found = false;
  walk(statement, (node) => {
    const isName = ['column', 'table', 'parameter', 'field'].includes(node.kind);
    found ||= isName && TRIGGER_ROW.test(sql.sql.slice(node.start, node.end));
  });
  return found;
}

function patternOfLoad(script: Script, load: Load): PatternId | undefined {
  if (load.isWorkTable) return undefined;
  const whole = wholeTablePattern(load);
  if (whole) return whole;
  const changed = changePattern(load) ?? (usesWatermarkTable(load) ? 'watermark-table' : replacementPattern(load));
  if (changed) return changed;
  if (load.writes.every((write) => write.action === 'create' && isStage(load, write))) return 'stage';
  if (load.that('update').length > 0) return undefined;
  return (
    vaultPattern(vaultTablesOfScript(script).find(({ write }) => write.target.name === load.id)) ?? appendPattern(load)
  );
}

/** The tables that are loaded in one way or another, as a condition decides. */
function undecidedTables(steps: readonly Step[]): Set<string | undefined> {
  const guarded = grouped(
    steps.filter(({ guard }) => guard),
    ({ target }) => target?.key,
  );
  const differ = (own: Step[]) => own.some((step) => own[0] && !mayBothRun(own[0], step));
  return new Set([...guarded].filter(([, own]) => differ(own)).map(([key]) => key));
}

/** One for each table whose statements show a pattern, and again for each procedure that loads it. */
export const patternsOfScript = query((script: Script): readonly PatternUse[] => {
  const names = namesOfScript(script);
  const usual = stepsOf(names.sql).filter(({ inHandler }) => !inHandler);
  return [...grouped(usual, ({ routine }) => routine)].flatMap(([routine, steps]) => {
    const undecided = undecidedTables(steps);
    return Load.of(steps.flatMap((step) => writesOf(names, step))).flatMap((load) => {
      const isLog = load.writes.some((write) => logsChange(names, routine, write));
      const id = isLog ? 'change-trigger' : !undecided.has(load.id) && patternOfLoad(script, load);
      const [first] = load.writes;
      if (!id || !first) return [];
      return { pattern: PATTERNS[id], table: load.id, location: names.sql.map.originOf(first.statement).location };
    });
  });
});
