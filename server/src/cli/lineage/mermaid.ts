import { edgeLabel, type Drawing } from './drawing';

/** Mermaid reads HTML and Markdown in a label, so all but plain characters become entities. */
const escaped = (text: string): string =>
  text.replace(/[^\p{L}\p{N} _.-]/gu, (character) => `#${character.codePointAt(0) ?? 0};`);

export function mermaidOf({ nodes, edges }: Drawing): string {
  const keys = new Map(nodes.map(({ id }, index) => [id, `n${index}`]));
  return [
    'flowchart LR',
    ...nodes.map(({ name }, index) => `  n${index}["${escaped(name)}"]`),
    ...edges.map((edge) => {
      const label = edgeLabel(edge);
      return `  ${keys.get(edge.from) ?? ''} -->${label && `|${label}|`} ${keys.get(edge.to) ?? ''}`;
    }),
  ].join('\n');
}
