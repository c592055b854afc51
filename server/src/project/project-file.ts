import { query, queryBy } from '../base/query';
import type { Package, Project } from './handles';
import { writtenProjectFile } from './package-root';
import { targetValueOf } from './target';
import { projectFileVarsOf } from './vars';
import { renderYaml } from './context/render-yaml';
import { field, scalarOf, type YamlMap } from './yaml/tree';

const RENDERED_WHERE_USED = new Set(['on-run-start', 'on-run-end', 'query-comment', 'vars']);

export const HOOK_KEY = /^[+ ]*(pre|post)[-_]hook$/;

/** A package's dbt_project.yml with its Jinja rendered, but for vars and hooks, which dbt renders where they are used. */
export const projectFileOf = query((pkg: Package): YamlMap | undefined => {
  const written = writtenProjectFile(pkg.workspace, pkg.root);
  const rendered =
    written &&
    renderYaml(written, {
      project: pkg.project,
      vars: () => projectFileVarsOf(pkg),
      target: () => targetValueOf(pkg.project),
      skips: (key, depth) => (depth === 0 ? RENDERED_WHERE_USED.has(key) : HOOK_KEY.test(key)),
    });
  return rendered?.kind === 'map' ? rendered : undefined;
});

/** One of the project's `flags`. Undefined where it is not set to true or false. */
export const flagOf = queryBy((project: Project, name: string): boolean | undefined => {
  const value = scalarOf(field(field(projectFileOf(project), 'flags'), name));
  return typeof value === 'boolean' ? value : undefined;
});
