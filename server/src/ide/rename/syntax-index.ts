// Finds Jinja syntax across the workspace, with the way from each node up to its parents.
import { once } from '../../base/query';
import { locate, type Location, type SourceFile } from '../../base/source-file';
import type { SyntaxNode } from '../../jinja/syntax/tree';
import { walk } from '../../jinja/syntax/walk';
import type { Package } from '../../project/handles';
import { resourceKindOf } from '../../project/layout';
import { PROJECT_FILE } from '../../project/package-root';
import { fileName } from '../../project/paths';
import { packageOfPath } from '../../project/projects';
import type { Workspace } from '../../project/workspace';
import { fragmentsOf } from '../mentions/fragments';

/** One template of a file. */
interface Tree {
  readonly body: readonly SyntaxNode[];
  readonly parents: ReadonlyMap<SyntaxNode, SyntaxNode | undefined>;
  readonly file: SourceFile;
  readonly shift: number;
}

/** A node of syntax in its place. */
export interface Site<Syntax extends SyntaxNode = SyntaxNode> {
  readonly syntax: Syntax;
  readonly tree: Tree;
  readonly package: Package;
}

const treesOf = once((file: SourceFile): Tree[] =>
  fragmentsOf(file).map(({ template: { body }, shift }) => {
    const parents = new Map<SyntaxNode, SyntaxNode | undefined>();
    const add = (syntax: SyntaxNode, parent?: SyntaxNode): void => {
      parents.set(syntax, parent);
      walk([syntax], (child) => {
        if (child !== syntax) add(child, syntax);
        return child === syntax;
      });
    };
    for (const statement of body) add(statement);
    return { body, parents, file, shift };
  }),
);

export const sitesIn = (pkg: Package, file: SourceFile): Site[] =>
  treesOf(file).flatMap((tree) => Array.from(tree.parents.keys(), (syntax) => ({ syntax, tree, package: pkg })));

function holdsTemplates(pkg: Package, path: string): boolean {
  const kind = resourceKindOf(pkg, path);
  return kind === undefined ? fileName(path) === PROJECT_FILE : kind !== 'seed' && kind !== 'docs';
}

/** The syntax of each dbt file whose text passes the test, which spares parsing the others. */
export const sitesWhere = (workspace: Workspace, mayHold: (text: string) => boolean): Site[] =>
  workspace.files.paths().flatMap((path) => {
    const file = workspace.files.get(path);
    const pkg = file && mayHold(file.text) && packageOfPath(workspace, path);
    return pkg && holdsTemplates(pkg, path) ? sitesIn(pkg, file) : [];
  });

export const locationOf = ({ syntax, tree }: Site): Location =>
  locate(tree.file, { start: syntax.start + tree.shift, end: syntax.end + tree.shift });

/** The macro or block around a site. Undefined at the top level of a template. */
export function definitionAround({ syntax, tree }: Site): SyntaxNode | undefined {
  let outer = tree.parents.get(syntax);
  while (outer && outer.kind !== 'macro' && outer.kind !== 'block') outer = tree.parents.get(outer);
  return outer;
}
