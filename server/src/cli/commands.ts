// Each command's arguments. Its code is loaded only when it runs.
import { Option, type Command } from 'commander';
import { withSelection, withSharedOptions } from './options';

/** `run` resolves to the exit status. */
function runs<Options>(load: () => Promise<{ run: (args: string[], options: Options) => Promise<number> }>) {
  return async (args: string[], options: Options): Promise<void> => {
    process.exitCode = await (await load()).run(args, options);
  };
}

export function addCommands(program: Command): void {
  withSharedOptions(withSelection(program.command('compile')))
    .description('print the SQL that models or Jinja scripts compile to')
    .argument('[models...]', 'selectors or script files; every model if none is given')
    .addOption(
      new Option('--run <run>', 'which run to show').choices(['first', 'incremental', 'full-refresh']).default('first'),
    )
    .action(runs(() => import('./compile')));
}
