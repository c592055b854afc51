// The licences of the packages that are bundled or shipped, taken from the packages themselves at build time.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DUCKDB_PACKAGES } from './duckdb.mjs';

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .map((file) => `\`\`\`\`text\n${readFileSync(join(folder, file), 'utf8').trim()}\n\`\`\`\``);
  if (texts.length === 0) throw new Error(`${name} is bundled, but has no licence file.`);
  return `## ${name} ${version} (${license})\n\n${texts.join('\n\n')}\n`;
}

/** `inputs` are the paths of all bundled files. */
export function noticesFor(inputs) {
  // Each of DuckDB's bindings has the licence of the package that loads it.
  const shipped = DUCKDB_PACKAGES.map((name) => `node_modules/${name}`);
  const folders = [...inputs, ...shipped].flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  return ['# Third-party notices\n', ...new Set([...new Set(folders)].map(noticeOf).sort())].join('\n');
}
