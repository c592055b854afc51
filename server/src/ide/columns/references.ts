import type { ColumnName } from '../../semantic/column';
import { columnNamed } from '../../semantic/declared-columns';
import type { Lowered } from '../../semantic/lower/lower';
import type { CteRead } from '../../semantic/relation';
import { hasSql } from '../../semantic/sql';
import { distinctBy } from '../../base/distinct';
import { startKeyOf, type Location } from '../../base/source-file';
import { childrenOf } from '../../compile/graph';
import type { Node } from '../../project/handles';
import type { Workspace } from '../../project/workspace';
import { definitionsIn, definitionsOf, definitionsOfColumn, type Definition } from './definitions';
import { namingsOf } from './outside-sql';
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
  return distinct([
    ...declared,
    ...usesOfColumn(definitions, subject.kind === 'column' ? subject.column : subject, inFile),
  ]);
}

const distinct = (locations: readonly Location[]): Location[] => distinctBy(locations, startKeyOf);

const usesOfCte = (lowered: Lowered, isWanted: (cte: CteRead) => boolean): Location[] =>
  lowered.sources.flatMap((source) =>
    source.kind === 'derived' && source.cte && isWanted(source.cte) ? [writtenAt(lowered, source.cte)] : [],
  );

function usesOfColumn(definitions: readonly Definition[], name: ColumnName, inFile: readonly Lowered[]): Location[] {
  const ids = new Set(definitions.map(({ id }) => id));
  const isWanted = (others: readonly Definition[]): boolean => others.some(({ id }) => ids.has(id));
  const uses: Location[] = [];
  const pieces = new Set(inFile);
  const nodes = new Set<Node>(definitions.flatMap(({ node }) => node ?? []));
  for (const node of nodes) {
    if (hasSql(node)) for (const lowered of loweredRunsOf(node)) pieces.add(lowered);
    // A star carries the column on under its name, so the children of each node that gives it may name it too.
    if (!isWanted(definitionsOfColumn(node, name))) continue;
    for (const naming of namingsOf(node)) if (columnNamed([name], naming.name)) uses.push(naming.location);
    for (const child of childrenOf(node)) if (hasSql(child)) nodes.add(child);
  }
  for (const lowered of pieces) {
    const namesakes = lowered.references.filter(({ column }) => column.key === name.key);
    for (const { column, nameSpan } of namesakes.sort((a, b) => a.start - b.start)) {
      if (isWanted(definitionsIn(lowered, column))) uses.push(writtenAt(lowered, nameSpan));
    }
  }
  return uses;
}
