// Models that may read a node by a name that a macro types, as in `from main.orders`.
import { query, queryBy, sameItems } from '../../../base/query';
import { relationOf } from '../../../compile/relation';
import type { Node, Project } from '../../../project/handles';
import { resourcePathsOf } from '../../../project/layout';
import { packagesOf } from '../../../project/packages';
import { fileAt } from '../../../project/workspace';
import { callersOfMacrosAt } from '../reach';
import { identifiersInMacros, Mentions } from './typed-names';

/** The Jinja before the dot may print any schema, as in `{{ target.schema }}.orders`. */
const ANY_SCHEMA = '}}';

const QUALIFIED_NAME = /(\}\}|(?<![\p{L}\p{N}_$])[\p{L}\p{N}_$]+)["`\]]?\.["`[]?(?=([\p{L}\p{N}_$]+))/gu;

/** In lower case, as `schema.identifier` or as an identifier alone. Most are no table's. */
const namesAt = queryBy(
  (project: Project, path: string): readonly string[] => {
    const { text } = fileAt(project.workspace, path);
    const matches = [...text.toLowerCase().matchAll(QUALIFIED_NAME)];
    const qualified = matches.map(([, schema = '', identifier = '']) => `${schema}.${identifier}`);
    return [...new Set([...qualified, ...identifiersInMacros(text)])];
  },
  { same: sameItems, retain: true },
);

const mentionsInMacros = query((project: Project) => {
  const paths = packagesOf(project).flatMap((pkg) => resourcePathsOf(pkg, 'macro'));
  return new Mentions(paths, (path) => namesAt(project, path));
});

/** It errs towards too many, and compiles none of them. The node may be one of the baseline. */
export function callersOfMacrosNaming(project: Project, node: Node, identifier: string): Node[] {
  const { schema } = relationOf(node);
  const qualifiers = typeof schema === 'string' ? [schema.toLowerCase(), ANY_SCHEMA] : [ANY_SCHEMA];
  const names = [identifier, ...qualifiers.map((qualifier) => `${qualifier}.${identifier}`)];
  const paths = new Set(names.flatMap((name) => mentionsInMacros(project).of(name)));
  return [...paths].flatMap((path) => callersOfMacrosAt(project, path));
}
