/** A part of the graph, of tables or of columns, as every format prints it. */
export interface Drawing {
  readonly nodes: readonly DrawnNode[];
  readonly edges: readonly DrawnEdge[];
  /** The ids that the user asked about. A tree grows both ways from each. */
  readonly focus: readonly string[];
}

export interface DrawnNode {
  readonly id: string;
  readonly name: string;
  readonly kind: string;
  readonly file?: string;
  /** The scripts that load a table. */
  readonly writers?: readonly string[];
  readonly materialized?: string;
  /** Why it may have more parents than are drawn. */
  readonly gaps?: readonly string[];
}

export interface DrawnEdge {
  readonly from: string;
  readonly to: string;
  /** For columns: `copy`, `derived` or `aggregate`. */
  readonly how?: string;
  /** False where `from` is one of several candidates. */
  readonly certain?: boolean;
}

export const edgeLabel = ({ how, certain }: DrawnEdge): string =>
  [certain === false && 'perhaps', how].filter(Boolean).join(' ');
