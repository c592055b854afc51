// The hashes that one piece of SQL makes itself.
import type { Script } from '../../project/handles';
import type { Column } from '../../semantic/column';
import { loadOfScript } from '../../semantic/load';
import { recipesOf, type Recipe } from './recipe';
import { beside, type Traced } from './traced';

export interface NamedRecipe {
  readonly column: Traced<Column>;
  readonly recipe: Recipe;
}

export const columnsWrittenBy = (script: Script): Traced<Column>[] =>
  loadOfScript(script).writes.flatMap((write) => beside(write, write.written.list));

/** Each once, under the first of the columns that holds it. */
export function hashesMadeFor(columns: readonly Traced<Column>[]): NamedRecipe[] {
  const byCall = new Map<unknown, NamedRecipe>();
  for (const column of columns) {
    for (const recipe of recipesOf(column, 'here')) {
      if (!byCall.has(recipe.call?.value)) byCall.set(recipe.call?.value, { column, recipe });
    }
  }
  return [...byCall.values()];
}
