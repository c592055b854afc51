import { query } from '../base/query';
import type { Package } from './handles';
import { writtenProjectFile } from './package-root';
import type { Workspace } from './workspace';
import { parseYaml, type YamlDocument } from './yaml/parse';
import { entriesOf, field, type Yaml, type YamlEntry } from './yaml/tree';

interface Var extends YamlEntry {
  /** `settings` is `--vars` or the editor's override, and its location is in no real file. */
  readonly origin: 'project' | 'settings';
}

const overrideTextOf = query((workspace: Workspace) => workspace.settings.get().vars ?? '');

export const varOverridesOf = query((workspace: Workspace): YamlDocument =>
  parseYaml({ path: '--vars', text: overrideTextOf(workspace) }),
);

/** The vars that a package's nodes see. Not rendered: dbt renders a string where `var` is called. */
export const varsOf = query((pkg: Package): ReadonlyMap<string, Var> => {
  const vars = new Map<string, Var>();
  const add = (scope: Yaml | undefined, origin: Var['origin']): void => {
    for (const [name, entry] of entriesOf(scope)) vars.set(name, { ...entry, origin });
  };
  for (const { workspace, root } of new Set([pkg, pkg.project])) {
    const declared = field(writtenProjectFile(workspace, root), 'vars');
    add(declared, 'project');
    add(field(declared, pkg.name), 'project');
  }
  add(varOverridesOf(pkg.workspace).root, 'settings');
  return vars;
});
