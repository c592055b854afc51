// What a rehearsal asks of an instruction's statement before that is lowered.
import type { Statement } from '../sql/statement-tree';
import type { Parameter, TableName } from '../sql/tree';
import { findAll } from '../sql/walk';

export const parametersIn = (statement: Statement): Parameter[] => findAll(statement, 'parameter');

export const holdsNoCallOrParameter = (statement: Statement): boolean =>
  findAll(statement, 'call').length + parametersIn(statement).length === 0;

/** The tables that subqueries read to give a range one of its ends. */
export const tablesInRangesOf = (statement: Statement): TableName[] =>
  findAll(statement, 'operation')
    .filter(({ operator }) => ['<', '<=', '>', '>=', 'between'].includes(operator))
    .flatMap((comparison) => findAll(comparison, 'table'));
