// The file that a pattern needs beside the open model: a snapshot, a macro, properties or another model.
import { findMacro } from '../compile/macro-lookup';
import type { Node } from '../project/handles';
import { foldersOf } from '../project/layout';
import { referableNodesOf } from '../project/names';
import { folderOf, resolvePath } from '../project/paths';
import { propertiesOf } from '../project/properties';
import type { FileKind, Snippet } from './catalog';
import { macroFor } from './dbt-macro';
import { expand, type ExpandOptions } from './expand';
import { field } from './tab-stops';

export interface NewFile {
  readonly path: string;
  /** With its fields marked. */
  readonly text: string;
  /** The line that the model needs at its top for the file to take effect. */
  readonly hook?: string;
}

/** The kind of new file that a snippet has a form for. A snapshot goes in a SQL file, where its query can be changed. */
export function newFileKindOf({ macro, forms }: Snippet): FileKind | 'macro' | undefined {
  const kinds: readonly FileKind[] = ['snapshot', 'reader', 'yaml'];
  return macro ? 'macro' : kinds.find((kind) => forms.some(({ files }) => files.includes(kind)));
}

function folderFor(kind: FileKind | 'macro', model: Node): string | undefined {
  return kind === 'macro' || kind === 'snapshot' ? foldersOf(model.package, kind)[0] : folderOf(model.path);
}

/** A name that no file, node or macro has, in any letter case. */
function freeName(model: Node, wanted: string, pathOf: (name: string) => string): string {
  const paths = model.workspace.files.paths();
  const nodes = referableNodesOf(model.project);
  const isTaken = (name: string): boolean => {
    const path = pathOf(name).toLowerCase();
    return (
      paths.some((each) => each.length === path.length && each.toLowerCase() === path) ||
      nodes.some((node) => node.name.length === name.length && node.name.toLowerCase() === name.toLowerCase()) ||
      findMacro(model.package, undefined, name) !== undefined
    );
  };
  let name = wanted;
  for (let count = 2; isTaken(name); count++) name = `${wanted}_${count}`;
  return name;
}

/** Undefined where the snippet needs no file, or the engine cannot do it. */
export function newFileFor(snippet: Snippet, options: ExpandOptions, model: Node): NewFile | undefined {
  const kind = newFileKindOf(snippet);
  const folder = kind && folderFor(kind, model);
  // dbt refuses a second description of a model.
  if (!folder || (kind === 'yaml' && snippet.aboutModel && propertiesOf(model))) return undefined;
  const pathOf = (name: string): string => resolvePath(folder, `${name}.${kind === 'yaml' ? 'yml' : 'sql'}`);
  // A macro's name may hold only letters, digits and underscores, and cannot start with a digit.
  const wanted = `${model.name}_${snippet.suffix ?? snippet.name}`.replace(/\W|^(?=\d)/g, '_');
  const name = freeName(model, wanted, pathOf);
  const path = pathOf(name);

  if (kind === 'macro') {
    const text = macroFor(snippet, options, { macro: name, model: model.name });
    if (text === undefined) return undefined;
    return snippet.macro === 'hook'
      ? { path, text, hook: `{{ config(post_hook="{{ ${name}() }}") }}\n` }
      : { path, text };
  }
  const tables = { table: kind === 'snapshot' ? field(name) : model.name, target: `{{ ref('${model.name}') }}` };
  const text = expand(snippet, { ...options, place: { ...options.place, file: kind }, tables });
  return text === undefined ? undefined : { path, text };
}
