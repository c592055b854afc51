// Paths in the core are absolute, with forward slashes, and on Windows they start with a lower-case drive letter.
import { posix } from 'node:path';
import { firstIndexWhere } from '../base/bisect';
import { queryBy, sameItems } from '../base/query';
import type { Workspace } from './workspace';

export const withSlash = (folder: string): string => (folder.endsWith('/') ? folder : `${folder}/`);

/** Follows a path as a project's file gives it, which may be absolute or written for Windows. */
export function resolvePath(folder: string, written: string): string {
  const path = written.replaceAll('\\', '/').replace(/^[A-Z](?=:)/, (drive) => drive.toLowerCase());
  const whole = /^(?:[a-z]:)?\//.test(path) ? path : withSlash(folder) + path;
  // Normalising would turn a network share's two leading slashes into one.
  const share = whole.startsWith('//') ? '/' : '';
  return share + posix.normalize(whole).replace(/(?<=[^:])\/$/, '');
}

export const isWithin = (folder: string, path: string): boolean =>
  path.startsWith(folder) && (path.length === folder.length || path[folder.length] === '/' || folder.endsWith('/'));

/** Starts with `..` for a path outside the folder. */
export const relativePath = (folder: string, path: string): string =>
  isWithin(folder, path) ? path.slice(withSlash(folder).length) : posix.relative(`/${folder}`, `/${path}`);

export const fileName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export function folderOf(path: string): string {
  const folder = path.slice(0, Math.max(0, path.lastIndexOf('/')));
  return folder === '' || (folder.length === 2 && folder.endsWith(':')) ? `${folder}/` : folder;
}

/** The root of the file system, of a drive or of a network share. */
export const isTopFolder = (folder: string): boolean => /^(?:[a-z]:)?\/$|^\/\/[^/]*\/?[^/]*$/.test(folder);

/** The folder and those around it, innermost first. */
export function foldersUpFrom(folder: string): string[] {
  const folders = [folder];
  for (let at = folder; !isTopFolder(at);) folders.push((at = folderOf(at)));
  return folders;
}

/** At any depth, sorted. */
export const pathsUnder = queryBy(
  (workspace: Workspace, folder: string): readonly string[] => {
    const paths = workspace.files.paths();
    const prefix = withSlash(folder);
    return paths.slice(
      firstIndexWhere(paths, (path) => path >= prefix),
      firstIndexWhere(paths, (path) => path > prefix && !path.startsWith(prefix)),
    );
  },
  { same: sameItems },
);

/** The file's name without its last extension. */
export const stemOf = (path: string): string => fileName(path).replace(/\.[^.]*$/, '');

/** As `orders.sql` for `orders.sql.j2`. */
export const withoutJinjaSuffix = (path: string): string => path.replace(/(?<=\.(?:sql|md))\.(?:j2|jinja2?)$/i, '');

/** The name of the node that a whole file defines. */
export const nodeNameOf = (path: string): string => stemOf(withoutJinjaSuffix(path));

export const isSql = (path: string): boolean => /\.sql$/i.test(withoutJinjaSuffix(path));

export const isYaml = (path: string): boolean => /\.ya?ml$/i.test(path);
