// The hashes that one piece of SQL makes itself.
import type { Column } from '../columns/column';
import { outputOf } from '../columns/results';
import { stepsOf, hasTarget } from '../../semantic/scripts/steps';
import { isNode, type Reading } from './reading';
import { recipesOf, type Recipe } from './recipe';
import { writtenBy, type Value } from './values';

export interface NamedRecipe {
  readonly column: Value<Column>;
  readonly recipe: Recipe;
}

/** The columns of a model's query, or those that a script's statements write. */
export function columnsOfReading(reading: Reading): Value<Column>[] {
  if (isNode(reading.owner)) return outputOf(reading.names).list.map((column) => ({ reading, of: column }));
  return stepsOf(reading.names.sql)
    .filter(hasTarget)
    .flatMap((step) => writtenBy(reading, step));
}

/** Each once, under the first column that holds it. */
export function hashesMadeIn(reading: Reading): NamedRecipe[] {
  const made = columnsOfReading(reading).flatMap((column) =>
    recipesOf(column, 'here').map((recipe) => [recipe.call?.of, { column, recipe }] as const),
  );
  return [...new Map(made.toReversed()).values()].reverse();
}
