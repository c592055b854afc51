// From a column to the select list that gives it.
import { once } from '../base/query';
import { encloses, type Span } from '../base/source-file';
import type { Column } from './column';
import type { Lowered } from './lower/lower';
import type { Project } from './relation';

const projectsByColumn = once(
  ({ projects }: Lowered) =>
    new Map(projects.flatMap((project) => project.columns.list.map((column) => [column, project] as const))),
);

export const projectOf = (lowered: Lowered, column: Column): Project | undefined =>
  projectsByColumn(lowered).get(column);

/** The expression and its alias. Undefined for a column that a star gives, and outside a select list. */
export function selectItemOf(lowered: Lowered, column: Column): Span | undefined {
  if (column.kind !== 'computed') return undefined;
  const item = projectOf(lowered, column)?.items.find((each) => encloses(each, column.expr));
  return item && !lowered.stars.some(({ start }) => start === item.start) ? item : undefined;
}
