import type { Span } from '../base/source-file';
import type { MacroStatement, Statement, SyntaxNode, Template } from '../jinja/syntax/tree';
import { walk } from '../jinja/syntax/walk';

/** A stretch of Jinja that formatting leaves exactly as it is. */
export interface Island extends Span {
  /** Whether it may print something, and so stands where a name or a value could. */
  readonly prints: boolean;
  readonly role: 'opens' | 'divides' | 'closes' | undefined;
}

function holdsQuery(body: readonly Statement[], text: string): boolean {
  let found = false;
  walk(body, (node) => {
    found ||= node.kind === 'text' && /\bselect\s/i.test(text.slice(node.start, node.end));
    return !isKeptWhole(node, text);
  });
  return found;
}

/** The text of these blocks becomes a value, which may be compared, split or read as YAML, where spaces matter. */
export function isKeptWhole(node: SyntaxNode, text: string): boolean {
  if (node.kind === 'macro') return !holdsQuery(node.body, text);
  return node.kind === 'set-block' || node.kind === 'filter-block' || node.kind === 'call-block';
}

function roleOf(tag: string, opens: boolean): Island['role'] {
  const word = /^\{%[-+]?\s*(\w+)/.exec(tag)?.[1] ?? '';
  if (opens || word === 'raw') return 'opens';
  return word.startsWith('end') ? 'closes' : word === 'else' || word === 'elif' ? 'divides' : undefined;
}

export function islandsOf(
  { source: { value: text }, body, tags }: Template,
  keepsMacro: (macro: MacroStatement) => boolean,
): Island[] {
  const nodeAt = new Map<number, SyntaxNode>();
  walk(body, (node) => nodeAt.set(node.start, node));
  const islands: Island[] = [];
  for (const { start, end } of tags) {
    if (start < (islands.at(-1)?.end ?? 0)) continue;
    const node = nodeAt.get(start);
    const prints = ['output', 'filter-block', 'call-block', 'load'].includes(node?.kind ?? '');
    if (node && (node.kind === 'macro' ? keepsMacro(node) : isKeptWhole(node, text)))
      islands.push({ start, end: node.end, prints, role: undefined });
    else islands.push({ start, end, prints, role: roleOf(text.slice(start, end), (node?.end ?? end) > end) });
  }
  return islands;
}
