import type { RuleSet, RuleText } from '../rule';

export const failedRehearsal: RuleText = {
  name: 'failed-rehearsal',
  severity: 'warning',
  summary: 'A load was run on made-up rows, and its table ended up wrong.',
  harm: `The message gives the scenario and the row. \`refresh-lens rehearse\` prints the runs that lead to it.
Repair the load or, if the scenario cannot happen, correct what the input declares.`,
  silent: `An ignore comment has silenced a warning of the same harm. \`check\` does not rehearse, so this finding comes only
from \`rehearse\` and from the editor.`,
};

/** A rehearsal takes DuckDB and time, so no check of a file runs it. */
export const rehearsalRules: RuleSet = { title: 'Rehearsal', rules: [failedRehearsal], checksIn: () => [] };
