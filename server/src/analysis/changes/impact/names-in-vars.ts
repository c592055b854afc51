// Models that may read a node by a name that a var holds, as in `from {{ var('orders_table') }}`.
import { query, queryBy, sameItems } from '../../../base/query';
import { reachable } from '../../../base/reachable';
import type { Node, Project } from '../../../project/handles';
import { resourcePathsOf } from '../../../project/layout';
import { referableNodesOf } from '../../../project/names';
import { packagesOf } from '../../../project/packages';
import { varsOf } from '../../../project/vars';
import { fileAt } from '../../../project/workspace';
import { entriesOf, textOf, type Yaml } from '../../../project/yaml/tree';
import { callersOfMacrosAt } from '../reach';
import { identifierIn, Mentions } from './typed-names';

/** At any depth of lists and mappings. Aliases may give one value many times, and it is read once. */
function identifiersAmong(root: Yaml): string[] {
  const values = reachable([root], (value) =>
    value.kind === 'map'
      ? [...entriesOf(value).values()].map((entry) => entry.value)
      : value.kind === 'list'
        ? value.items
        : [],
  );
  // dbt renders the value, whose schema may so be a tag.
  return [...values].flatMap((value) => identifierIn(textOf(value)?.replace(/^[^]*\}\}(?=\.)/, '') ?? '') ?? []);
}

const mentionsInVars = query((project: Project) => {
  const vars = packagesOf(project).flatMap((pkg) => [...varsOf(pkg)]);
  return new Mentions(vars, ([, { value }]) => identifiersAmong(value));
});

const readersOfVar = queryBy(
  (project: Project, name: string): readonly Node[] => {
    const hasName = (path: string): boolean => {
      const { text } = fileAt(project.workspace, path);
      return text.includes(`'${name}'`) || text.includes(`"${name}"`);
    };
    const macroPaths = packagesOf(project).flatMap((pkg) => resourcePathsOf(pkg, 'macro'));
    return [
      ...referableNodesOf(project).filter(({ language, path }) => language === 'sql' && hasName(path)),
      ...macroPaths.filter(hasName).flatMap((path) => callersOfMacrosAt(project, path)),
    ];
  },
  { same: sameItems, retain: true },
);

/** It errs towards too many, and compiles none of them. */
export const readersOfVarsNaming = (project: Project, identifier: string): Node[] =>
  mentionsInVars(project)
    .of(identifier)
    .flatMap(([name]) => readersOfVar(project, name));
