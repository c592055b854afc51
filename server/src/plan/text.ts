import type { Node } from '../project/handles';
import type { Outcome } from '../compile/outcome';
import type { Run } from '../compile/run-pass';
import type { PlanStep } from './job';
import { planOf } from './plan';

const RUN_TITLES: Record<Run, string> = {
  first: 'first run',
  incremental: 'incremental run',
  'full-refresh': 'full refresh',
};

/** The user's names may hold line breaks, and must not end the comment. */
export const comment = (text: string): string => text.replace(/^/gm, '-- ');

function terminated(sql: string): string {
  const mayEndInComment = /--[^\n]*$/.test(sql);
  return mayEndInComment ? `${sql}\n;` : sql.endsWith(';') ? sql : `${sql};`;
}

const stepText = ({ title, sql }: PlanStep, index: number): string =>
  comment(`${index + 1}. ${title}`) + (sql === undefined ? '' : `\n${terminated(sql)}`);

interface Described extends Pick<Outcome, 'unknowns' | 'errors'> {
  readonly steps: readonly PlanStep[];
  readonly notes: readonly string[];
}

/** The steps as a SQL script, with all else in comments. */
export function stepsText(titles: readonly string[], { steps, notes, unknowns, errors }: Described): string {
  const heading = [
    ...titles,
    ...errors.map(({ message }) => `Error: ${message}`),
    ...notes.map((note) => `Note: ${note}`),
    ...new Set(unknowns.map(({ label, reason }) => `Unknown (${label}): ${reason}`)),
  ];
  return `${[heading.map(comment).join('\n'), ...steps.map(stepText)].join('\n\n')}\n`;
}

/** `pattern` names the refresh pattern, where one is recognised. */
export function planText(node: Node, run: Run, pattern?: string): string {
  const plan = planOf(node, run);
  return stepsText([`${node.name}: ${RUN_TITLES[run]}${pattern ? ` (${pattern})` : ''}`, plan.sentence], plan);
}
