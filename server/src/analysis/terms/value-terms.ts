import type { Merged, Passed, Unresolved } from '../../semantic/column';
import type { ColumnRef, Subquery } from '../../semantic/expr';
import { ExprTerms } from './expr-terms';
import { QueryTerms } from './query-terms';
import { either, makeTerm, type Term } from './term';

/**
 * How a value is worked out from the rows that it is given. The filters and joins that choose those rows are no part of
 * it, so both sides of a self join have one term. A subquery within the value counts in full.
 */
export class ValueTerms extends ExprTerms {
  private readonly subqueries = new Map<Subquery, QueryTerms>();

  protected read({ column, source }: ColumnRef | Passed): Term {
    const isRecursive = source?.kind === 'derived' && source.cte?.isRecursive;
    return isRecursive ? makeTerm('other', 'recursion', [this.of(column)]) : this.of(column);
  }

  protected choice(column: Merged | Unresolved): Term {
    const choices = column.kind === 'merged' ? column.columns : column.candidates;
    return choices.length > 0 ? either(this.all(choices)) : makeTerm('unknown', column.key);
  }

  protected subquery(subquery: Subquery, readsColumns: boolean): Term {
    const terms = this.subqueries.get(subquery) ?? new QueryTerms(this.options, this);
    this.subqueries.set(subquery, terms);
    return readsColumns ? terms.query(subquery.query) : terms.rows(subquery.query);
  }
}
