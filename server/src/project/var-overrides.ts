import { parseYaml } from './yaml/parse';

/** Why dbt would not take this text for `--vars`, or would read it as the user did not mean it. */
export function faultInVarOverrides(text: string): string | undefined {
  const { root, error } = parseYaml({ path: '--vars', text });
  if (error) return `This is not valid YAML: ${error.message}.`;
  // YAML reads `{day:1}` and `{day=1}` as one key with no value.
  if (!root || (root.kind === 'map' && ![...root.entries.keys()].some((name) => /[:=]/.test(name)))) return undefined;
  return 'Write a mapping, such as {day: 2024-01-31}. Put a space after each colon.';
}
