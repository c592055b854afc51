import { conventionsOf } from '../../../analysis/conventions';
import { HashTerms } from '../../../analysis/hashes/hash-terms';
import type { NamedRecipe } from '../../../analysis/hashes/made-hashes';
import { isWhollyKnown, type HashInput } from '../../../analysis/hashes/recipe';
import { ownerOf, type Traced } from '../../../analysis/hashes/traced';
import { vaultTableOf, vaultTablesOfScript } from '../../../analysis/hashes/vault-table';
import { nameList } from '../../../base/word-list';
import { childrenOf } from '../../../compile/graph';
import { declarationOf } from '../../../project/declaration';
import { isNode } from '../../../project/handles';
import { columnNamed } from '../../../semantic/declared-columns';
import { isNeverNull } from '../../../semantic/nullability';
import { schemaOf } from '../../../semantic/schema';
import { restingOnNames } from '../../guesses';
import { placeOf } from '../../hashes/subjects';
import { KEY, stage, staged } from '../../hashes/vault-example';
import { defineRule } from '../../rule';

/** The model selects the column that it hashes, and tests that. */
function isTestedHere({ name, lowered: { sql } }: HashInput): boolean {
  if (!sql.node || !columnNamed(declarationOf(sql.node).columns, name)) return false;
  const selected = columnNamed(schemaOf(sql.node).columns, name);
  return selected !== undefined && isNeverNull(selected);
}

function servesVault(column: Traced): boolean {
  const owner = ownerOf(column);
  const tables = isNode(owner) ? [owner, ...childrenOf(owner)].map(vaultTableOf) : vaultTablesOfScript(owner);
  return tables.some((table) => table && table.kind !== 'keyed' && table.evidence !== 'guessed');
}

export const hashNullUnsafe = defineRule<NamedRecipe>({
  name: 'hash-null-unsafe',
  severity: 'warning',
  summary: 'One NULL input makes a whole hash NULL, or is skipped so that the other values shift place.',
  harm: `With \`||\`, one NULL hides every other input: all such rows get a NULL hash. \`concat_ws\` leaves a NULL out on most
engines, so \`a\`, NULL and NULL, \`a\` collide. Give each input a placeholder with \`coalesce\`. That changes the hash of
rows with a NULL, so do it before the first load, or rebuild.`,
  silent: `The hash has one input, or its inputs are known not to be NULL by their SQL, a constraint or a \`not_null\` test.
Where a NULL is skipped and no input is provably NULL, two must be in doubt, and the hash must serve a vault. If only its
name suggests that, the finding is a note. Hashes of bytes are left alone.`,
  bad: { files: staged(stage(KEY, "name || '||' || city")) },
  good: { files: staged() },
  check({ column, recipe }, report) {
    const { call, nulls, inputs } = recipe;
    if (!call || nulls === 'empty' || !isWhollyKnown(recipe)) return;
    const terms = new HashTerms(column.lowered.sql);
    const nullable = inputs.filter(
      (input) =>
        !isNeverNull(input.value) && !terms.types.isNeverNull(terms.asText(input.value)) && !isTestedHere(input),
    );
    if (nullable.length === 0) return;
    const { name } = column.value;
    const effect =
      nulls === 'spread'
        ? `makes all of ${name} NULL, whatever the other inputs hold`
        : `is left out of ${name}, so the other values shift place and different rows can get the same hash`;
    const found = {
      ...placeOf(call),
      message: `A NULL in ${nullable.length > 1 ? 'any of ' : ''}${nameList(nullable.map((input) => input.name))} ${effect}. Give it a placeholder with coalesce, or declare a not_null test.`,
    };
    const isProven = nullable.some(({ value }) => value.nullability.kind === 'sometimes');
    const isSure = nulls === 'spread' || isProven;
    // Rows collide only if two inputs are NULL in turn, which the parts of a plain surrogate key seldom are.
    if (!isSure && nullable.length < 2) return;
    const conventions = conventionsOf(column.lowered.sql);
    const named = conventions.evidenceFor('hashdiff', name) ?? conventions.evidenceFor('hash', name);
    if (isSure || named === 'declared' || servesVault(column)) report(found);
    else if (named) report(restingOnNames(found, [name]));
  },
});
