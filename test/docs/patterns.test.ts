// docs/patterns.md is generated from snippets/. `npm run docs` rewrites it.
import { expect, test } from 'vitest';
import { FAMILIES } from '../../server/src/analysis/patterns/pattern';
import { ADAPTERS } from '../../server/src/dialects/adapters/adapters';
import { dialects } from '../../server/src/dialects/engines';
import { idiomsOf } from '../../server/src/dialects/idioms/of-dialect';
import { allSnippets, snippetNamed } from '../../server/src/snippets/catalog';
import { newFileKindOf } from '../../server/src/snippets/new-file';
import { completionsIn, snippetsFor } from '../snippets/typing';
import { RUN, UNREAD } from '../snippets/unread';

const table = (head: string[], rows: string[][]) =>
  [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

const names = (snippets) => snippets.map(({ name }) => `\`${name}\``).join(', ');

const byHand = allSnippets().filter((snippet) => !snippet.package);
const engines = Object.values(dialects).filter(({ name }) => name !== 'generic');

/** `all`, or the shorter of the two ways to list some. */
function someOf(all: string[], has: (name: string) => boolean) {
  const [present, absent] = [true, false].map((wanted) =>
    all.filter((name) => has(name) === wanted).map((name) => dialects[name].title),
  );
  if (present.length === 0 || absent.length === 0) return present.length === 0 ? 'no' : 'all';
  return present.length <= absent.length ? present.join(', ') : `all but ${absent.join(', ')}`;
}

const CREATES = {
  snapshot: 'a snapshot',
  reader: 'a view',
  yaml: 'properties',
  hook: 'a post-hook',
  operation: 'an operation',
};

const offeredInModel = new Map(
  ADAPTERS.map(({ name }) => [
    name,
    completionsIn({ 'models/a.sql': '‸' }, { adapter: name }).map(({ label }) => label),
  ]),
);

function inDbt(snippet) {
  if (snippet.inDbt) return `as ${names(snippet.inDbt.map(snippetNamed)).replace(', ', ' or ')}`;
  const adapters = someOf([...offeredInModel.keys()], (adapter) =>
    offeredInModel.get(adapter).includes(snippet.prefix),
  );
  const created = CREATES[snippet.macro ?? newFileKindOf(snippet)];
  return created ? `${adapters}: creates ${created}` : adapters;
}

const whereOf = (snippet) => [
  someOf(
    engines.map((dialect) => dialect.name),
    (dialect) => snippetsFor(dialect).has(snippet.name),
  ),
  inDbt(snippet),
];

function sectionOf([family, job]: string[]) {
  const snippets = byHand.filter(({ pattern }) => pattern.family === family);
  const compared = snippets.filter(({ history }) => history);
  return [
    `### ${job}`,
    table(
      ['Pattern', 'Choose it when', 'What it costs', 'Scripts', 'dbt'],
      snippets.map((each) => [`**${each.title}** \`${each.prefix}\``, each.when, each.cost, ...whereOf(each)]),
    ),
    table(
      ['Pattern', 'History kept', 'Deletes in the source', 'Rerun', 'Readers see meanwhile'],
      compared.map(({ title, history, deletes, rerun, readers }) => [title, history, deletes, rerun, readers]),
    ),
  ].join('\n\n');
}

function checksOf(dialect) {
  const count = snippetsFor(dialect.name).size;
  const unread = (UNREAD[dialect.name] ?? []).map((name) => ({ name }));
  const checked = RUN.includes(dialect.name) ? `${count} run` : `${count - unread.length} parsed`;
  return [dialect.title, checked, names(unread), idiomsOf(dialect).assumes ?? ''];
}

const packageOf = (suffix: string) =>
  someOf(
    ADAPTERS.map(({ name }) => name),
    (adapter) => snippetsFor(adapter, 'model').has(`hub-${suffix}`),
  );

test('the page on patterns', async () => {
  const page = `<!-- Generated from snippets/ by test/docs/patterns.test.ts. \`npm run docs\` rewrites it. -->

# Refresh patterns

A pattern is a known way to refresh a table. Each has a snippet, written for the file's dialect or the project's adapter. The same patterns are named in hovers, code lenses, the graph and the plan.

## Insert one

| To | Do |
| --- | --- |
| Insert a pattern that you know | Type its prefix, such as \`refresh-scd2\`, at the start of a line. Where a statement starts, \`scd2\` is enough. |
| Search by the job to be done | Run *Insert Refresh Pattern*, and type words in any order, such as \`SCD type 2\`, \`CDC\` or \`retention\`. Where the engine cannot do a pattern, the list offers the nearest one that it can. |
| Have the columns filled in | Add a colon and the source: \`refresh-merge:stg_orders\`. Without one, the source is the last table that the script creates above the cursor, or a model's only parent. |
| Give the key, of one column or several | Add each column after a further colon: \`refresh-merge:stg_lines:order_id:line_no\`. The table need not be one that a file describes. |
| Make a table model incremental | Choose *Make incremental* on its \`config\` call or first line. It needs a key and a column such as \`updated_at\`, and is offered only where no row can go stale: the model and those before it each copy one table, with no join, filter, total or clock. It is [rehearsed first](rehearsal.md#fixes-and-refactorings), and says what it gives up, such as rows that are deleted at the source. |

You type each table and key once, and the snippet repeats it. Tab goes to the next stop even while a suggestion shows, and Enter takes the suggestion.

A snippet that is filled in from a table names only that table's columns. The key is the shortest that a test, a \`unique_key\` or a constraint declares, of one column or several, or else \`id\`, or one named after the table. The time column is picked by its name. Check both. Where no column seems to fit, the snippet has a blank, such as \`<time column>\`, which no engine runs until you fill it in.

A snippet that loads by key expects one source row for each key, and no NULL key. One that needs a table of a particular shape creates it from the source's column types.

## In a dbt model

A pattern that is not a model's own query creates what it needs, named after the model. The tables below say which.

| It becomes | Where | It runs |
| --- | --- | --- |
| A snapshot | The project's snapshot folder | With \`dbt snapshot\` or \`dbt build\` |
| A view of the model, or properties | Beside the model | With the project |
| A post-hook | A macro, and a \`config\` line at the top of the model | After each build of the model, which must store a table |
| An operation | A macro | By hand, with \`dbt run-operation\` |

A macro sends the statements of the script one at a time, and dbt stops at the first that fails. On Postgres and DuckDB, dbt's transaction then undoes the others.

## Choose one

${Object.entries(FAMILIES).map(sectionOf).join('\n\n')}

Each Data Vault snippet also has a form for two packages. Add \`-automatedv\` (${packageOf('automatedv')}) or \`-datavault4dbt\` (${packageOf('datavault4dbt')}) to its prefix.

## How a pattern is recognised

A pattern is recognised by the structure of the compiled SQL and by the strategy that dbt will use. The most specific pattern is named: a merge that keeps a column's previous value is type 3. A script that shows none gets no name, and a model keeps that of its strategy or materialization.

A hub, link or satellite is named when a package macro fills it, or when its hashes can be traced: through models, or within one script. A stage, hub or link written by hand must also have a record source column.

## What was checked

\`npm test\` loads the snippets marked *run* with new, changed, deleted and late rows and NULLs, repeats each load that is safe to rerun, and compares the rows. It uses PGlite, DuckDB and chdb. \`npm run test:dbt\` has sqlglot read those marked *parsed*, with Postgres's grammar for Netezza and Vertica and Hive's for Impala. Parsing shows that the syntax is plausible, and not that the engine accepts it.

${table(['Scripts for', 'Checked', 'Neither run nor parsed', 'Written for'], engines.map(checksOf))}

| dbt forms | Checked |
| --- | --- |
| Postgres, DuckDB | Models, snapshots, hooks and operations are run under dbt-core, by \`npm run test:dbt\`. |
| Other adapters | Both runs of each model are compiled by Refresh Lens and parsed by sqlglot. They were not run, and nor were their macros. |
| AutomateDV 0.11.5, datavault4dbt 2.0.0 | Run once under dbt-core 1.11 on Postgres 15. The test suite does not repeat that, as it installs no packages. |

No oldest version of any engine has been established. The MySQL scripts were also run once on MySQL 9.6, which the suite does not repeat.

To add a snippet, see [snippets/README.md](../snippets/README.md).
`;
  await expect(page).toMatchFileSnapshot('../../docs/patterns.md');
});
