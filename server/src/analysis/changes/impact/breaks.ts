// What the edits make fail: models, tests, contracts, exposures and scripts.
import { grouped } from '../../../base/grouped';
import { query } from '../../../base/query';
import type { Location, Span } from '../../../base/source-file';
import { nameList } from '../../../base/word-list';
import { configOf, isEnabled, isEphemeral } from '../../../compile/config';
import { childrenOf } from '../../../compile/graph';
import { parsed } from '../../../compile/parsed';
import { resolve } from '../../../compile/resolution';
import { dateBranchesOf } from '../../../compile/script';
import { hasContract } from '../../../plan/config-values';
import { declarationOf } from '../../../project/declaration';
import type { Node, Project, Script } from '../../../project/handles';
import { definitionOf, nodesInFile, nodesOf } from '../../../project/nodes';
import { projectsOf } from '../../../project/projects';
import { scriptsOf } from '../../../project/scripts';
import type { Workspace } from '../../../project/workspace';
import type { ColumnName } from '../../../semantic/column';
import { loadOfScript } from '../../../semantic/load';
import { loweredOf, loweredScript } from '../../../semantic/lowered';
import { flowsOf } from '../../../semantic/scripts/flows';
import { mayBeSameTable } from '../../../semantic/table';
import { contractBreachOf } from '../../errors/contract';
import { nodesAtTable } from '../../lineage/relation-names';
import { vertexOfTable } from '../../lineage/script-lineage';
import { isTable, tableGraphOf } from '../../lineage/table-graph';
import { UNLISTED } from '../../terms/expr-terms';
import { brokenReadsOf } from '../broken-reads';
import { nodesReshapedBy } from '../column-change';
import { newFaultOf } from '../content/hidden-edits';
import { editAt, editsAndRemovalsOf } from '../edit';
import { disabledNodesTouchedBy, touchedNodesOf } from '../reach';
import { twinOf } from '../twins';
import { impactOf, type Affected } from './impact';
import { isStillBuilt, leftBehindOf } from './left-behind';
import { isBare, mayName, typedReadersIn } from './typed-reads';

export interface Break {
  readonly kind: Node['kind'] | 'contract' | 'script';
  readonly owner: Node | Script;
  readonly location: Location;
  /** A sentence for the user. */
  readonly text: string;
  /** False where the files do not show what it reads. */
  readonly isCertain: boolean;
}

const breakIn = (owner: Node, location: Location, text: string): Break => ({
  kind: owner.kind,
  owner,
  location,
  text,
  isCertain: true,
});

function topOf(node: Node): Location {
  const { file, start } = definitionOf(node);
  return { file, start, end: start };
}

function readersOfLostColumns(workspace: Workspace): Break[] {
  const rewritten = impactOf(workspace).flatMap(({ vertex, change }) =>
    !isTable(vertex) && change.columns.some(({ what }) => what === 'removed') ? vertex : [],
  );
  const ephemeral = [...touchedNodesOf(workspace)].some(isEphemeral)
    ? editsAndRemovalsOf(workspace).flatMap((edit) => [...nodesReshapedBy(edit)])
    : [];
  return [...new Set([...rewritten, ...ephemeral])].flatMap((node) =>
    brokenReadsOf(node).map(({ column, reader, location }) =>
      breakIn(reader, location, `It reads ${column.name}, which ${node.name} no longer has.`),
    ),
  );
}

/** The whole project is searched only where a name has gone. */
function referencesToGoneNodes(workspace: Workspace): Break[] {
  const edits = editsAndRemovalsOf(workspace);
  const formers = edits
    .flatMap(({ baseline, path }) => nodesInFile(baseline, path))
    .filter(({ kind }) => kind !== 'test');
  const disabled = edits.flatMap(disabledNodesTouchedBy).flatMap((node) => twinOf(node) ?? []);
  const gone = [...formers, ...disabled].filter((former) => isEnabled(former) && !isStillBuilt(workspace, former));
  const names = new Set(gone.map(({ name }) => name));
  if (names.size === 0) return [];
  const referrers = projectsOf(workspace)
    .flatMap(nodesOf)
    .filter((node) => node.kind !== 'source' && isEnabled(node));
  return referrers.flatMap((node) =>
    parsed(node).references.flatMap(({ target, location, call }) => {
      if (!names.has(target.name) || resolve(node, target).kind === 'found') return [];
      const place = [call, location].find(({ file }) => file === workspace.files.get(node.path)) ?? topOf(node);
      const effect = node.kind === 'test' ? ', so dbt leaves the test out' : '';
      return breakIn(node, place, `It refers to ${target.name}, which is gone${effect}.`);
    }),
  );
}

