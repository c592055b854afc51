// What a template would print if each expression gave a word. It needs no values, so it reaches every branch.
import type { Span } from '../base/source-file';
import type { Statement, Template } from '../jinja/syntax/tree';
import { isKeptWhole } from './islands';

/** A loop's first branch is its body, and its `else` is what no turn at all gives. */
export type Way = 'first branches' | 'else branches' | 'else branches within loops' | 'all branches';

/** The span is in the template. A `macro edge` is the empty place where a macro, a test or a snapshot starts or ends. */
export interface SketchPiece extends Span {
  readonly kind: 'text' | 'value' | 'macro edge';
}

function branchesTaken(node: Extract<Statement, { kind: 'if' | 'for' }>, way: Way): (readonly Statement[])[] {
  if (node.kind === 'for' && way === 'else branches within loops') return [node.body];
  const branches =
    node.kind === 'if'
      ? node.branches
      : [
          { test: node.items, body: node.body },
          { test: undefined, body: node.otherwise },
        ];
  return branches
    .filter(({ test }, index) => way === 'all branches' || (way === 'first branches' ? index === 0 : !test))
    .map(({ body }) => body);
}

/** It prints nothing, so it is no part of the statement after it. */
function isConfig(node: Statement): boolean {
  const callee = node.kind === 'output' && node.value.kind === 'call' ? node.value.callee : undefined;
  return callee?.kind === 'name' && callee.name === 'config';
}

export function sketchOf({ body, source }: Template, way: Way): SketchPiece[] {
  const piecesOf = (node: Statement): SketchPiece[] => {
    const { kind, start, end } = node;
    if (kind === 'text') return [{ kind, start, end }];
    if (isConfig(node)) return [];
    if (kind === 'output' || kind === 'call-block' || kind === 'filter-block') return [{ kind: 'value', start, end }];
    if (kind === 'if' || kind === 'for') return branchesTaken(node, way).flat().flatMap(piecesOf);
    if (!('body' in node) || isKeptWhole(node, source.value)) return [];
    const inner = node.body.flatMap(piecesOf);
    if (kind !== 'macro' && kind !== 'block') return inner;
    return [{ kind: 'macro edge', start, end: start }, ...inner, { kind: 'macro edge', start: end, end }];
  };
  return body.flatMap(piecesOf);
}
