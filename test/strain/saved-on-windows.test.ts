import { readdirSync, readFileSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli';
import { folderOf } from '../support/folder';

const EXAMPLE = Object.fromEntries(
  readdirSync('examples', { recursive: true })
    .filter((name) => /\.(sql|yml|csv|md)$/.test(name) && statSync(`examples/${name}`).isFile())
    .map((name) => [name, readFileSync(`examples/${name}`, 'utf8')]),
);

const SCRIPT = 'load/ünï cödé.sql';
const FILES = {
  ...EXAMPLE,
  [SCRIPT]: '-- dialect: redshift\n-- 顧客\nbegin;\ntruncate table t;\ninsert into t select * from s;\ncommit;\n',
};

/** dbt reads only UTF-8, while SQL Server's tools save scripts as UTF-16. */
function savedOnWindows(name, text) {
  return Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, name === SCRIPT ? 'utf16le' : 'utf8');
}

test.each(['check', 'compile', 'plan', 'lineage'])(
  '%s says the same with CRLF, byte order marks and UTF-16',
  (command) => {
    const windows = Object.fromEntries(Object.entries(FILES).map(([name, text]) => [name, savedOnWindows(name, text)]));
    const [clean, saved] = [FILES, windows].map((files) => runCli(folderOf(files).root, command));
    expect(clean.stdout).toMatch(command === 'check' ? 'implicit-commit' : 'customer');
    expect(saved).toEqual(clean);
  },
);
