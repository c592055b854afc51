import { existsSync, readdirSync, type Dirent } from 'node:fs';
import { PROJECT_FILE } from '../project/package-root';
import { folderOf, withSlash } from '../project/paths';

const NEVER_SEARCHED = new Set(['.git', 'node_modules', 'site-packages', '__pycache__']);

/** Like dbt, it follows no link to a folder below `folder`, so links cannot make a loop. Walks share `listed`. */
export function filesUnder(
  folder: string,
  listed: Map<string, readonly Dirent[]>,
  skips: (subfolder: string, name: string) => boolean = () => false,
): string[] {
  const files = [];
  const folders = [folder];
  for (const each of folders) {
    const entries = listed.get(each) ?? entriesIn(each);
    listed.set(each, entries);
    for (const entry of entries) {
      const path = withSlash(each) + entry.name;
      if (!entry.isDirectory()) files.push(path);
      else if (!NEVER_SEARCHED.has(entry.name) && !skips(path, entry.name)) folders.push(path);
    }
  }
  return files;
}

/** Holds what a tool wrote or installed, and no script or project of the user's. */
export function isToolFolder(folder: string, name: string): boolean {
  if (name.startsWith('.') || /^dbt_(?:packages|modules|internal_packages)$/.test(name)) return true;
  if (name === 'target' || name === 'logs') return existsSync(`${folderOf(folder)}/${PROJECT_FILE}`);
  return name.includes('env') && existsSync(`${folder}/pyvenv.cfg`);
}

/** None where the folder cannot be listed. */
export function entriesIn(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
