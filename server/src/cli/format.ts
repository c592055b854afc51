import { corePath } from '../host/native-path';
import { applyChanges, UnsafeWrite } from '../host/write';
import { formatFile, isFormattable } from '../ide/format/document';
import { fileConfigOf } from '../project/lens-config';
import { isWithin } from '../project/paths';
import { fileAt, type Workspace } from '../project/workspace';
import { openWorkspace } from './open';
import type { SharedOptions } from './options';
import { print, printJson, shownPath, warn } from './output';

interface Options extends SharedOptions {
  readonly check?: boolean;
}

type Outcome = { readonly status: 'changed' | 'unchanged' } | { readonly status: 'skipped'; readonly reason: string };

async function formatOne(workspace: Workspace, path: string, write: boolean): Promise<Outcome> {
  const { text: original } = fileAt(workspace, path);
  const result = formatFile(workspace, path);
  if ('refusal' in result) return { status: 'skipped', reason: result.refusal };
  if (result.text === original) return { status: 'unchanged' };
  try {
    const edits = [{ start: 0, end: original.length, text: result.text }];
    if (write) await applyChanges(workspace, [{ kind: 'edit', path, edits }]);
    return { status: 'changed' };
  } catch (error) {
    if (error instanceof UnsafeWrite) return { status: 'skipped', reason: error.message };
    throw error;
  }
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
    for (const each of files) if (each.status === 'skipped') warn(`${each.file} is left as it is. ${each.reason}`);
    for (const { file } of changed) print(file);
    warn(`${options.check ? 'Would format' : 'Formatted'} ${changed.length} of ${files.length} files.`);
  }
  return options.check && changed.length > 0 ? 1 : 0;
}
