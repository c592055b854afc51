// Builds the extension, checks the example in the terminal, and opens it in VS Code when that is installed.
import { execSync, spawnSync } from 'node:child_process';

const VSIX = 'refresh-lens.vsix';
const run = (command) => execSync(command, { stdio: 'inherit' });

run('npm run package');

console.log('\nChecking the example, whose load script has a fault on purpose:\n');
run('node dist/cli.js check examples --fail-on error');

console.log('\nRehearsing its incremental model, whose join is stale on purpose:\n');
// Where DuckDB cannot load this says so, and the rest still works.
spawnSync(process.execPath, ['../dist/cli.js', 'rehearse', 'fct_orders'], { cwd: 'examples', stdio: 'inherit' });

if (spawnSync('code --version', { shell: true }).status === 0) {
  run(`code --install-extension ${VSIX} --force`);
  run('code examples examples/warehouse/models/marts/fct_orders.sql');
} else {
  console.log(`\nThere is no "code" on the PATH. In VS Code, run "Install from VSIX…" on ${VSIX}, and open examples/.`);
}
