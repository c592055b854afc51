// Each command's arguments. Its code is loaded only when it runs.
import { InvalidArgumentError, Option, type Command } from 'commander';
import { tuneHeapForChecks } from '../host/heap-growth';
import type { Options as ImpactOptions } from './impact';
import { withSelection, withSharedOptions } from './options';

/** `run` resolves to the exit status. */
function runs<Options>(load: () => Promise<{ run: (args: string[], options: Options) => Promise<number> }>) {
  return async (args: string[], options: Options): Promise<void> => {
    const { run } = await load();
    process.exitCode = await run(args, options);
  };
}

const runOption = (usual: string): Option =>
  new Option('--run <run>', 'which run to show').choices(['first', 'incremental', 'full-refresh']).default(usual);

const failOption = (): Option =>
  new Option('--fail-on <severity>', 'the least severity that gives exit status 1')
    .choices(['error', 'warning', 'info', 'never'])
    .default('warning');

/** A timer overflows at a little over 24 days. */
const MOST_SECONDS = 86_400;

function secondsIn(text: string): number {
  const seconds = Number(text);
  if (seconds > 0 && seconds <= MOST_SECONDS) return seconds;
  throw new InvalidArgumentError(`Give a number of seconds, up to ${MOST_SECONDS}.`);
}

const MOST_ROWS = 10_000;

function rowCountIn(text: string): number {
  const count = Number(text);
  if (Number.isInteger(count) && count > 0 && count <= MOST_ROWS) return count;
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MOST_ROWS}.`);
}

const REPORT_FORMATS = ['text', 'json', 'sarif', 'github'];

export function addCommands(program: Command): void {
  withSharedOptions(withSelection(program.command('check')), REPORT_FORMATS)
    .description('report refresh hazards, and edits that would break a loaded table')
    .argument('[paths...]', 'files or folders; everything if none is given')
    .addOption(failOption())
    .option('--only-new', 'leave out the findings that the baseline has too')
    .option('--all-notes', 'list each place of a note that a project repeats')
    .addOption(
      new Option('--no-baseline', 'do not compare with git, and check no edits').conflicts(['base', 'onlyNew']),
    )
    .option('--fix', 'apply the fixes that cannot change intended results')
    .action(runs(() => import('./check')));

  withSharedOptions(withSelection(program.command('rehearse')), REPORT_FORMATS)
    .description('run each load on made-up rows, and show the rows that it gets wrong')
    .argument('[loads...]', 'selectors, files or folders; everything if none is given')
    .addOption(failOption())
    .option('--only-new', 'show only what an edit newly breaks or newly assumes')
    .option('--stories', 'show the rows behind each assumption and each further failure too')
    .option('--time-limit <seconds>', 'stop a load if DuckDB takes this long to answer; 30 if none is given', secondsIn)
    .action(runs(() => import('./rehearse')));

  withSharedOptions(program.command('impact'), ['text', 'json', 'markdown'])
    .description('list what the edits do to loaded tables, and the commands that put them right')
    .option('--rows [models...]', 'show made-up rows before and after, for these models or the edited ones')
    .addOption(
      new Option('--fail-on <action>', 'the lightest action that gives exit status 1')
        .choices(['run', 'full-refresh', 'migrate', 'never'])
        .default('never'),
    )
    .action((options: ImpactOptions) => runs(() => import('./impact'))([], options));

  withSharedOptions(withSelection(program.command('test')), ['text', 'json', 'junit'])
    .description("run the project's unit tests, with no warehouse")
    .argument('[selectors...]', 'tests, or the models that they test; every test if none is given')
    .option('--fail-on-not-run', 'give exit status 1 if a test is not run')
    .option('--time-limit <seconds>', 'stop a test if its query takes this long; 30 if none is given', secondsIn)
    .action(runs(() => import('./test')));

  withSharedOptions(program.command('add-test'), ['text'])
    .description("add a unit test's skeleton to a model's properties")
    .argument('<model...>', 'the name or the file of one model')
    .option('--from-rehearsal', "write the failure of the model's rehearsal as a test, in place of a skeleton")
    .action(runs(() => import('./add-test')));

  withSharedOptions(program.command('show'))
    .description("print a model's rows, with no warehouse")
    .argument('<model...>', 'the name or the file of one model')
    .option('--cte <name>', 'show the rows of this CTE')
    .option('--test <name>', 'take the inputs and the overrides of this unit test')
    .addOption(new Option('--no-fixtures', 'make up the inputs that have no seed or sample').conflicts('test'))
    .option('--limit <rows>', 'print no more rows than this; 20 if none is given', rowCountIn)
    .action(runs(() => import('./show')));

  program
    .command('explain')
    .description("print a rule's page")
    .argument('[rules...]', 'names of rules; all are listed if none is given')
    .action(runs(() => import('./explain')));

  withSharedOptions(withSelection(program.command('compile')))
    .description('print the SQL that models or Jinja scripts compile to')
    .argument('[models...]', 'selectors or script files; every model if none is given')
    .addOption(runOption('first'))
    .action(runs(() => import('./compile')));

  withSharedOptions(withSelection(program.command('lineage')), ['text', 'json', 'mermaid'])
    .description('print what reads what, across models and scripts')
    .argument('[names...]', 'models or tables, each shown with its ancestors and descendants')
    .option('--column <name>', 'follow this column of the named or selected models')
    .option('--readers', 'list all that reads the column: selects, joins, filters, tests, configs and exposures')
    .action(runs(() => import('./lineage')));

  withSharedOptions(withSelection(program.command('plan')))
    .description('list the statements that a run of models, snapshots or scripts sends')
    .argument('[models...]', 'selectors or scripts; every model if none is given')
    .addOption(runOption('incremental'))
    .addOption(new Option('--full-refresh', 'the same as --run full-refresh').conflicts('run'))
    .action(runs(() => import('./plan')));

  withSharedOptions(program.command('format'))
    .description('format SQL files around their Jinja')
    .argument('[paths...]', 'files or folders; everything if none is given')
    .option('--check', 'write nothing, and exit with status 1 if a file would change')
    .action(runs(() => import('./format')));

  program
    .command('lsp')
    .description('run the language server on standard input and output')
    .addOption(new Option('--stdio').hideHelp())
    .addOption(new Option('--clientProcessId <id>').hideHelp())
    .action(async () => {
      const { startServer } = await import('../lsp/server');
      tuneHeapForChecks();
      startServer();
    });
}
