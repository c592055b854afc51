import { bindingOf } from '../../analysis/columns/binding';
import type { ColumnName } from '../../analysis/columns/column';
import type { Names } from '../../analysis/columns/names';
import { columnNamed } from '../../analysis/columns/shape';
import { hasSql } from '../../semantic/sql';
import { distinctBy } from '../../base/distinct';
import { startKeyOf, type Location } from '../../base/source-file';
import { childrenOf } from '../../compile/graph';
import type { Node } from '../../project/handles';
import type { Workspace } from '../../project/workspace';
import type { Cte } from '../../sql/tree';
import { definitionsIn, definitionsOf, definitionsOfColumn, type Definition } from './definitions';
import { namingsOf } from './outside-sql';
import { namesInFile, namesOfRuns, writtenAt } from './sql-in-file';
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
  const inFile = namesInFile(workspace, path);
  if (subject.kind === 'cte') {
    const declared = writtenAt(subject.names, subject.cte.name);
    const uses = inFile.flatMap((names) =>
      usesOfCte(names, (cte) => startKeyOf(writtenAt(names, cte.name)) === startKeyOf(declared)),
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

const usesOfCte = (names: Names, isWanted: (cte: Cte) => boolean): Location[] =>
  [...names.scopes.all.values()]
    .flatMap(({ inputs }) => inputs)
    .flatMap(({ reads, source }) =>
      reads.kind === 'cte' && isWanted(reads.cte) ? [writtenAt(names, source.relation)] : [],
    );

function usesOfColumn(definitions: readonly Definition[], name: ColumnName, inFile: readonly Names[]): Location[] {
  const ids = new Set(definitions.map(({ id }) => id));
  const isWanted = (others: readonly Definition[]): boolean => others.some(({ id }) => ids.has(id));
  const uses: Location[] = [];
  const pieces = new Set(inFile);
  const nodes = new Set<Node>(definitions.flatMap(({ node }) => node ?? []));
  for (const node of nodes) {
    if (hasSql(node)) for (const names of namesOfRuns(node)) pieces.add(names);
    // A star carries the column on under its name, so the children of each node that gives it may name it too.
    if (!isWanted(definitionsOfColumn(node, name))) continue;
    for (const naming of namingsOf(node)) if (columnNamed([name], naming.name)) uses.push(naming.location);
    for (const child of childrenOf(node)) if (hasSql(child)) nodes.add(child);
  }
  for (const names of pieces) {
    for (const reference of names.scopes.views.keys()) {
      if (reference.kind !== 'column' || !reference.parts.some((part) => names.keyOf(part) === name.key)) continue;
      const { column, part } = bindingOf(names, reference);
      if (column.key === name.key && isWanted(definitionsIn(names, column)))
        uses.push(writtenAt(names, reference.parts[part] ?? reference));
    }
  }
  return uses;
}
