import type { Location } from '../base/source-file';
import { macroDefinitionOf, macrosOf } from '../project/macros';
import { referableNodesOf, sourcesOf } from '../project/names';
import { projectsOf } from '../project/projects';
import type { Workspace } from '../project/workspace';
import { displayNameOf, nameLocationOf } from './node-facts';
import type { OutlineSymbol } from './results';
import { shortlist } from './shortlist';

/** Finding the place takes longer than finding the name, so it is left until the list is short. */
type Entry = Omit<OutlineSymbol, 'location'> & { readonly locate: () => Location | undefined };

/** Models, seeds, snapshots, sources, and the projects' own macros. */
export function symbolsMatching(workspace: Workspace, typed: string): OutlineSymbol[] {
  const entries = projectsOf(workspace).flatMap((project): Entry[] => [
    ...[...referableNodesOf(project), ...sourcesOf(project)].map((node): Entry => ({
      name: displayNameOf(node),
      kind: node.kind === 'source' ? 'source' : 'model',
      detail: node.package.name,
      locate: () => nameLocationOf(node),
    })),
    ...[...macrosOf(project).values()].map((macro): Entry => ({
      name: macro.name,
      kind: 'macro',
      detail: project.name,
      locate: () => macroDefinitionOf(macro)?.location,
    })),
  ]);
  return shortlist(entries, ({ name }) => name, typed).flatMap(({ locate, ...symbol }) => {
    const location = locate();
    return location ? [{ ...symbol, location }] : [];
  });
}
