// The impact as plain data. It is the JSON, and the other formats are written from it.
import { accountOf } from '../../analysis/changes/impact/account';
import { breaksOf } from '../../analysis/changes/impact/breaks';
import { causesOf } from '../../analysis/changes/impact/causes';
import { impactOf, type Affected } from '../../analysis/changes/impact/impact';
import { leftBehindOf } from '../../analysis/changes/impact/left-behind';
import { stepsOfImpact, type ImpactStep } from '../../analysis/changes/impact/steps';
import { TypedReads } from '../../analysis/changes/impact/typed-reads';
import { isTable } from '../../analysis/lineage/table-graph';
import type { Vertex } from '../../analysis/lineage/vertex';
import { reachable } from '../../base/reachable';
import { commandLine } from '../../base/shell';
import { isEphemeral } from '../../compile/config';
import { kindLabelOf, nameOf } from '../../ide/node-facts';
import { DEPENDENCY_FILES } from '../../project/packages';
import { fileName } from '../../project/paths';
import type { Workspace } from '../../project/workspace';
import type { Sample } from '../../rehearsal/sample';
import type { Comparison } from '../comparison';
import type { SharedOptions } from '../options';
import { shownPath } from '../output';
import { placeOf } from '../reports/place';

function nodeOf(affected: Affected, sample: Sample | undefined) {
  const { vertex, change } = affected;
  const { action, reasons, doubt, loss } = accountOf(affected);
  return {
    id: vertex.id,
    name: nameOf(vertex),
    kind: kindLabelOf(vertex),
    action,
    reasons,
    doubt,
    rowsChange: change.rows !== undefined,
    columns: change.columns.map(({ name, what, renamedFrom }) => ({
      name,
      change: what,
      renamedFrom: renamedFrom?.name,
    })),
    causes: causesOf(affected).map(placeOf),
    loss,
    sample,
  };
}

/** Between affected tables, also by typed names, and through ephemeral models and the sources that scripts load. */
function edgesOf(affected: readonly Affected[]): { from: string; to: string }[] {
  const listed = new Set(affected.map(({ vertex }) => vertex));
  const isPassedThrough = (vertex: Vertex): boolean =>
    !listed.has(vertex) && (isTable(vertex) || vertex.kind === 'source' || isEphemeral(vertex));
  const typedReads = new TypedReads(listed);
  return [...listed].flatMap((child) => {
    const parents = reachable(typedReads.allParentsOf(child), (vertex) =>
      isPassedThrough(vertex) ? typedReads.allParentsOf(vertex) : [],
    );
    return [...parents]
      .filter((parent) => listed.has(parent) && parent !== child)
      .map(({ id }) => ({ from: id, to: child.id }));
  });
}

/** The options that made our reading of the project must make dbt's too. */
function dbtOptions(root: string, { target, vars, profilesDir }: SharedOptions): string[] {
  const folder = shownPath(root);
  const given = {
    '--project-dir': ['', '.'].includes(folder) ? undefined : folder,
    '--profiles-dir': profilesDir,
    '--target': target,
    '--vars': vars,
  };
  return Object.entries(given).flatMap(([flag, value]) => {
    if (value === undefined) return [];
    return value.startsWith('-') ? `${flag}=${value}` : [flag, value];
  });
}

function stepOf(step: ImpactStep, options: SharedOptions) {
  if (step.kind === 'script') return { kind: step.kind, file: shownPath(step.script.path), notes: step.notes };
  if (step.kind !== 'dbt') return step;
  const args = [...step.args, ...dbtOptions(step.project.root, options)];
  return { kind: step.kind, command: commandLine(['dbt', ...args]), args, notes: step.notes };
}

function caveatsOf({ editedPaths, isComplete, summary }: Comparison): string[] {
  const changesPackages = editedPaths().some((path) => DEPENDENCY_FILES.includes(fileName(path)));
  return [
    ...(isComplete ? [] : [summary]),
    ...(changesPackages
      ? [
          'The list of packages has changed. Only the installed versions can be read, so what an upgrade changes is not shown.',
        ]
      : []),
  ];
}

export function reportOf(
  workspace: Workspace,
  comparison: Comparison,
  options: SharedOptions,
  samples?: ReadonlyMap<Vertex, Sample>,
) {
  const affected = impactOf(workspace);
  return {
    baseline: comparison.label ?? '',
    caveats: caveatsOf(comparison),
    nodes: affected.map((each) => nodeOf(each, samples?.get(each.vertex))),
    edges: edgesOf(affected),
    leftBehind: leftBehindOf(workspace).map(({ former, relation, why }) => ({
      id: former.id,
      name: nameOf(former),
      relation,
      why,
    })),
    breaks: breaksOf(workspace).map(({ kind, owner, location, text, isCertain }) => ({
      kind,
      id: 'id' in owner ? owner.id : null,
      name: 'id' in owner ? nameOf(owner) : shownPath(owner.path),
      message: text,
      certain: isCertain,
      ...placeOf(location),
    })),
    steps: stepsOfImpact(workspace).map((step) => stepOf(step, options)),
  };
}

export type ImpactReport = ReturnType<typeof reportOf>;

export type ReportedNode = ImpactReport['nodes'][number];