const faultBreakOf = query(
  (node: Node): Break | undefined => {
    const fault = newFaultOf(node);
    return fault && breakIn(node, fault.location, `It does not compile: ${fault.message}`);
  },
  { retain: true },
);

/** A reference to a node that is gone is a fault too, and is told as that. */
function brokenTemplates(workspace: Workspace, told: readonly Break[]): Break[] {
  const touched = touchedNodesOf(workspace);
  const owners = new Set(told.map(({ owner }) => owner));
  return impactOf(workspace).flatMap(({ vertex }) =>
    !isTable(vertex) && touched.has(vertex) && !owners.has(vertex) ? (faultBreakOf(vertex) ?? []) : [],
  );
}

function namesInBreachOf(node: Node): string[] {
  const { unselected = [], undeclared = [], mistyped = [] } = contractBreachOf(node) ?? {};
  return [...unselected, ...undeclared, ...mistyped.map(({ column }) => column)].map(({ name }) => name);
}

function brokenContractOf(node: Node, affected: Affected | undefined): Break[] {
  const twin = twinOf(node);
  const location = declarationOf(node).properties ?? topOf(node);
  const broken = (text: string): Break[] => [{ ...breakIn(node, location, text), kind: 'contract' }];
  const inBreach = namesInBreachOf(node);
  const earlier = twin && inBreach.length > 0 ? namesInBreachOf(twin) : [];
  const names = inBreach.filter((name) => !earlier.includes(name));
  if (names.length > 0)
    return broken(`Its query and its contract differ in ${nameList(names)}, so dbt will not build it.`);
  const withdrawn = affected?.change.columns.filter(({ what }) => what === 'removed' || what === 'retyped') ?? [];
  if (!twin || !hasContract(configOf(twin)) || withdrawn.length === 0) return [];
  return broken(
    `Its contract promised ${nameList(withdrawn.map(({ name }) => name))}, which it drops or gives another type.`,
  );
}

function brokenContracts(workspace: Workspace): Break[] {
  const affected = new Map(impactOf(workspace).map((each) => [each.vertex, each]));
  const isRedeclared = (node: Node): boolean =>
    editAt(workspace, declarationOf(node).properties?.file.path ?? '') !== undefined;
  const withContract = (node: Node): boolean => node.kind === 'model' && hasContract(configOf(node));
  const redeclared = [...touchedNodesOf(workspace)].filter((node) => withContract(node) && isRedeclared(node));
  const changed = [...affected.keys()].flatMap((vertex) => (!isTable(vertex) && withContract(vertex) ? vertex : []));
  return [...new Set([...changed, ...redeclared])].flatMap((node) => brokenContractOf(node, affected.get(node)));
}

const lostColumnsOf = ({ change }: Affected) =>
  change.columns.filter(({ what, key }) => what === 'removed' && key !== UNLISTED.key);

/** An exposure does not say which columns it reads, and it names the table outside dbt. */
function exposuresAtRisk(workspace: Workspace): Break[] {
  const atRisk = (node: Node, text: string): Break[] =>
    childrenOf(node)
      .filter(({ kind }) => kind === 'exposure')
      .map((exposure) => ({ ...breakIn(exposure, topOf(exposure), text), isCertain: false }));
  const byColumns = impactOf(workspace).flatMap((affected) => {
    const { vertex } = affected;
    const lost = lostColumnsOf(affected).map(({ name }) => name);
    return isTable(vertex) || lost.length === 0
      ? []
      : atRisk(vertex, `It may read ${nameList(lost)}, which ${vertex.name} no longer has.`);
  });
  const byMove = leftBehindOf(workspace).flatMap(({ successor, relation }) =>
    successor && 'id' in successor ? atRisk(successor, `It may still read ${relation}, which is no longer built.`) : [],
  );
  return [...byColumns, ...byMove];
}

