import { query, queryBy, sameItems } from '../base/query';
import { fail } from '../jinja/errors';
import { render } from '../jinja/render';
import { asString } from '../jinja/values/convert';
import { defineFunction } from '../jinja/values/native';
import { blocksIn, type Block } from './blocks';
import type { Package } from './handles';
import { resourcePathsOf } from './layout';
import { packagesOf } from './packages';
import { propertiesScopeOf } from './properties-file';
import { fileAt } from './workspace';
import { renderYaml } from './context/render-yaml';
import { textOf, type Yaml } from './yaml/tree';

const docNamesAt = queryBy(
  (pkg: Package, path: string): readonly string[] => {
    const file = fileAt(pkg.workspace, path);
    return file.text.includes('enddocs') ? blocksIn(file).docs.map(({ name }) => name) : [];
  },
  { same: sameItems },
);

const docPathsOf = query(
  (pkg: Package): ReadonlyMap<string, string> =>
    new Map(resourcePathsOf(pkg, 'docs').flatMap((path) => docNamesAt(pkg, path).map((name) => [name, path]))),
);

/** What `doc(name)` or `doc(packageName, name)` means in a package. */
function docBlockNamed(from: Package, name: string, packageName?: string): Block | undefined {
  for (const pkg of [from.project, from, ...packagesOf(from.project)]) {
    const path = packageName === undefined || packageName === pkg.name ? docPathsOf(pkg).get(name) : undefined;
    if (path !== undefined) return blocksIn(fileAt(pkg.workspace, path)).docs.find((block) => block.name === name);
  }
  return undefined;
}

/** A description with its doc blocks filled in. One that cannot be rendered is given as written. */
export function describe(pkg: Package, description: Yaml | undefined): string {
  const doc = defineFunction('doc', ['first', 'second?'], ([first, second]) => {
    const name = asString(second ?? first ?? null) ?? '';
    const block = docBlockNamed(pkg, name, second === undefined ? undefined : asString(first ?? null));
    if (!block) return fail(`No doc block is named ${name}.`);
    return render(block.template, { global: () => undefined }, { block: block.syntax }).text.trim();
  });
  return (
    textOf(description && renderYaml(description, { ...propertiesScopeOf(pkg), doc })) ?? textOf(description) ?? ''
  );
}
