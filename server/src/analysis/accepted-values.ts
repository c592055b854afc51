import { declarationOf } from '../project/declaration';
import type { Node } from '../project/handles';
import { textsOf } from '../project/yaml/tree';

/** By the name of a column, the values that an `accepted_values` test allows in all its rows. A template in the list leaves it unknown. */
export function acceptedValuesOf(node: Node): Map<string, string[]> {
  const accepted = new Map<string, string[]>();
  for (const { name, column, config, arguments: given } of declarationOf(node).tests) {
    if (name !== 'accepted_values' || column === undefined || config.has('where')) continue;
    const values = textsOf(given.get('values'));
    if (values.length > 0 && !values.some((value) => value.includes('{'))) accepted.set(column, values);
  }
  return accepted;
}
