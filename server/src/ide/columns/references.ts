import { ownedColumnOf } from '../../analysis/lineage/column-steps';
import type { Column, ColumnName } from '../../semantic/column';
import { columnNamed } from '../../semantic/declared-columns';
import type { Lowered } from '../../semantic/lower/lower';
import type { CteRead } from '../../semantic/relation';
import { hasSql } from '../../semantic/sql';
import { distinctBy } from '../../base/distinct';
import { reachable } from '../../base/reachable';
import { startKeyOf, type Location } from '../../base/source-file';
import { childrenOf } from '../../compile/graph';
import type { Node } from '../../project/handles';
import type { Workspace } from '../../project/workspace';
import { Carriers } from './carriers';
import { definitionsIn, definitionsOf, definitionsOfColumn, type Definition } from './definitions';
import { fixtureNamingsOf } from './in-unit-tests';
import { namingsOf } from './outside-sql';
import { readingsByChild, readingsByScripts } from './readers';
import { loweredInFile, loweredRunsOf, writtenAt } from './sql-in-file';
import { subjectAt } from './subject';

/** Of a CTE or a column. Needs the whole graph. */
export function sqlReferencesAt(
  workspace: Workspace,
  path: string,
  offset: number,
  withDeclarations: boolean,
): Location[] {
  const subject = subjectAt(workspace, path, offset)?.subject;
  if (!subject || subject.kind === 'table' || subject.kind === 'star') return [];
  const inFile = loweredInFile(workspace, path);
  if (subject.kind === 'cte') {
    const declared = writtenAt(subject.lowered, subject.cte.name);
    const uses = inFile.flatMap((lowered) =>
      usesOfCte(lowered, (cte) => startKeyOf(writtenAt(lowered, cte.name)) === startKeyOf(declared)),
    );
    return distinct([...(withDeclarations ? [declared] : []), ...uses]);
  }
  const definitions = definitionsOf(subject);
  const declared = withDeclarations ? definitions.flatMap(({ location }) => location ?? []) : [];
  const name = subject.kind === 'column' ? subject.column : subject;
  return distinct([...declared, ...usesOfColumn(definitions, name, inFile)]);
}

const distinct = (locations: readonly Location[]): Location[] => distinctBy(locations, startKeyOf);

const usesOfCte = (lowered: Lowered, isWanted: (cte: CteRead) => boolean): Location[] =>
  lowered.sources.flatMap((source) =>
    source.kind === 'derived' && source.cte && isWanted(source.cte) ? [writtenAt(lowered, source.cte)] : [],
  );

function referencesIn(lowered: Lowered, name: ColumnName, isWanted: (column: Column) => boolean): Location[] {
  return lowered.references
    .filter(({ column }) => column.key === name.key && isWanted(column))
    .sort((a, b) => a.start - b.start)
    .map(({ nameSpan }) => writtenAt(lowered, nameSpan));
}

/** Where properties and configs name a node's column, and the tests, exposures and scripts that read it. */
function usesBesideModels(node: Node, name: ColumnName): Location[] {
  const place = ownedColumnOf(node, name.name);
  const readings = childrenOf(node)
    .filter((child) => !hasSql(child))
    .flatMap((child) => readingsByChild(place, node, child));
  const namings = [...namingsOf(node), ...fixtureNamingsOf(node)].filter((naming) => columnNamed([name], naming.name));
  return [...namings, ...readings, ...readingsByScripts(place, node)].flatMap(({ location }) => location ?? []);
}

/** Of the nodes' column, through the models that pass it on under its name. */
function usesDownstream(roots: readonly Node[], name: ColumnName): Location[] {
  const carriers = new Carriers(roots, name);
  const inSql = carriers.readers
    .filter(hasSql)
    .flatMap(loweredRunsOf)
    .flatMap((lowered) => referencesIn(lowered, name, (column) => carriers.carries(lowered, column)));
  return [...[...carriers.nodes].flatMap((node) => usesBesideModels(node, name)), ...inSql];
}

function usesOfColumn(definitions: readonly Definition[], name: ColumnName, inFile: readonly Lowered[]): Location[] {
  const ids = new Set(definitions.map(({ id }) => id));
  const isWanted = (others: readonly Definition[]): boolean => others.some(({ id }) => ids.has(id));
  const gives = (node: Node): boolean => isWanted(definitionsOfColumn(node, name));
  // A star gives the column on, also from a later arm of a union.
  const nodes = reachable(
    definitions.flatMap(({ node }) => node ?? []),
    (node) => (gives(node) ? childrenOf(node).filter(hasSql) : []),
  );
  const pieces = new Set([...inFile, ...[...nodes].filter(hasSql).flatMap(loweredRunsOf)]);
  return [
    ...usesDownstream([...nodes].filter(gives), name),
    ...[...pieces].flatMap((lowered) =>
      referencesIn(lowered, name, (column) => isWanted(definitionsIn(lowered, column))),
    ),
  ];
}
