import { once } from '../../base/query';
import type { SourceFile } from '../../base/source-file';
import { holdsJinja } from '../../compile/context/var';
import { dbtCallsIn } from '../../compile/python-model';
import { parseTemplate } from '../../jinja/syntax/parse';
import type { Template } from '../../jinja/syntax/tree';
import { walk } from '../../jinja/syntax/walk';
import { isYaml } from '../../project/paths';

/** Jinja within a file. Adding `shift` to an offset in the template gives the offset in the file. */
interface Fragment {
  readonly template: Template;
  readonly shift: number;
}

/** dbt evaluates some YAML values as expressions, with no braces around them: `to: ref('orders')`. */
const BARE_CALL = /\b(?:ref|source)\((?<=[:[,|>-]\s*["']?\w+\()[^)\n]*\)?/g;
const OPENING = '{{';

/** A name whose quotes are escaped, by a backslash or by doubling, for the string around it. */
const ESCAPED_NAME = /\\(["'])(\w+)\\\1|''(\w+)''/g;

/** Spaces take the place of the escapes, so that no name moves. */
const unescaped = (text: string): string => text.replace(ESCAPED_NAME, " '$2$3' ");

function fragmentAt({ path }: SourceFile, text: string, shift: number): Fragment {
  return { template: parseTemplate({ path, text }), shift };
}

const expressionAt = (file: SourceFile, code: string, start: number): Fragment =>
  fragmentAt(file, OPENING + code, start - OPENING.length);

function yamlFragments(file: SourceFile): Fragment[] {
  const text = unescaped(file.text);
  const bare = [...text.matchAll(BARE_CALL)].map(({ 0: call, index }) => expressionAt(file, call, index));
  return [fragmentAt(file, text, 0), ...bare];
}

/** A string that holds Jinja, as a hook does, is a template of its own. */
function sqlFragments(file: SourceFile): Fragment[] {
  const template = parseTemplate(file);
  const fragments = [{ template, shift: 0 }];
  walk(template.body, (syntax) => {
    if (syntax.kind !== 'string' || !holdsJinja(syntax.value)) return;
    fragments.push(fragmentAt(file, unescaped(file.text.slice(syntax.start, syntax.end)), syntax.start));
  });
  return fragments;
}

export const fragmentsOf = once((file: SourceFile): readonly Fragment[] => {
  if (isYaml(file.path)) return yamlFragments(file);
  if (!file.path.endsWith('.py')) return sqlFragments(file);
  return dbtCallsIn(file).map(({ code, location }) => expressionAt(file, code, location.start));
});
