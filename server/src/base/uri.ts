import { URI } from 'vscode-uri';

/** A buffer that was never saved stands as a script in this folder, which is on no disk. */
const UNTITLED_FOLDER = '/<untitled>/';
const UNTITLED_EXTENSION = '.sql';

export const pathOfUntitled = (name: string): string => UNTITLED_FOLDER + encodeURIComponent(name) + UNTITLED_EXTENSION;

export function uriOf(path: string): string {
  if (!path.startsWith(UNTITLED_FOLDER)) return URI.file(path).toString();
  const name = decodeURIComponent(path.slice(UNTITLED_FOLDER.length, -UNTITLED_EXTENSION.length));
  return URI.from({ scheme: 'untitled', path: name }).toString();
}
