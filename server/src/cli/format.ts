import { counted } from '../base/word-list';
import { corePath } from '../host/native-path';
import { applyChanges, UnsafeWrite } from '../host/write';
import { formatFile, isFormattable } from '../format/document';
import { fileConfigOf } from '../project/lens-config';
import { isWithin } from '../project/paths';
import { fileAt, type Workspace } from '../project/workspace';
import { openWorkspace } from './open';
import type { SharedOptions } from './options';
import { print, printJson, shownPath, warn } from './output';

interface Options extends SharedOptions {
  readonly check?: boolean;
}

type Outcome =
  | { readonly status: 'changed' | 'unchanged'; readonly unreadLines: readonly number[] }
  | { readonly status: 'skipped'; readonly reason: string };

async function formatOne(workspace: Workspace, path: string, write: boolean): Promise<Outcome> {
  const { text: original } = fileAt(workspace, path);
  const result = formatFile(workspace, path);
  if ('refusal' in result) return { status: 'skipped', reason: result.refusal };
  const { text, unreadLines } = result;
  if (text === original) return { status: 'unchanged', unreadLines };
  try {
    const edits = [{ start: 0, end: original.length, text }];
    if (!write) return { status: 'changed', unreadLines };
    await applyChanges(workspace, [{ kind: 'edit', path, edits }]);
    // The lines have moved.
    const saved = unreadLines.length > 0 ? formatFile(workspace, path) : result;
    return { status: 'changed', unreadLines: 'unreadLines' in saved ? saved.unreadLines : [] };
  } catch (error) {
    if (error instanceof UnsafeWrite) return { status: 'skipped', reason: error.reason };
    throw error;
  }
}

function noteOn(file: string, outcome: Outcome): string | undefined {
  if (outcome.status === 'skipped') return `${file} is left as it is. ${outcome.reason}`;
  const [first, ...others] = outcome.unreadLines;
  if (first === undefined) return undefined;
  const more = others.length > 0 ? ` The same goes for ${counted(others.length, 'other')} in the file.` : '';
  return `${file}:${first}: This statement cannot be read, so it stays as written.${more}`;
}

export async function run(args: string[], options: Options): Promise<number> {
  const workspace = await openWorkspace(options, { edits: true, paths: args });
  const places = args.length > 0 ? args.map((path) => corePath(path)) : workspace.roots.get();
  const paths = workspace.files
    .paths()
    .filter((path) => places.some((place) => isWithin(place, path)))
    .filter((path) => isFormattable(workspace, path) && !fileConfigOf(workspace, path).excluded);
  const files = [];
  for (const path of paths)
    files.push({ file: shownPath(path), ...(await formatOne(workspace, path, !options.check)) });
  const changed = files.filter(({ status }) => status === 'changed');
  if (options.format === 'json') printJson({ files });
  else {
    for (const note of files.flatMap((each) => noteOn(each.file, each) ?? [])) warn(note);
    for (const { file } of changed) print(file);
    warn(`${options.check ? 'Would format' : 'Formatted'} ${changed.length} of ${files.length} files.`);
  }
  return options.check && changed.length > 0 ? 1 : 0;
}
