// Jinja in the values of dbt's YAML files.
import { once, sameItems } from '../../base/query';
import { EMPTY, Slot } from '../../base/slots';
import type { Location, SourceFile } from '../../base/source-file';
import { Unknown } from '../../base/unknown';
import { TemplateError, withBudget } from '../../jinja/errors';
import { render } from '../../jinja/render';
import { parseText } from '../../jinja/syntax/parse';
import { asString } from '../../jinja/values/convert';
import { defineFunction } from '../../jinja/values/native';
import { textFrom } from '../../jinja/values/text';
import type { Value } from '../../jinja/values/value';
import { baseGlobal } from './base-context';
import type { Project } from '../handles';
import { varOverridesOf } from '../vars';
import { NATIVE_FILTERS } from '../yaml/native-filters';
import { entriesOf, scalarOf, textOf, type Yaml, type YamlEntry, type YamlScalar } from '../yaml/tree';
import { valueOfYaml, yamlOfValue } from '../yaml/values';

/** What a file's Jinja can see. Each kind of file gets a different share of dbt's context. */
export interface RenderScope {
  readonly project: Project;
  readonly target?: () => Value;
  /** By default, only those of `--vars`. */
  readonly vars?: () => ReadonlyMap<string, YamlEntry>;
  readonly doc?: Value;
  /** Says which keys' values stay as they are written. */
  readonly skips?: (key: string, depth: number) => boolean;
}

const JINJA = /\{[{%#]/;

const holdsJinja = once((file: SourceFile) => JINJA.test(file.text));

const templates = new WeakMap<Yaml, YamlScalar>();

/** The scalar whose Jinja gave a rendered value. Undefined for a value that was written out. */
export const templateBehind = (rendered: Yaml): YamlScalar | undefined => templates.get(rendered);

/**
 * A rendering that met no Jinja holds for every project, baseline and draft that skips the same keys. Only those of lists are
 * kept: a section of properties is one, and may have thousands of entries.
 */
const plainRenderings = new Slot<Yaml, { readonly skips: RenderScope['skips']; readonly rendered: Yaml }>();

/** What has no Jinja in it stays the same object. A value that depends on an unknown is unknown as a whole. */
export function renderYaml(root: Yaml, scope: RenderScope): Yaml {
  const plain = plainRenderings.get(root);
  if (plain !== EMPTY && plain.skips === scope.skips) return plain.rendered;

  // Aliases share their values, and each is rendered once.
  const renderings = new Map<YamlScalar, Yaml>();
  // One condition may enable hundreds of entries. Any other result knows where its parts were written.
  const verdicts = new Map<string, boolean>();

  function renderShared(yaml: YamlScalar, text: string): Yaml {
    const known = renderings.get(yaml);
    if (known) return known;
    const verdict = verdicts.get(text);
    const rendered = verdict === undefined ? renderScalar(yaml, scope) : yamlOfValue(verdict, yaml);
    const value = scalarOf(rendered);
    if (typeof value === 'boolean') verdicts.set(text, value);
    renderings.set(yaml, rendered);
    templates.set(rendered, yaml);
    return rendered;
  }

  function visit(yaml: Yaml, depth: number): Yaml {
    if (yaml.kind === 'scalar') {
      if (typeof yaml.value !== 'string') return yaml;
      if (JINJA.test(yaml.value)) return renderShared(yaml, yaml.value);
      // dbt sends plain text through Jinja too, which drops a last line break.
      return yaml.value.endsWith('\n') ? { ...yaml, value: yaml.value.slice(0, -1) } : yaml;
    }
    if (yaml.kind === 'list') {
      const items = yaml.items.map((item) => visit(item, depth + 1));
      return sameItems(items, yaml.items) ? yaml : { ...yaml, items };
    }
    let entries: Map<string, YamlEntry> | undefined;
    for (const [name, { key, value }] of yaml.entries) {
      const rendered = scope.skips?.(name, depth) ? value : visit(value, depth + 1);
      if (rendered !== value) (entries ??= new Map(yaml.entries)).set(name, { key, value: rendered });
    }
    return entries ? { ...yaml, entries } : yaml;
  }

  const rendered = visit(root, 0);
  if (root.kind === 'list' && renderings.size === 0) plainRenderings.set(root, { skips: scope.skips, rendered });
  return rendered;
}

/** Stands for a value whose Jinja dbt could not parse either. */
class Unparsable extends Unknown {}

function renderScalar(scalar: YamlScalar, scope: RenderScope): Yaml {
  const template = parseText(textFrom(textOf(scalar) ?? '', scalar));
  const [problem] = template.errors;
  if (problem) return yamlOfValue(new Unparsable('unsupported', 'broken Jinja', problem.message, scalar), scalar);
  const global = (name: string): Value | undefined => {
    if (name === 'var') return varFunction(scope);
    if (name === 'target') return scope.target?.();
    return name === 'doc' ? scope.doc : baseGlobal(scope.project, name);
  };
  const { value, errors, assumptions, unknowns } = render(template, { global, filters: NATIVE_FILTERS });
  const failed = ({ message }: { message: string }): Yaml =>
    yamlOfValue(new Unknown('unsupported', 'Jinja in YAML', message, scalar), scalar);
  if (errors[0]) return failed(errors[0]);
  try {
    return withBudget(() => yamlOfValue(assumptions[0]?.unknown ?? unknowns[0] ?? value, scalar));
  } catch (error) {
    if (error instanceof TemplateError || error instanceof RangeError) return failed(error);
    throw error;
  }
}

const varFunction = ({ project, vars }: RenderScope): Value =>
  defineFunction('var', ['var_name', 'default?'], ([written, fallback], call) => {
    const name = asString(written ?? null) ?? '';
    const set = (vars?.() ?? entriesOf(varOverridesOf(project.workspace).root)).get(name);
    if (set) return valueOfYaml(set.value);
    if (fallback !== undefined) return fallback;
    return new Unknown('environment', `var ${name}`, `The var ${name} is not set, and has no default.`, call.location);
  });

/** The Jinja syntax errors in a rendered value. */
export function renderFaultsIn(yaml: Yaml | undefined): { message: string; location: Location }[] {
  if (!yaml || !holdsJinja(yaml.file)) return [];
  if (yaml.kind === 'scalar')
    return yaml.value instanceof Unparsable ? [{ message: yaml.value.reason, location: yaml }] : [];
  return (yaml.kind === 'list' ? yaml.items : [...yaml.entries.values()].map(({ value }) => value)).flatMap(
    renderFaultsIn,
  );
}
