import { textAt, locate, type Span } from '../../base/source-file';
import type { MacroDefinition } from '../../project/blocks';
import type { Macro } from '../../project/handles';
import { resourcePathsOf } from '../../project/layout';
import { macroDefinitionOf } from '../../project/macros';
import { yamlAt } from '../../project/package-root';
import { relativePath } from '../../project/paths';
import { namedItems } from '../../project/properties-file';
import { field, textOf } from '../../project/yaml/tree';
import { bullets, code, codeBlock, link, md, paragraphs, prose, type Markdown } from '../markdown';

export interface MacroSignature {
  readonly label: string;
  /** Each span lies in the label. */
  readonly parameters: readonly (Span & { readonly name: string })[];
}

export function signatureOf({ name, file, syntax }: MacroDefinition): MacroSignature {
  let label = `${name}(`;
  const parameters = syntax.parameters.map(({ name: { name: parameter }, fallback }, index) => {
    if (index > 0) label += ', ';
    const start = label.length;
    label += fallback ? `${parameter}=${textAt(locate(file, fallback)).replace(/\s+/g, ' ')}` : parameter;
    return { name: parameter, start, end: label.length };
  });
  return { label: `${label})`, parameters };
}

/** The Jinja comment that ends right above the macro. */
function commentOn({ file, template, syntax }: MacroDefinition): string {
  const tag = template.tags.findLast(({ end }) => end <= syntax.start);
  if (tag?.kind !== 'comment' || !/^[ \t\r]*\n?[ \t]*$/.test(file.text.slice(tag.end, syntax.start))) return '';
  return textAt(locate(file, tag)).replace(/^\{#-?|-?#\}$/g, '');
}

/** What its entry in a properties file says of it, or else its comment. */
export function documentationOf(macro: Macro, definition: MacroDefinition): Markdown {
  const entry = resourcePathsOf(macro.package, 'properties')
    .flatMap((path) => namedItems(field(yamlAt(macro.package.workspace, path), 'macros')))
    .find(({ name }) => name === macro.name)?.yaml;
  const described = namedItems(field(entry, 'arguments')).flatMap(({ name, yaml }) => {
    const description = textOf(field(yaml, 'description'));
    return description ? [md`${code(name)}: ${description}`] : [];
  });
  return paragraphs(prose(textOf(field(entry, 'description')) ?? commentOn(definition)), bullets(described));
}

export function macroHover(macro: Macro): Markdown | undefined {
  const definition = macroDefinitionOf(macro);
  if (!definition) return undefined;
  return paragraphs(
    codeBlock(signatureOf(definition).label, 'text'),
    documentationOf(macro, definition),
    md`Macro of ${macro.package.name}, in ${link(relativePath(macro.package.root, macro.path), definition.location)}`,
  );
}
