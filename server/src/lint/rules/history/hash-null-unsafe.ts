import { factsIn } from '../../../analysis/columns/facts';
import { nameList } from '../../../analysis/vault/difference-text';
import type { NamedRecipe } from '../../../analysis/vault/made-hashes';
import { isWhollyKnown } from '../../../analysis/vault/recipe';
import { defineRule } from '../../rule';
import { placeOf } from './subjects';
import { KEY, stage, staged } from './vault-example';

export const hashNullUnsafe = defineRule<NamedRecipe>({
  name: 'hash-null-unsafe',
  severity: 'warning',
  summary: 'One NULL input makes a whole hash NULL, or is skipped so that the other values shift place.',
  harm: `With \`||\`, one NULL hides every other input: all such rows get a NULL hash. \`concat_ws\` leaves a NULL out on most
engines, so \`a\`, NULL and NULL, \`a\` collide. Give each input a placeholder with \`coalesce\`. That changes the hash of
rows with a NULL, so do it before the first load, or rebuild.`,
  silent: `The hash has one input, or its inputs are known not to be NULL by their SQL, a constraint or a \`not_null\` test.
A NULL is skipped, and only one input might be NULL.`,
  bad: { files: staged(stage(KEY, "name || '||' || city")) },
  good: { files: staged() },
  check({ column, recipe }, report) {
    const { call, nulls, inputs } = recipe;
    if (!call || nulls === 'empty' || !isWhollyKnown(recipe)) return;
    const nullable = inputs
      .map(({ name, value }) => ({ name, ...factsIn(value.reading.names, value.of) }))
      .filter(({ nullability }) => nullability !== 'never');
    const isProven = nullable.some(({ nullability }) => nullability === 'sometimes');
    if (nullable.length < (nulls === 'skipped' && !isProven ? 2 : 1)) return;
    const effect =
      nulls === 'spread'
        ? `makes all of \`${column.of.name}\` NULL, whatever the other inputs hold`
        : `is left out of \`${column.of.name}\`, so the other values shift place and different rows can get the same hash`;
    report({
      ...placeOf(call),
      message: `A NULL in ${nullable.length > 1 ? 'any of ' : ''}${nameList(nullable.map(({ name }) => name))} ${effect}. Give it a placeholder with coalesce, or declare a not_null test.`,
    });
  },
});
