import type { Node, Package, Project } from '../project/handles';
import { nodesNamed, sourcesNamed } from '../project/names';
import { missingPackagesOf } from '../project/packages';
import { unreadablePathsOf } from '../project/problems';
import { flagOf } from '../project/project-file';
import { isEnabled } from './config';
import type { Target } from './context/context';
import { packageNamed } from './macro-lookup';

export type Resolution =
  | { readonly kind: 'found'; readonly node: Node }
  | { readonly kind: 'disabled'; readonly node: Node }
  /** dbt would refuse the project. */
  | { readonly kind: 'missing' }
  /** It may be in a package that is not installed, another project, or a file that cannot be read. */
  | { readonly kind: 'unknown'; readonly reason: string };

/** Well-known packages that have no model, seed or source. */
const MACROS_ONLY = new Set(
  'audit_helper automate_dv codegen datavault4dbt dbt_date dbt_expectations dbt_external_tables dbt_utils dbtvault trino_utils'.split(
    ' ',
  ),
);

/** The first package that is not installed and may have nodes. */
export const packageWithUnseenNodes = (project: Project): string | undefined =>
  missingPackagesOf(project).find((name) => !MACROS_ONLY.has(name));

function candidatesFor(project: Project, target: Target): readonly Node[] {
  if (target.kind === 'source') return sourcesNamed(project, target.sourceName, target.name);
  return nodesNamed(project, target.name).filter(
    (node) =>
      node.version === (target.version ?? node.latestVersion) &&
      (target.package ?? node.package.name) === node.package.name,
  );
}

function searchOrder(from: Package, target: Target): Package[] {
  const { project } = from;
  const prefersOwn = flagOf(project, 'require_ref_searches_node_package_before_root');
  return target.kind === 'ref' && prefersOwn ? [from, project] : [project, from];
}

function whereItMayBe(project: Project, target: Target): string | undefined {
  const named = target.kind === 'ref' ? target.package : undefined;
  if (named !== undefined && !packageNamed(project, named))
    return `${named} is another project, or a package that is not installed.`;
  const missing = named === undefined && packageWithUnseenNodes(project);
  if (missing) return `${target.name} may be in the package ${missing}, which is not installed.`;
  // Sources, versions and snapshots are declared in YAML.
  return unreadablePathsOf(project).length > 0
    ? `${target.name} may be declared in a file that cannot be read.`
    : undefined;
}

export function resolve({ package: from }: Pick<Node, 'package'>, target: Target): Resolution {
  const candidates = candidatesFor(from.project, target);
  const enabled = candidates.filter(isEnabled);
  const preferred =
    enabled.length > 1
      ? searchOrder(from, target).flatMap((pkg) => enabled.filter((node) => node.package === pkg))
      : [];
  const node = preferred[0] ?? enabled[0];
  if (node) return { kind: 'found', node };
  if (candidates[0]) return { kind: 'disabled', node: candidates[0] };
  const reason = whereItMayBe(from.project, target);
  return reason === undefined ? { kind: 'missing' } : { kind: 'unknown', reason };
}
