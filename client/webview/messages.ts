import type { Graph, GraphNode, GraphOptions, GraphOverflow } from '../../server/src/lsp/protocol';

/** What the graph is drawn for. The page keeps it, so that it outlives a reload of the window. */
export interface View {
  readonly uri: string;
  readonly options: GraphOptions;
}

export interface ToPage {
  /** Null until a model or a script has been active. */
  readonly graph: Graph | null;
  readonly view: View;
}

export type FromPage =
  | { readonly kind: 'ready' }
  | { readonly kind: 'options'; readonly options: GraphOptions }
  | { readonly kind: 'open'; readonly node: GraphNode }
  | { readonly kind: 'list'; readonly overflow: GraphOverflow };
