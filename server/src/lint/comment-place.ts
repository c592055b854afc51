// Where a comment of ours can stand without changing what a file means.
import { lineAt } from '../base/lines';
import type { SourceFile, Span } from '../base/source-file';
import { parseTemplate } from '../jinja/syntax/parse';
import { isYaml } from '../project/paths';
import { parseYaml } from '../project/yaml/parse';
import { entriesOf, itemsOf, type Yaml } from '../project/yaml/tree';

/** An item of a list that is written with `|` or `>` has its dash on the line above. */
const dashBefore = ({ file, start }: Yaml): number =>
  start - (/-[ \t]+[|>][-+\d]*\s*$/.exec(file.text.slice(Math.max(0, start - 200), start))?.[0].length ?? 0);

/** Each from its key or dash. */
function scalarsIn(yaml: Yaml | undefined, start = yaml?.start ?? 0): Span[] {
  if (yaml?.kind === 'scalar') return [{ start: Math.min(start, yaml.start), end: yaml.end - 1 }];
  return [
    ...itemsOf(yaml).flatMap((item) => scalarsIn(item, dashBefore(item))),
    ...[...entriesOf(yaml).values()].flatMap(({ key, value }) => scalarsIn(value, key.start)),
  ];
}

/** The line at an offset, with the lines that a Jinja tag or a YAML value joins to it. */
export function logicalLineAt(file: SourceFile, offset: number): Span {
  const unbreakable = isYaml(file.path) ? scalarsIn(parseYaml(file).root) : parseTemplate(file).tags;
  let { start, end } = lineAt(file.text, offset);
  for (const span of unbreakable.toReversed()) {
    if (span.start < start && start < span.end) start = lineAt(file.text, span.start).start;
  }
  for (const span of unbreakable) if (span.start < end && end < span.end) end = lineAt(file.text, span.end).end;
  return { start, end };
}

/** In a template, a SQL comment could swallow the code that white-space control joins to it. */
export function commented(file: SourceFile, words: string): string {
  if (isYaml(file.path)) return `# ${words}`;
  return /\{[{%]/.test(file.text) ? `{# ${words} #}` : `-- ${words}`;
}
