import type { Arguments, Parameter, SyntaxNode } from './tree';

type Children = readonly (SyntaxNode | undefined)[];

const valuesOf = (args: Arguments | undefined): Children => args?.items.map((item) => item.value) ?? [];
const fallbacksOf = (parameters: readonly Parameter[]): Children => parameters.map(({ fallback }) => fallback);

/** In source order. Names that are not variables (of attributes, filters, keywords, parameters) are not children. */
function childrenOf(node: SyntaxNode): Children {
  switch (node.kind) {
    case 'list':
    case 'tuple':
    case 'concat':
      return node.items;
    case 'dict':
      return node.entries.flatMap(({ key, value }) => [key, value]);
    case 'attribute':
      return [node.object];
    case 'item':
      return [node.object, node.key];
    case 'slice':
      return [node.object, ...node.bounds];
    case 'call':
      return [node.callee, ...valuesOf(node.args)];
    case 'filter':
    case 'test':
      return [node.input, ...valuesOf(node.args)];
    case 'unary':
      return [node.operand];
    case 'arithmetic':
    case 'logical':
      return [node.left, node.right];
    case 'compare':
      return [node.left, ...node.steps.map(({ right }) => right)];
    case 'conditional':
      return [node.value, node.test, node.otherwise];
    case 'output':
    case 'do':
      return [node.value];
    case 'if':
      return node.branches.flatMap(({ test, body }) => [test, ...body]);
    case 'for':
      return [node.target, node.items, node.filter, ...node.body, ...node.otherwise];
    case 'set':
      return [node.target, node.value];
    case 'set-block':
      return [node.target, node.filter, ...node.body];
    case 'filter-block':
      return [node.filter, ...node.body];
    case 'with':
      return [...node.bindings.flatMap(({ target, value }) => [target, value]), ...node.body];
    case 'macro':
      return [...fallbacksOf(node.parameters), ...node.body];
    case 'call-block':
      return [...fallbacksOf(node.parameters), node.call, ...node.body];
    case 'block':
      return [...fallbacksOf(node.parameters), ...node.options.map(({ value }) => value), ...node.body];
    default:
      return [];
  }
}

/** Visits parents before children. Returning false skips a node's children. */
export function walk(nodes: Children, visit: (node: SyntaxNode) => unknown): void {
  for (const node of nodes) if (node && visit(node) !== false) walk(childrenOf(node), visit);
}
