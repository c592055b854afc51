// What reads a column and what for: models, snapshots, hooks, scripts, tests, configs and exposures.
import { readsIn, columnReadsOf, type ColumnReads, type Use } from '../../analysis/lineage/column-reads';
import { idOf, ownedColumnOf, columnsOfVertex, vertexOf, type OwnedColumn } from '../../analysis/lineage/column-steps';
import { nodesAtTable } from '../../analysis/lineage/relation-names';
import { vertexOfTable } from '../../analysis/lineage/script-lineage';
import { isTable, tableGraphOf } from '../../analysis/lineage/table-graph';
import type { Vertex } from '../../analysis/lineage/vertex';
import { UNLISTED } from '../../analysis/terms/expr-terms';
import { Meaning, outputOf } from '../../analysis/terms/meaning';
import { distinctBy } from '../../base/distinct';
import { textAt, type Location } from '../../base/source-file';
import { compiledHooks } from '../../compile/compiled';
import { childrenOf } from '../../compile/graph';
import { isNode, type Node, type Script } from '../../project/handles';
import { scriptsOf } from '../../project/scripts';
import { genericTestOf } from '../../project/test-nodes';
import type { ColumnName } from '../../semantic/column';
import { operationsInAnyBranch } from '../../semantic/date-branches';
import { columnNamed } from '../../semantic/declared-columns';
import { loadOfNode } from '../../semantic/load';
import { loweredOf } from '../../semantic/lowered';
import { runsOf } from '../../semantic/runs';
import { flowsOf } from '../../semantic/scripts/flows';
import { hasSql } from '../../semantic/sql';
import type { Table } from '../../semantic/table';
import type { Operation } from '../../semantic/write';
import { nameLocationOf } from '../node-facts';
import { configNamingsOf } from './outside-sql';

export interface Reading {
  /** The column that is read: the one asked about, or one that is made of it. */
  readonly of: OwnedColumn;
  readonly reader: Node | Script;
  /** `unknown` is a part of the reader that the files do not show. */
  readonly use: Use | 'test' | 'config' | 'exposure' | 'unknown';
  /** For `select`, the column that is made of it. */
  readonly into?: OwnedColumn | undefined;
  /** For `config`, such as `unique_key`. */
  readonly configKey?: string;
  /** Of a test, a config value, an exposure or a script's statement. */
  readonly location?: Location;
  readonly isCertain: boolean;
}

/** In lower case. */
export const wordsIn = (text: string): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\p{N}_$]+/gu));

interface ReadContext {
  readonly reader: Node | Script;
  readonly isOwner: (table: Table) => boolean;
  /** The table that the reader fills. */
  readonly target: Vertex | undefined;
}

function readingsAmong({ known, unknown }: ColumnReads, of: OwnedColumn, context: ReadContext): Reading[] {
  const { reader, isOwner, target } = context;
  const owner = vertexOf(of);
  const isBehindStar = owner !== undefined && !columnNamed(columnsOfVertex(owner), of.name);
  // A script may fold a name's case otherwise than the project does.
  const isRead = (key: string | undefined): boolean =>
    key === UNLISTED.key ? isBehindStar : key?.toLowerCase() === of.key.toLowerCase();
  const placeOf = (into: ColumnName | undefined): OwnedColumn | undefined =>
    into && target && ownedColumnOf(target, into.key === UNLISTED.key ? of.name : into.name);
  const certain = known
    .filter(({ table, key }) => isRead(key) && isOwner(table))
    .map(({ use, into }): Reading => ({ of, reader, use, into: placeOf(into), isCertain: true }));
  const mayRead = unknown.some(({ names }) => names?.has(of.name.toLowerCase()) ?? true);
  return mayRead ? [...certain, { of, reader, use: 'unknown', isCertain: false }] : certain;
}

/** A test selects whole rows to show those that fail, so its stars read nothing. */
function readingsByTest(of: OwnedColumn, node: Node, test: Node): Reading[] {
  const generic = genericTestOf(test);
  const location = generic?.test.location ?? nameLocationOf(test);
  const reading: Reading = { of, reader: test, use: 'test', location, isCertain: true };
  if (generic?.subject === node && columnNamed([of], generic.test.column ?? '')) return [reading];

  const lowered = loweredOf(test, 'first');
  const namesInEntry = generic && (() => wordsIn(textAt(generic.test.extent)));
  const reads = generic ? readsIn(new Meaning(outputOf(lowered)), namesInEntry) : columnReadsOf(test);
  const found = readingsAmong(reads, of, { reader: test, isOwner: (table) => table.node === node, target: undefined });
  const isNamed = lowered.references.some(({ column }) => column.key === of.key);
  if (found.some(({ use, isCertain }) => isCertain && (isNamed || use !== 'select'))) return [reading];
  const mayRead = found.some(({ isCertain }) => !isCertain) && (namesInEntry?.().has(of.name.toLowerCase()) ?? true);
  return mayRead ? [{ ...reading, isCertain: false }] : [];
}

