import { once } from '../../base/query';
import type { SourceFile } from '../../base/source-file';
import { parseTemplate } from '../../jinja/syntax/parse';
import type { Template } from '../../jinja/syntax/tree';
import { isYaml } from '../../project/paths';

/** Jinja within a file. Adding `shift` to an offset in the template gives the offset in the file. */
interface Fragment {
  readonly template: Template;
  readonly shift: number;
}

/** dbt evaluates some YAML values as expressions, with no braces around them: `to: ref('orders')`. */
const BARE_CALL = /\b(?:ref|source)\((?<=[:[,-][ \t]*["']?\w+\()[^)\n]*\)?/g;
const OPENING = '{{';

export const fragmentsOf = once((file: SourceFile): readonly Fragment[] => {
  const whole = { template: parseTemplate(file), shift: 0 };
  if (!isYaml(file.path)) return [whole];
  const bare = [...file.text.matchAll(BARE_CALL)].map(({ 0: call, index }) => ({
    template: parseTemplate({ path: file.path, text: OPENING + call }),
    shift: index - OPENING.length,
  }));
  return [whole, ...bare];
});
