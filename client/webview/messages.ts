import type { Graph, GraphNode, GraphOptions, GraphOverflow } from '../../server/src/lsp/protocol';

export interface ToPage {
  /** Null until a model or a script has been active. */
  readonly graph: Graph | null;
  readonly options: GraphOptions;
}

export type FromPage =
  | { readonly kind: 'ready' }
  | { readonly kind: 'options'; readonly options: GraphOptions }
  | { readonly kind: 'open'; readonly node: GraphNode }
  | { readonly kind: 'list'; readonly overflow: GraphOverflow };
