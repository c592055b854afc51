// Installs each named folder's packages, unless they already match its lockfile.
import { execSync } from 'node:child_process';
import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

// A global install from git runs this too, and would pass its own settings on.
const FLAGS = '--no-save --global=false --include=dev --ignore-scripts --no-audit --no-fund';

for (const folder of process.argv.slice(2)) {
  const lockfile = join(folder, 'package-lock.json');
  const installed = join(folder, 'node_modules', '.installed-lock.json');
  if (existsSync(installed) && readFileSync(installed).equals(readFileSync(lockfile))) continue;
  // Not `npm ci`, which refuses a lockfile that lacks ClickHouse's optional builds for other platforms.
  execSync(`npm install ${FLAGS}`, { cwd: folder, stdio: 'inherit' });
  copyFileSync(lockfile, installed);
}
