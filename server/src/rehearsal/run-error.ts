import type { Query } from '../semantic/relation';
import { findIn, relationsUnder } from '../semantic/walk';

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

/** In `max(loaded_at) from this`, a column that the table lacks is the outer query's, and no engine aggregates that in a filter. */
export function surelyFailingPartOf(query: Query): string | undefined {
  for (const relation of relationsUnder([query])) {
    if (relation.kind !== 'aggregate' || relation.input.kind === 'one row') continue;
    for (const call of relation.calls) {
      const references = findIn(call, 'column');
      const [first] = references;
      const table = relation.input.kind === 'scan' ? relation.input.table : undefined;
      if (first && table?.isThis && references.every(({ isOuter }) => isOuter)) {
        return `${table.node?.name ?? table.name} has no column ${first.column.name} for ${call.spelling}() to read`;
      }
    }
  }
  return undefined;
}
