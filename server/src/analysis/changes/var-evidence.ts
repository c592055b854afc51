import type { Location, SourceFile } from '../../base/source-file';
import type { Node } from '../../project/handles';
import { varsOf } from '../../project/vars';

/** Where the vars are set that the node's own file, or the file of one of these places, names in quotes. */
export function varsBehind(node: Node, places: readonly Location[]): Location[] {
  const own = node.workspace.files.get(node.path);
  const files = [...new Set<SourceFile>([own ?? [], places.map(({ file }) => file)].flat())];
  return [...varsOf(node.package)]
    .filter(([name]) => files.some(({ text }) => text.includes(`'${name}'`) || text.includes(`"${name}"`)))
    .flatMap(([, { key, value }]) => [value, key]);
}
