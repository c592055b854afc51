// Plays the editor's part: asks for completions, and fills in tab stops as VS Code would.
import { snippetChoices } from '../../server/src/snippets/choices';
import { snippetCompletions } from '../../server/src/ide/completion/snippets';
import { CURSOR, cursorIn, onEngine, ROOT, type Files, type Options } from '../support/workspace';

/** By the example that a tab stop shows. */
export type Typed = Record<string, string>;

/** Reads the snippet syntax of the Language Server Protocol, and throws on a dollar sign that starts anything else. */
export function accept(snippet: string, typed: Typed = {}) {
  const stops = new Map<string, string>();
  const unescape = (text: string) => text.replace(/\\([$}\\])/g, '$1');
  return snippet.replace(/\\([$}\\])|\$\{(\d+):((?:\\.|[^\\}$])*)\}|\$/g, (match, escaped, number, example) => {
    if (match === '$') throw new Error(`A bare dollar sign in:\n${snippet}`);
    if (escaped) return escaped;
    if (!stops.has(number)) stops.set(number, typed[unescape(example)] ?? unescape(example));
    return stops.get(number)!;
  });
}

export function completionsIn(files: Files, options?: Options) {
  const { workspace, path, offset } = cursorIn(files, options);
  return snippetCompletions(workspace, path, offset);
}

const PATHS = { script: 'load.sql', model: 'models/a.sql', snapshot: 'snapshots/a.sql', yaml: 'models/a.yml' };

const offered = new Map<string, Map<string, string>>();

/** What an empty file offers to hold itself, by the snippet's name. `engine` is a dialect for a script, and otherwise an adapter. */
export function snippetsFor(engine: string, file: keyof typeof PATHS = 'script') {
  const id = `${engine} ${file}`;
  if (!offered.has(id)) {
    const completions = completionsIn({ [PATHS[file]]: CURSOR }, onEngine(engine));
    const inPlace = completions.filter(({ pattern }) => !pattern);
    offered.set(id, new Map(inPlace.map(({ label, insert }) => [label.replace('refresh-', ''), insert!])));
  }
  return offered.get(id)!;
}

/** The same with a key of two columns, `id` and `part`. Those in which the key has no part are left out. */
export function snippetsWithTwoKeys(engine: string, file: keyof typeof PATHS = 'script') {
  const { workspace, path, offset } = cursorIn({ [PATHS[file]]: CURSOR }, onEngine(engine));
  const source = `${file === 'script' ? 'staging.' : ''}source_table:id:part`;
  const choices = snippetChoices(workspace, path, offset, source).filter(
    ({ name, insert }) => snippetsFor(engine, file).has(name) && /:part\}/.test(insert),
  );
  return new Map(choices.map(({ name, insert }) => [name, insert]));
}

/** Each form that the tests of all snippets go through. */
export const KEYS = { 'one column': snippetsFor, 'two columns': snippetsWithTwoKeys };

/** What picking a pattern in an open file leaves in each file that it writes, by path from the root. */
export function pick(name: string, files: Files, { source = '', typed = {}, ...options } = {}) {
  const { workspace, path, offset } = cursorIn(files, options);
  const choice = snippetChoices(workspace, path, offset, source).find((each) => each.name === name);
  if (!choice) throw new Error(`${name} is not offered.`);
  const { insert, newFile, hook = '' } = choice;
  const { text } = workspace.files.get(path)!;
  return {
    [path.slice(ROOT.length + 1)]: hook + text.slice(0, offset) + accept(insert, typed) + text.slice(offset),
    ...(newFile && { [newFile.uri.slice(`file://${ROOT}/`.length)]: accept(newFile.insert, typed) }),
  };
}
