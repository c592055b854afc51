// The page is generated. `npm run docs` rewrites it.
import { expect, test } from 'vitest';
import { CONVENTIONS, PERIOD_FILLERS } from '../../server/src/analysis/conventions';

const INTRO = `# Conventions

A fact about a column is **declared** (a type, a test, a key, or a convention below), **inferred** from SQL, or
**guessed** from its name. A guess can turn a warning into a note, or add a note, and the note says so. It never hides a
finding, and never causes an error or a warning.

Say what your names mean in [\`refresh-lens.yml\`](projects.md#refresh-lensyml). That counts as declared, so it can both
settle a finding and raise one.

\`\`\`yaml
conventions:
  event: [receipt_no] # the rows of one receipt arrive together
  day: ['*_datum', '!due_date'] # and due_date is not known to be a whole day
\`\`\`

A name is read as whole words, in any case: \`OrderId\`, \`ORDER_ID\` and \`order_id\` are the same, and \`paid\` is no \`id\`. A
\`*\` at either end stands for any number of words, or none. \`!\` makes an exception, and the last pattern that fits decides.
A name that fits none of yours is left to the guesses. An entry of \`overrides\` may have conventions too, and its list
replaces the earlier one.

One guess is from a pair of names: \`block_id\` in a table that has \`block_timestamp\` is taken for the id of one event. \`event: ['!block_id']\` says that it is not.

The \`period-…\` conventions are for [a script's parameters](rehearsal.md#parameters). Before their form is guessed, the words for a start or an end
are taken out of the name, and so are the following, which makes \`run_date\` a date of the run and \`birth_date\` not: ${[...PERIOD_FILLERS].map((word) => `\`${word}\``).join(', ')}.

| Convention | A name that fits is taken for | Guessed from |
| --- | --- | --- |`;

test('the page of conventions', async () => {
  const rows = Object.entries(CONVENTIONS).map(
    ([name, { meaning, patterns }]) => `| \`${name}\` | ${meaning} | \`${patterns.replace(/\s+/g, ' ')}\` |`,
  );
  await expect(`${[INTRO, ...rows].join('\n')}\n`).toMatchFileSnapshot('../../docs/conventions.md');
});
