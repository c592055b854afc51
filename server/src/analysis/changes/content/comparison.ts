// Two versions of one table's SQL, compared by their terms.
import { distinctBy } from '../../../base/distinct';
import type { ColumnName } from '../../../semantic/column';
import { UNLISTED } from '../../terms/expr-terms';
import type { TableTerms } from '../../terms/meaning';
import { isSameTerm, type Term } from '../../terms/term';
import { beginningIn, columnDifference, type ColumnDifference, type Difference, type Origin } from './difference';

export interface TermsAroundEdit {
  readonly owner: Origin['owner'];
  readonly now: TableTerms;
  readonly before: TableTerms;
  /** Whether the edit may lie in the unknown part of a term that looks as it did. */
  readonly mayHideEdit: (term: Term) => boolean;
  /** Says what is unknown. */
  readonly doubt: () => string;
}

type PossibleChange = Pick<Difference, 'doubt'> | undefined;

function possibleChangeOf({ mayHideEdit, doubt }: TermsAroundEdit, now: Term, before: Term): PossibleChange {
  if (now.isKnown && before.isKnown) return isSameTerm(now, before) ? undefined : { doubt: undefined };
  return isSameTerm(now, before) && !mayHideEdit(now) ? undefined : { doubt: doubt() };
}

export function rowDifference(versions: TermsAroundEdit, kind: 'rows' | 'increment'): Difference | undefined {
  const verdict = possibleChangeOf(versions, versions.now.rows, versions.before.rows);
  return verdict && beginningIn(versions.owner, { kind }, verdict.doubt);
}

/** With `formula`, the rows that a column is worked out over are left out of it. */
export function columnDifferences(versions: TermsAroundEdit, by: 'column' | 'formula'): ColumnDifference[] {
  const { owner, now, before } = versions;
  const compare = (name: ColumnName): ColumnDifference | undefined => {
    const term = now[by](name);
    const former = before[by](name);
    if (term && former) {
      const verdict = possibleChangeOf(versions, term, former);
      return verdict && columnDifference(owner, name, 'changed', verdict.doubt);
    }
    const doubt = name === UNLISTED ? 'Only the warehouse knows all the columns that a star gives.' : undefined;
    return (term ?? former) && columnDifference(owner, name, term ? 'added' : 'removed', doubt);
  };
  return distinctBy([...before.names, ...now.names], ({ key }) => key).flatMap((name) => compare(name) ?? []);
}

/** Marks each added column that is a removed one under another name. */
export function withRenames(
  { now, before }: TermsAroundEdit,
  columns: readonly ColumnDifference[],
): ColumnDifference[] {
  const removed = new Map<string | undefined, ColumnName>();
  for (const { name, key, what } of columns) {
    const formula = what === 'removed' ? before.formula({ name, key }) : undefined;
    if (formula?.isKnown) removed.set(formula.fingerprint, { name, key });
  }
  return columns.map((column) => {
    const fingerprint = column.what === 'added' ? now.formula(column)?.fingerprint : undefined;
    const renamedFrom = removed.get(fingerprint);
    removed.delete(fingerprint);
    return renamedFrom ? { ...column, renamedFrom } : column;
  });
}
