import { distinctBy } from '../base/distinct';
import { startKeyOf, type Location } from '../base/source-file';
import { settingsOf } from '../compile/config';
import { childrenOf } from '../compile/graph';
import { referencesOf, type ResolvedReference } from '../compile/references';
import type { Node } from '../project/handles';
import { macroDefinitionOf } from '../project/macros';
import { varsOf } from '../project/vars';
import type { Workspace } from '../project/workspace';
import { sqlDefinitionsAt } from './columns/definitions';
import { sqlReferencesAt } from './columns/references';
import { withoutQuotes } from './mentions/in-templates';
import type { Mention, Subject } from './mentions/mention';
import { mentionAt, mentionsIn, nodesNamedBy } from './mentions/mentions';
import { nameLocationOf } from './node-facts';
import type { CursorFeature } from './results';

function definitionsOf(subject: Subject): Location[] {
  switch (subject.kind) {
    case 'node':
      return [nameLocationOf(subject.node)];
    case 'macro': {
      const definition = macroDefinitionOf(subject.macro);
      return definition ? [definition.location] : [];
    }
    case 'var': {
      const declared = varsOf(subject.package).get(subject.name);
      return declared?.origin === 'project' ? [declared.key] : [];
    }
    case 'config':
      return settingsOf(subject.node, subject.key).map(({ key }) => key);
    case 'unknown':
      return [];
  }
}

export const definitionsAt: CursorFeature<Location[]> = (workspace, path, offset) => {
  const mention = mentionAt(workspace, path, offset);
  if (!mention) return sqlDefinitionsAt(workspace, path, offset);
  const nodes = nodesNamedBy(workspace, mention);
  return nodes.length > 1 ? nodes.map(nameLocationOf) : definitionsOf(mention.subject);
};

/** A word that each file that names the subject must hold, and the test for a mention of it. */
function searchFor(subject: Subject): { word: string; matches: (other: Subject) => boolean } | undefined {
  if (subject.kind === 'node') {
    return { word: subject.node.name, matches: (other) => other.kind === 'node' && other.node === subject.node };
  }
  if (subject.kind === 'macro') {
    // A folder of macros may serve several projects, each of which has its own handle.
    const { name, path } = subject.macro;
    return {
      word: name,
      matches: (other) => other.kind === 'macro' && other.macro.name === name && other.macro.path === path,
    };
  }
  if (subject.kind !== 'var') return undefined;
  const {
    name,
    package: { project },
  } = subject;
  return {
    word: name,
    matches: (other) => other.kind === 'var' && other.name === name && other.package.project === project,
  };
}

/** The references by which a node's children reach it when their templates run. Needs the whole graph. */
const referencesTo = (node: Node): ResolvedReference[] =>
  childrenOf(node)
    .flatMap(referencesOf)
    .filter(({ resolution }) => 'node' in resolution && resolution.node === node);

/** Each place once. Needs the whole graph. */
export function mentionsOf(workspace: Workspace, subject: Subject): Mention[] {
  const search = searchFor(subject);
  if (!search) return [];
  const written = workspace.files
    .paths()
    .filter((path) => workspace.files.get(path)?.text.includes(search.word))
    .flatMap((path) => mentionsIn(workspace, path))
    .filter((mention) => mention.role !== 'this' && search.matches(mention.subject));
  const evaluated = (subject.kind === 'node' ? referencesTo(subject.node) : []).map(({ location }): Mention => ({
    subject,
    name: withoutQuotes(location),
    role: 'use',
  }));
  return distinctBy([...evaluated, ...written], ({ name }) => startKeyOf(name));
}

export function referencesAt(
  workspace: Workspace,
  path: string,
  offset: number,
  withDeclarations: boolean,
): Location[] {
  const subject = mentionAt(workspace, path, offset)?.subject;
  if (!subject) return sqlReferencesAt(workspace, path, offset, withDeclarations);
  return mentionsOf(workspace, subject)
    .filter(({ role }) => withDeclarations || role === 'use')
    .map(({ name }) => name);
}
