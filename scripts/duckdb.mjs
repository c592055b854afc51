// DuckDB is native code, so it is not bundled. Its packages are copied into the .vsix, with one platform's binding.
import { execSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** What loads a binding. They are the same on every platform. */
export const DUCKDB_PACKAGES = ['@duckdb/node-api', '@duckdb/node-bindings', 'detect-libc'];

/** By VS Code's name for each platform. */
export const BINDINGS = {
  'alpine-arm64': '@duckdb/node-bindings-linux-arm64-musl',
  'alpine-x64': '@duckdb/node-bindings-linux-x64-musl',
  'darwin-arm64': '@duckdb/node-bindings-darwin-arm64',
  'darwin-x64': '@duckdb/node-bindings-darwin-x64',
  'linux-arm64': '@duckdb/node-bindings-linux-arm64',
  'linux-x64': '@duckdb/node-bindings-linux-x64',
  'win32-arm64': '@duckdb/node-bindings-win32-arm64',
  'win32-x64': '@duckdb/node-bindings-win32-x64',
};

/** Undefined where DuckDB has no binding. */
export function targetOfThisMachine() {
  const isMusl = process.platform === 'linux' && !process.report.getReport().header.glibcVersionRuntime;
  const target = `${isMusl ? 'alpine' : process.platform}-${process.arch}`;
  return target in BINDINGS ? target : undefined;
}

/** npm installs only this machine's binding. Another is installed apart, from its entry in our lockfile. */
function folderOf(name) {
  const path = `node_modules/${name}`;
  if (existsSync(path)) return path;
  const { version, integrity } = JSON.parse(readFileSync('package-lock.json', 'utf8')).packages[path];
  const project = join('.cache', 'bindings', name);
  const manifest = { dependencies: { [name]: version } };
  const lockfile = { lockfileVersion: 3, packages: { '': manifest, [path]: { version, integrity } } };
  mkdirSync(project, { recursive: true });
  writeFileSync(join(project, 'package.json'), JSON.stringify(manifest));
  writeFileSync(join(project, 'package-lock.json'), JSON.stringify(lockfile));
  execSync('npm ci --prefix . --force --ignore-scripts --no-audit --no-fund --loglevel=error', {
    cwd: project,
    stdio: 'inherit',
  });
  return join(project, path);
}

export function copyDuckDb(target, nodeModules) {
  for (const name of [...DUCKDB_PACKAGES, BINDINGS[target]]) {
    cpSync(folderOf(name), join(nodeModules, name), { recursive: true, filter: (path) => !/\.(ts|md)$/.test(path) });
  }
}