/** By one child of the node whose column it is. */
export function readingsByChild(of: OwnedColumn, node: Node, reader: Node): Reading[] {
  if (reader.kind === 'exposure')
    return [{ of, reader, use: 'exposure', location: nameLocationOf(reader), isCertain: false }];
  if (reader.kind === 'test') return readingsByTest(of, node, reader);
  return readingsAmong(columnReadsOf(reader), of, { reader, isOwner: (table) => table.node === node, target: reader });
}

/** A model's table that a script changes is in the graph a second time, as that script's. */
function verticesFor(owner: Vertex): Vertex[] {
  if (isTable(owner) || owner.kind === 'source') return [owner];
  const { workspace } = owner;
  const tables = [...tableGraphOf(workspace).tables.values()];
  return [owner, ...tables.filter(({ name }) => nodesAtTable(workspace, name).includes(owner))];
}

/** An update or a delete reads the table that it changes. */
function scriptsReading(vertex: Vertex): Script[] {
  if (isTable(vertex)) return [...vertex.readers, ...vertex.writers];
  const graph = tableGraphOf(vertex.workspace);
  return scriptsOf(vertex.workspace).filter((script) =>
    flowsOf(script).edges.some(({ from }) => from.some((key) => graph.find(script, key) === vertex)),
  );
}

function readingsByStatements(
  operations: readonly Operation[],
  of: OwnedColumn,
  { reader, isOwner }: Omit<ReadContext, 'target'>,
): Reading[] {
  return operations.flatMap((operation) => {
    const { rows, reads, target: table, lowered } = operation;
    const namesOwner = reads.some((read) => isOwner(read.table)) || (table !== undefined && isOwner(table));
    if (!rows || !namesOwner) return [];
    const target = table && (isNode(reader) ? table.node : vertexOfTable(table));
    const location = lowered.sql.map.originOf(operation).site;
    const readings = readingsAmong(readsIn(new Meaning(operation)), of, { reader, isOwner, target });
    return readings.map((reading) => ({ ...reading, location }));
  });
}

export function readingsByScripts(of: OwnedColumn, owner: Vertex): Reading[] {
  const vertices = verticesFor(owner);
  const isOwner = (table: Table): boolean => vertices.some((vertex) => vertex === vertexOfTable(table));
  return [...new Set(vertices.flatMap(scriptsReading))].flatMap((reader) =>
    readingsByStatements(operationsInAnyBranch(reader), of, { reader, isOwner }),
  );
}

function readingsByHooks(of: OwnedColumn, node: Node, reader: Node): Reading[] {
  const operations = runsOf(reader)
    .filter((run) => compiledHooks(reader, run).length > 0)
    .flatMap((run) => loadOfNode(reader, run).operations.filter(({ origin }) => origin === 'hook'));
  return readingsByStatements(operations, of, { reader, isOwner: (table) => table.node === node });
}

function readingsByDbt(of: OwnedColumn, owner: Vertex): Reading[] {
  if (isTable(owner)) {
    const sources = [...owner.children].flatMap((child) => (isTable(child) ? [] : child));
    return sources.map((reader) => ({
      of,
      reader,
      use: 'select',
      into: ownedColumnOf(reader, of.name),
      isCertain: true,
    }));
  }
  const inConfig = configNamingsOf(owner)
    .filter(({ name }) => columnNamed([of], name))
    .map(({ key, location }): Reading => ({
      of,
      reader: owner,
      use: 'config',
      configKey: key,
      location,
      isCertain: true,
    }));
  const byChildren = childrenOf(owner).flatMap((child) => readingsByChild(of, owner, child));
  const byHooks = [owner, ...childrenOf(owner)].filter(hasSql).flatMap((reader) => readingsByHooks(of, owner, reader));
  return [...inConfig, ...byChildren, ...byHooks];
}

const idOfReading = ({ reader, use, into, configKey }: Reading): string =>
  [isNode(reader) ? reader.id : reader.path, use, into && idOf(into), configKey].join('\n');

/** Those of the columns, and then of each column that is made of them, the nearest first. Needs the whole graph. */
export function readingsBelow(starts: readonly OwnedColumn[]): Reading[] {
  const readings: Reading[] = [];
  // A Map's iterator also visits what is added meanwhile.
  const reached = new Map(starts.map((start) => [idOf(start), start]));
  for (const place of reached.values()) {
    const owner = vertexOf(place);
    const found = owner ? [...readingsByDbt(place, owner), ...readingsByScripts(place, owner)] : [];
    for (const reading of distinctBy(found, idOfReading)) {
      readings.push(reading);
      if (reading.into && !reached.has(idOf(reading.into))) reached.set(idOf(reading.into), reading.into);
    }
  }
  return readings;
}
