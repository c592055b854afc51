import { outerAggregateAmong } from '../analysis/errors/outer-aggregates';
import type { Query } from '../semantic/relation';
import { relationsUnder } from '../semantic/walk';

/** A run that the load's own engine would refuse too. */
export class RunError extends Error {
  constructor(
    /** Its place in the history. */
    readonly run: number,
    /** Completes "The run fails, because". */
    readonly because: string,
  ) {
    super(because);
  }
}

export const DIVIDES_BY_ZERO = 'it divides by zero';

/** No engine aggregates a column of the outer query in a filter. */
export function surelyFailingPartOf(query: Query): string | undefined {
  const found = outerAggregateAmong(relationsUnder([query]));
  if (!found) return undefined;
  const { table, reference, call } = found;
  return `${table.node?.name ?? table.name} has no column ${reference.column.name} for ${call.spelling}() to read`;
}
