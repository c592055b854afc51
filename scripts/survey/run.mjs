// Compares Refresh Lens with real dbt on every project under a folder. See docs/differences-from-dbt.md.
import { build } from 'esbuild';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';

const outfile = resolve('.cache/survey/survey.cjs');
await build({
  entryPoints: [join(import.meta.dirname, 'survey.ts')],
  outfile,
  bundle: true,
  platform: 'node',
  mainFields: ['module', 'main'],
});
await createRequire(import.meta.url)(outfile).survey(join(import.meta.dirname, 'oracle.py'));
