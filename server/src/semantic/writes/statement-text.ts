// How a statement is written, for the fixes that rearrange statements.
import { overlaps, type Span } from '../../base/source-file';
import type { WrittenName } from '../../dialects/idioms/statements';
import { dottedName } from '../../sql/names';
import { findAll } from '../../sql/walk';
import type { TableFeature } from '../../dialects/dialect';
import { mayBeSameTable, type Table } from '../table';
import type { Operation, Write } from '../write';
import { stepOf } from './of-statements';
import { featuresOfStep } from '../scripts/table-features';

/** False where rows may follow it in the file, as after `COPY … FROM stdin`, or where we could not read all of it. */
export function hasKnownEnd(operation: Operation): boolean {
  const { statement, start, end } = operation;
  const { sql, tree } = operation.lowered.sql;
  if (statement?.kind === 'insert' && !statement.rows) return false;
  if (statement?.kind === 'copy' && /\bstdin\b/i.test(sql.slice(start, end))) return false;
  return !tree.opaque.some((piece) => overlaps(piece, operation));
}

/** What the statement gives the table that it creates, alters or indexes. */
export function featuresGivenBy(operation: Operation): TableFeature[] {
  const step = stepOf(operation);
  return step ? featuresOfStep(step) : [];
}

/** The target's name in the two parts from which a sibling's name is made. */
export function writtenTargetOf(write: Write): WrittenName | undefined {
  const { sql } = write.lowered.sql;
  const name = stepOf(write)?.target?.name;
  const last = name?.parts.at(-1);
  if (!name || !last || last.end < name.end - 1) return undefined;
  // One pair of BigQuery's quotes may hold the whole path.
  if (last.end < name.end) {
    const qualifiers = name.parts.slice(0, -1).map((part) => `\`${part.name}\`.`);
    return { qualifier: qualifiers.join(''), suffixed: (suffix) => `\`${last.name}${suffix}\`` };
  }
  const own = sql.slice(last.start, last.end);
  return {
    qualifier: sql.slice(name.start, last.start),
    suffixed: (suffix) => (last.quoted ? own.slice(0, -1) + suffix + own.slice(-1) : own + suffix),
  };
}

/** Where the statement names a table, with each spelling. Undefined where a column has that name as its qualifier. */
export function mentionsOf(operation: Operation, table: Table): { span: Span; spelling: string }[] | undefined {
  const step = stepOf(operation);
  if (!step) return undefined;
  const qualifiers = findAll(step.statement, 'column').flatMap(({ parts }) => parts.at(-2) ?? []);
  if (qualifiers.some(({ name }) => mayBeSameTable({ name: name.toLowerCase() }, { name: table.name })))
    return undefined;
  return [...(step.target ? [step.target] : []), ...step.reads]
    .filter((use) => mayBeSameTable(use.table, table))
    .map((use) => ({ span: use, spelling: dottedName(use.name.parts) }));
}