/** Where a model reads the node by a typed name, or with `column` that column of it. */
function typedBreaks(project: Project, node: Node, text: string, column?: ColumnName): Break[] {
  return typedReadersIn(project, node).flatMap((reader) => {
    const { sql, sources, references } = loweredOf(reader, 'incremental');
    const scans = sources.filter((source) => source.kind === 'scan');
    const columnReads = references.flatMap(({ column: read, nameSpan }) =>
      read.kind === 'stored' && read.key === column?.key ? { ...nameSpan, table: read.table } : [],
    );
    const read = (column ? columnReads : scans).find(({ table }) => mayName(table, node));
    return read ? { ...breakIn(reader, sql.map.originOf(read).site, text), isCertain: !isBare(read.table) } : [];
  });
}

function brokenTypedReads(workspace: Workspace): Break[] {
  const ofColumns = impactOf(workspace).flatMap((affected) => {
    const { vertex } = affected;
    if (isTable(vertex)) return [];
    return lostColumnsOf(affected).flatMap((column) =>
      typedBreaks(vertex.project, vertex, `It reads ${column.name}, which ${vertex.name} no longer has.`, column),
    );
  });
  const ofTables = leftBehindOf(workspace).flatMap(({ former, relation }) => {
    if (isTable(former)) return [];
    const text = `It reads ${relation}, which is no longer built.`;
    return projectsOf(workspace).flatMap((project) => typedBreaks(project, former, text));
  });
  return [...ofColumns, ...ofTables];
}

function brokenScripts(workspace: Workspace): Break[] {
  const scripts = scriptsOf(workspace);
  const losing = impactOf(workspace).filter((each) => lostColumnsOf(each).length > 0);
  const lost = new Map(losing.map((each) => [each.vertex, lostColumnsOf(each)]));
  const left = leftBehindOf(workspace);
  if (scripts.length === 0 || lost.size + left.length === 0) return [];
  const leftAt = (name: string) =>
    left.find(({ former }) =>
      isTable(former)
        ? mayBeSameTable({ name: former.name }, { name })
        : nodesAtTable(former.workspace, name).includes(former),
    );
  const breaksIn = (owner: Script, branch: Script): Break[] => {
    const { sql, references } = loweredScript(branch);
    const broken = (span: Span, text: string): Break => ({
      kind: 'script',
      owner,
      location: sql.map.originOf(span).site,
      text,
      isCertain: true,
    });
    const ofTables = loadOfScript(branch)
      .operations.flatMap(({ reads }) => reads)
      .flatMap((read) =>
        leftAt(read.table.name) ? broken(read, `It reads ${read.table.name}, which is no longer loaded.`) : [],
      );
    const ofColumns = references.flatMap(({ column, nameSpan }) => {
      const vertex = column.kind === 'stored' ? vertexOfTable(column.table) : undefined;
      const isLost = vertex && lost.get(vertex)?.some(({ name }) => name.toLowerCase() === column.name.toLowerCase());
      return isLost
        ? broken(
            nameSpan,
            `It reads ${column.name}, which ${vertex.name} no longer ${isTable(vertex) ? 'gets' : 'has'}.`,
          )
        : [];
    });
    return [...ofTables, ...ofColumns];
  };
  return scripts.flatMap((script) => {
    const isConcerned = (key: string): boolean => {
      const vertex = tableGraphOf(workspace).find(script, key);
      return (vertex !== undefined && lost.has(vertex)) || leftAt(key) !== undefined;
    };
    if (!flowsOf(script).edges.some(({ from }) => from.some(isConcerned))) return [];
    const breaks = [script, ...dateBranchesOf(script)].flatMap((branch) => breaksIn(script, branch));
    return [...grouped(breaks, ({ text }) => text).values()].flatMap(([first]) => first ?? []);
  });
}

export const breaksOf = query(
  (workspace: Workspace): readonly Break[] => {
    const references = referencesToGoneNodes(workspace);
    return [
      ...brokenContracts(workspace),
      ...references,
      ...brokenTemplates(workspace, references),
      ...readersOfLostColumns(workspace),
      ...brokenTypedReads(workspace),
      ...exposuresAtRisk(workspace),
      ...brokenScripts(workspace),
    ];
  },
  { retain: true },
);
