// Takes `prepare` out of package.json while `npm pack` runs. Only an install from git needs it, and npm warns of it
// when it installs a tarball, which is built already.
import { copyFileSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';

const ORIGINAL = '.cache/package.json.original';

if (process.argv[2] === 'restore') {
  renameSync(ORIGINAL, 'package.json');
} else {
  mkdirSync('.cache', { recursive: true });
  copyFileSync('package.json', ORIGINAL);
  const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
  delete manifest.scripts.prepare;
  writeFileSync('package.json', `${JSON.stringify(manifest, null, 2)}\n`);
}
