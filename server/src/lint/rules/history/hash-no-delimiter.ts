import type { NamedRecipe } from '../../../analysis/hashes/made-hashes';
import { holdsHash, type HashInput } from '../../../analysis/hashes/recipe';
import { beside, originalsOf, trace, type Traced } from '../../../analysis/hashes/traced';
import { isCall } from '../../../semantic/expr';
import type { TypeFamily } from '../../../semantic/types/type';
import { placeOf } from '../../hashes/subjects';
import { KEY, stage, staged } from '../../hashes/vault-example';
import { defineRule } from '../../rule';

const FIXED_WIDTH = new Set<TypeFamily | undefined>(['date', 'time', 'timestamp', 'uuid', 'boolean', 'binary']);

/** What is printed, under the casts and fillers around it. */
function printedBy(step: Traced): Traced[] {
  const { value } = step;
  if (value.kind === 'cast') return beside(step, [value.operand]);
  const keepsWidth = value.kind === 'call' && isCall(value, 'coalesce', 'upper', 'lower', 'to_utf8', 'to_hex');
  return keepsWidth ? beside(step, value.args.slice(0, 1)) : originalsOf(step);
}

function hasFixedWidth({ value }: Traced): boolean {
  if (value.kind === 'call' && /^(?:[lr]pad|to_char|date_format|format_date|quote\w*)$/.test(value.name)) return true;
  return FIXED_WIDTH.has(value.type?.family) || /^(?:n?char|fixedstring)\s*\(/i.test(value.type?.name ?? '');
}

const varies = (input: HashInput): boolean => !holdsHash(input) && !trace([input], printedBy).some(hasFixedWidth);

/** Two inputs that vary in width, with no delimiter anywhere between them. */
function ambiguousPair(inputs: readonly HashInput[]): HashInput[] | undefined {
  const runs: HashInput[][] = [[]];
  for (const input of inputs) {
    if (input.isDelimited) runs.push([]);
    runs.at(-1)?.push(input);
  }
  return runs.map((run) => (run.length > 1 ? run.filter(varies) : [])).find((run) => run.length > 1);
}

export const hashNoDelimiter = defineRule<NamedRecipe>({
  name: 'hash-no-delimiter',
  severity: 'warning',
  summary: 'A hash joins values of varying width with nothing between them.',
  harm: `\`ab\` and \`c\` join to the same text as \`a\` and \`bc\`. As a key, two rows become one; as a hashdiff, a change is
missed. Put a delimiter between the values. That changes the hash, so do it before the first load, or rebuild.`,
  silent: 'At most one of the adjoining values varies in width. Dates, hashes, UUIDs and padded values do not.',
  bad: { files: staged(stage(KEY, "coalesce(name, '^^') || coalesce(city, '^^')")) },
  good: { files: staged() },
  check({ column, recipe: { call, inputs } }, report) {
    const [first, second] = ambiguousPair(inputs) ?? [];
    if (!call || !first || !second) return;
    report({
      ...placeOf(call),
      message: `${column.value.name} joins ${first.name} and ${second.name} with nothing between them, so 'ab', 'c' and 'a', 'bc' will get the same hash. Put a delimiter between them.`,
    });
  },
});
