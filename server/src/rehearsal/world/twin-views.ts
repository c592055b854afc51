// A model may read one view of a source in a full refresh, and another, of its latest files, in later runs.
import { parentsOf, postOrder } from '../../compile/graph';
import type { Node } from '../../project/handles';
import type { Table } from '../../semantic/table';
import type { Operation } from '../../semantic/write';
import type { Outline } from '../subject';

export interface TwinViews {
  readonly ofFirstRun: Table;
  readonly ofLaterRuns: Table;
}

const tablesIn = (operations: readonly Operation[]): Table[] =>
  operations.flatMap(({ reads }) => reads.map(({ table }) => table)).filter(({ node, isThis }) => node && !isThis);

const sourcesOf = (node: Node): Node[] => [...postOrder([node], parentsOf)].filter(({ kind }) => kind === 'source');

export function twinViewsOf({ firstOperations, operations }: Outline): TwinViews | undefined {
  const onlyIn = (own: readonly Operation[], other: readonly Operation[]): Table[] =>
    tablesIn(own).filter(({ node }) => !tablesIn(other).some((table) => table.node === node));
  for (const ofLaterRuns of onlyIn(operations, firstOperations)) {
    const sources = ofLaterRuns.node ? sourcesOf(ofLaterRuns.node) : [];
    const sharesSource = ({ node }: Table): boolean =>
      node !== undefined && sourcesOf(node).some((source) => sources.includes(source));
    const ofFirstRun = onlyIn(firstOperations, operations).find(sharesSource);
    if (ofFirstRun) return { ofFirstRun, ofLaterRuns };
  }
  return undefined;
}
