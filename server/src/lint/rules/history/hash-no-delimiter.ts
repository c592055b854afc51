import { factsIn } from '../../../analysis/columns/facts';
import type { CoarseType } from '../../../analysis/columns/types';
import type { NamedRecipe } from '../../../analysis/vault/made-hashes';
import { recipesOf, type Input } from '../../../analysis/vault/recipe';
import { behind, closure, type Value } from '../../../analysis/vault/values';
import { defineRule } from '../../rule';
import { placeOf } from './subjects';
import { KEY, stage, staged } from './vault-example';

const FIXED_WIDTH = new Set<CoarseType | undefined>(['date', 'time', 'timestamp', 'uuid', 'boolean', 'binary']);

/** What is printed, under the casts and fillers around it. */
function printedBy(value: Value): Value[] {
  const { reading, of } = value;
  const isFiller =
    of.kind === 'call' && /^(?:coalesce|ifnull|nvl|isnull|upper|lower|to_?(?:utf8|hex|string))$/.test(of.name);
  const operand = of.kind === 'cast' ? of.operand : isFiller ? of.args[0] : undefined;
  return operand ? [{ reading, of: operand }] : behind(value);
}

function hasFixedWidth({ reading, of }: Value): boolean {
  if (of.kind === 'call' && /^(?:[lr]pad|to_char|date_format|format_date|quote\w*)$/.test(of.name)) return true;
  const { type, dataType = '' } = factsIn(reading.names, of);
  return FIXED_WIDTH.has(type) || /^(?:n?char|fixedstring)\s*\(/i.test(dataType);
}

const varies = ({ value }: Input): boolean =>
  recipesOf(value).length === 0 && !closure([value], printedBy).some(hasFixedWidth);

/** Two inputs that vary in width, with no delimiter anywhere between them. */
function ambiguousPair(inputs: readonly Input[]): Input[] | undefined {
  const runs: Input[][] = [[]];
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
      message: `${column.of.name} joins ${first.name} and ${second.name} with nothing between them, so 'ab', 'c' and 'a', 'bc' will get the same hash. Put a delimiter between them.`,
    });
  },
});
