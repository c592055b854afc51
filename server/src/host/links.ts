// A project can hold a link to any file of the user's, so a link is followed only where the project could reach anyway.
import { realpathSync } from 'node:fs';
import { extname } from 'node:path';
import type { SourceFile } from '../base/source-file';
import { fileName, folderOf, isTopFolder, isWithin, isYaml, withSlash } from '../project/paths';
import { PROFILES_FILE } from '../project/profile';
import { SECTIONS } from '../project/properties-file';
import { SCRIPT_EXTENSION } from '../project/scripts';
import { parseYaml } from '../project/yaml/parse';
import type { Listing } from './discovery';
import { corePath } from './native-path';

/** With every link resolved. The end of the path need not exist. */
export function realPathOf(path: string): string {
  try {
    return corePath(realpathSync.native(path));
  } catch {
    return isTopFolder(path) ? path : withSlash(realPathOf(folderOf(path))) + fileName(path);
  }
}

export const liesInAny = (folders: readonly string[], realPath: string): boolean =>
  folders.some((folder) => isWithin(realPathOf(folder), realPath));

function kindOf(path: string): string {
  if (fileName(path) === PROFILES_FILE) return 'profile';
  if (SCRIPT_EXTENSION.test(path)) return 'sql';
  if (isYaml(path)) return 'yaml';
  return /^\.env\.|\.env$/.test(fileName(path)) ? 'dotenv' : extname(path).toLowerCase();
}

/** Some installers link each file of a Python package to their cache. */
const DBT_MACROS = '/dbt/include/';

/** Why the link at `path` is not read. Undefined if it may be. */
export function linkRefusal(
  path: string,
  target: string,
  roots: readonly string[],
  { settingsFiles, folders }: Listing,
): string | undefined {
  const name = fileName(path);
  const isResource = SCRIPT_EXTENSION.test(path) || folders.some((folder) => isWithin(folder, path));
  const isSettings = settingsFiles.has(path) || !isResource;
  // Settings are often shared by a link, and no text of a profile is ever shown.
  if (isSettings && (name === PROFILES_FILE || name === fileName(target))) return undefined;
  const isDbtMacro = path.includes(DBT_MACROS) && target.includes(DBT_MACROS);
  if (!isDbtMacro && !liesInAny([folderOf(path), ...roots, ...folders], target))
    return 'This file is not read: it is a link that leaves the workspace. Put the file itself here, or declare its folder as a path or a local package.';
  // The workspace itself may hold a profile, a .env or git's token.
  return kindOf(path) === kindOf(target) ? undefined : 'This file is not read: it is a link to another kind of file.';
}

const SECTION_KEY = new RegExp(`^(?:${Object.values(SECTIONS).join('|')}|macros|unit_tests) *:`, 'm');

/** A project's path may lead to any folder, and a report would quote the line at which a YAML file there breaks. */
export function foreignYamlRefusal(
  file: SourceFile,
  roots: readonly string[],
  { settingsFiles, folders }: Listing,
): string | undefined {
  const { path, text } = file;
  const isProperties = isYaml(path) && !settingsFiles.has(path) && folders.some((folder) => isWithin(folder, path));
  if (!isProperties || SECTION_KEY.test(text) || !parseYaml(file).error) return undefined;
  if (liesInAny(roots, realPathOf(path))) return undefined;
  return 'This file is not read: it lies outside the workspace, is not valid YAML, and does not look like properties.';
}
