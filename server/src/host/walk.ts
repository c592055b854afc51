import { fdir } from 'fdir';
import { existsSync, readdirSync } from 'node:fs';
import { PROJECT_FILE } from '../project/package-root';
import { folderOf } from '../project/paths';

const NEVER_SEARCHED = new Set(['.git', 'node_modules', 'site-packages', '__pycache__']);

/** Like dbt, it follows no link to a folder below `folder`, so links cannot make a loop. */
export function filesUnder(
  folder: string,
  skips: (subfolder: string, name: string) => boolean = () => false,
): string[] {
  const prefix = folder.endsWith('/') ? folder : `${folder}/`;
  return new fdir({ pathSeparator: '/' })
    .withBasePath()
    .exclude((name, path) => NEVER_SEARCHED.has(name) || skips(path.slice(0, -1), name))
    .crawl(prefix)
    .sync();
}

/** Holds what a tool wrote or installed, and no script or project of the user's. */
export function isToolFolder(folder: string, name: string): boolean {
  if (name.startsWith('.') || /^dbt_(?:packages|modules|internal_packages)$/.test(name)) return true;
  if (name === 'target' || name === 'logs') return existsSync(`${folderOf(folder)}/${PROJECT_FILE}`);
  return name.includes('env') && existsSync(`${folder}/pyvenv.cfg`);
}

/** None where the folder cannot be listed. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
