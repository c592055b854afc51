import { factsIn, factsOfColumn } from '../../../analysis/columns/facts';
import { declaredColumn } from '../../../analysis/columns/shape';
import { neverNull } from '../../../analysis/vault/canonical';
import { Comparison } from '../../../analysis/vault/comparison';
import type { NamedRecipe } from '../../../analysis/vault/made-hashes';
import { namesHashdiff } from '../../../analysis/vault/naming';
import { isNode } from '../../../analysis/vault/reading';
import { isWhollyKnown, type Input } from '../../../analysis/vault/recipe';
import { vaultTableOf, vaultTablesOfScript } from '../../../analysis/vault/table';
import { nameList } from '../../../base/word-list';
import { childrenOf } from '../../../compile/graph';
import { defineRule } from '../../rule';
import { placeOf } from './subjects';
import { KEY, stage, staged } from './vault-example';

/** The model selects the column that it hashes, and tests that. */
function isTestedHere({ name, value: { reading } }: Input): boolean {
  const { owner, names } = reading;
  if (!isNode(owner) || !declaredColumn(owner, name)) return false;
  return factsOfColumn(owner, names.keyOf({ name, quoted: false })).nullability === 'never';
}

function servesHistory({ reading: { owner }, of }: NamedRecipe['column']): boolean {
  if (namesHashdiff(of.name) || /hash|(?:^|_)[hs]k(?:_|$)/i.test(of.name)) return true;
  const tables = isNode(owner) ? [owner, ...childrenOf(owner)].map(vaultTableOf) : vaultTablesOfScript(owner);
  return tables.some((table) => table && table.kind !== 'keyed');
}

export const hashNullUnsafe = defineRule<NamedRecipe>({
  name: 'hash-null-unsafe',
  severity: 'warning',
  summary: 'One NULL input makes a whole hash NULL, or is skipped so that the other values shift place.',
  harm: `With \`||\`, one NULL hides every other input: all such rows get a NULL hash. \`concat_ws\` leaves a NULL out on most
engines, so \`a\`, NULL and NULL, \`a\` collide. Give each input a placeholder with \`coalesce\`. That changes the hash of
rows with a NULL, so do it before the first load, or rebuild.`,
  silent: `The hash has one input, or its inputs are known not to be NULL by their SQL, a constraint or a \`not_null\` test.
Where a NULL is skipped and no input is provably NULL, two must be in doubt, and the hash must serve a vault or be
named as a hash key or hashdiff. Hashes of bytes are left alone.`,
  bad: { files: staged(stage(KEY, "name || '||' || city")) },
  good: { files: staged() },
  check({ column, recipe }, report) {
    const { call, nulls, inputs } = recipe;
    if (!call || nulls === 'empty' || !isWhollyKnown(recipe)) return;
    const comparison = new Comparison(column.reading);
    const nullable = inputs
      .filter((input) => !neverNull(comparison.formOf(input.value, { asText: true })) && !isTestedHere(input))
      .map(({ name, value }) => ({ name, ...factsIn(value.reading.names, value.of) }))
      .filter(({ nullability }) => nullability !== 'never');
    const isProven = nullable.some(({ nullability }) => nullability === 'sometimes');
    if (nullable.length === 0) return;
    // Rows collide only if two inputs are NULL in turn, which the parts of a plain surrogate key seldom are.
    if (nulls === 'skipped' && !isProven && (nullable.length < 2 || !servesHistory(column))) return;
    const effect =
      nulls === 'spread'
        ? `makes all of ${column.of.name} NULL, whatever the other inputs hold`
        : `is left out of ${column.of.name}, so the other values shift place and different rows can get the same hash`;
    report({
      ...placeOf(call),
      message: `A NULL in ${nullable.length > 1 ? 'any of ' : ''}${nameList(nullable.map(({ name }) => name))} ${effect}. Give it a placeholder with coalesce, or declare a not_null test.`,
    });
  },
});
