// Models that read another node by its typed name, which dbt's graph has no edge for. Only those are compiled that
// have the name in their own text, in a macro that they call or in a var that they read.
import { flatMapQuery } from '../../../base/batches';
import { query, sameItems } from '../../../base/query';
import { reachable } from '../../../base/reachable';
import { isEnabled, isEphemeral } from '../../../compile/config';
import { parentsOf } from '../../../compile/graph';
import { identifierOf } from '../../../compile/relation';
import type { Node, Project } from '../../../project/handles';
import { referableNodesOf } from '../../../project/names';
import { fileAt } from '../../../project/workspace';
import { lastPartOf, type Table } from '../../../semantic/table';
import { columnReadsOf } from '../../lineage/column-reads';
import { nodesAtTable } from '../../lineage/relation-names';
import { isTable } from '../../lineage/table-graph';
import { neighboursOf, type Vertex } from '../../lineage/vertex';
import { callersOfMacrosNaming } from './names-in-macros';
import { readersOfVarsNaming } from './names-in-vars';
import { identifiersInModel, Mentions } from './typed-names';

const typedIdentifiersOf = query(
  (node: Node): readonly string[] =>
    node.language === 'sql' ? identifiersInModel(fileAt(node.workspace, node.path).text) : [],
  { same: sameItems, retain: true },
);

const nodesWithTypedNames = flatMapQuery(referableNodesOf, (node) =>
  typedIdentifiersOf(node).length > 0 ? [node] : [],
);

const mentionsInModels = query((project: Project) => new Mentions(nodesWithTypedNames(project), typedIdentifiersOf));

export const isBare = ({ name }: Table): boolean => !name.includes('.');

function lowerCaseIdentifierOf(node: Node): string | undefined {
  const identifier = identifierOf(node);
  return typeof identifier === 'string' ? identifier.toLowerCase() : undefined;
}

/** Whether a table that is named by no `ref` is the node's. With no schema, it may be any that has the name. */
export function mayName(table: Table, node: Node): boolean {
  if (table.node || isEphemeral(node) || lastPartOf(table.name) !== lowerCaseIdentifierOf(node)) return false;
  return isBare(table) || nodesAtTable(node.workspace, table.name).includes(node);
}

/** The project's nodes that read the node by a typed name. The node may be one of the baseline. */
export function typedReadersIn(project: Project, node: Node): Node[] {
  const identifier = lowerCaseIdentifierOf(node);
  if (identifier === undefined) return [];
  const mentioning = [
    ...new Set([
      ...mentionsInModels(project).of(identifier),
      ...callersOfMacrosNaming(project, node, identifier),
      ...readersOfVarsNaming(project, identifier),
    ]),
  ];
  if (mentioning.length === 0) return [];
  // A staging model that reads a raw table of the same name as a model after it does not read that model.
  const upstreamIds = new Set([...reachable([node], parentsOf)].map(({ id }) => id));
  return mentioning.filter(
    (reader) =>
      !upstreamIds.has(reader.id) &&
      isEnabled(reader) &&
      columnReadsOf(reader).known.some(({ table }) => mayName(table, node)),
  );
}

export const typedReadersOf = query((node: Node): readonly Node[] => typedReadersIn(node.project, node), {
  same: sameItems,
  retain: true,
});

/** The edges that a walk down the graph has met, so that no reader need be searched for its parents. */
export class TypedReads {
  private readonly parents = new Map<Vertex, Set<Node>>();

  constructor(met: Iterable<Vertex> = []) {
    for (const vertex of met) if (!isTable(vertex)) this.findReadersOf(vertex);
  }

  findReadersOf(node: Node): readonly Node[] {
    const readers = typedReadersOf(node);
    for (const reader of readers) this.parents.set(reader, (this.parents.get(reader) ?? new Set<Node>()).add(node));
    return readers;
  }

  parentsOf(reader: Vertex): Node[] {
    return [...(this.parents.get(reader) ?? [])];
  }

  /** With those of the graph. */
  allParentsOf(reader: Vertex): Vertex[] {
    return [...neighboursOf(reader, 'parents'), ...this.parentsOf(reader)];
  }
}
