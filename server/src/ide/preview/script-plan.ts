// The plan of a script: its statements as they are sent, each with what it does.
import { patternsOfScript } from '../../analysis/patterns/of-script';
import type { Location } from '../../base/source-file';
import type { Outcome } from '../../compile/outcome';
import { sentScript, shownValuesOf } from '../../compile/script';
import type { PlanStep } from '../../plan/job';
import { stepsText } from '../../plan/text';
import type { Script } from '../../project/handles';
import { fileName } from '../../project/paths';
import type { Effect } from '../../semantic/effect';
import { loadOfScript } from '../../semantic/load';
import { loweredScript } from '../../semantic/lowered';
import type { Statement } from '../../semantic/statement';
import type { Operation } from '../../semantic/write';

export interface ScriptPlan extends Outcome {
  /** The pattern of each table that it loads. */
  readonly sentence: string;
  readonly steps: readonly (PlanStep & { readonly location: Location })[];
}

/** Each is followed by the table's name. */
const ACTIONS: Partial<Record<Effect, string>> = {
  append: 'Add rows to',
  upsert: 'Add and update rows of',
  'insert-new': 'Add the new keys to',
  'replace-partitions': 'Replace partitions of',
  'replace-where': 'Replace a range of',
  'replace-table': 'Replace all rows of',
  update: 'Update rows of',
  delete: 'Delete rows from',
  empty: 'Empty',
  partition: 'Change the partitions of',
  create: 'Create',
  build: 'Build',
  view: 'Create the view',
  drop: 'Drop',
  rename: 'Rename',
  exchange: 'Swap',
  alter: 'Alter',
  analyze: 'Gather statistics on',
};

function titleOf(statement: Statement, operations: readonly Operation[]): string {
  if (statement.kind === 'routine') return `Define ${statement.name}`;
  if (statement.kind === 'transaction') return 'Start or end a transaction';
  const actions = operations.flatMap(({ effect, target, name }) =>
    target && ACTIONS[effect] ? `${ACTIONS[effect]} ${name}` : [],
  );
  if (operations.some(({ effect }) => effect === 'unknown')) actions.push('Run what we cannot follow');
  return [...new Set(actions)].join('; ') || (statement.kind === 'select' ? 'Run a query' : 'Change no table');
}

const OF_ORDINARY_DAY =
  "The template branches on the date, and these are the steps of an ordinary day. The compiled SQL has the latest run's.";

export function planOfScript(script: Script): ScriptPlan {
  const { sql, statements } = loweredScript(script);
  const { operations } = loadOfScript(script);
  const shownValues = shownValuesOf(script);
  const withDates = (text: string): string => text.replace(/\{\{[^{}]*\}\}/g, (tag) => shownValues?.get(tag) ?? tag);
  let next = 0;
  const steps = statements.map((statement) => {
    const first = next;
    while ((operations[next]?.start ?? Infinity) < statement.end) next++;
    return {
      title: withDates(titleOf(statement, operations.slice(first, next))),
      sql: withDates(sql.sql.slice(statement.start, statement.end)),
      location: sql.map.originOf(statement).location,
    };
  });
  const patterns = patternsOfScript(script).map(({ table, pattern }) => `${withDates(table)}: ${pattern.title}.`);
  const { unknowns, assumptions, errors } = sentScript(script);
  const ofOrdinaryDay = { message: OF_ORDINARY_DAY, location: sql.map.source, calls: [] };
  return {
    sentence: patterns.join(' '),
    steps,
    unknowns,
    assumptions: shownValues ? assumptions : [ofOrdinaryDay],
    errors,
  };
}

export function scriptPlanText(script: Script): string {
  const { sentence, assumptions, ...plan } = planOfScript(script);
  const notes = assumptions.map(({ message }) => message);
  return stepsText([fileName(script.path), ...(sentence === '' ? [] : [sentence])], { ...plan, notes });
}
