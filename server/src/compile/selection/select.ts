// dbt's --select and --exclude: spaces make a union, commas an intersection, and + and @ follow the graph.
import { reachable } from '../../base/reachable';
import type { Node, Project } from '../../project/handles';
import { nodesBesideTestsOf, nodesOf } from '../../project/nodes';
import { isEnabled } from '../config';
import { childrenOf, parentsOf } from '../graph';
import { matcherFor } from './methods';

interface Criterion {
  readonly text: string;
  /** How many steps to follow in each direction. */
  readonly up: number;
  readonly down: number;
  /** `@`: all that is needed to build the descendants. */
  readonly withAncestorsOfDescendants: boolean;
}

function parseCriterion(written: string): Criterion {
  const [, at, up, text = '', down] = /^(@)?(?:(\d*)\+)?(.*?)(?:\+(\d*))?$/s.exec(written) ?? [];
  const steps = (count: string | undefined): number =>
    count === undefined ? 0 : count === '' ? Infinity : Number(count);
  return { text, up: steps(up), down: at ? Infinity : steps(down), withAncestorsOfDescendants: at !== undefined };
}

/** What a selection is made from. Tables of scripts can be selected as well as nodes. */
export interface SelectableGraph<Item> {
  matching(criterion: string): readonly Item[];
  readonly parentsOf: (item: Item) => readonly Item[];
  readonly childrenOf: (item: Item) => readonly Item[];
}

/** `unmatched` lists the criteria that match nothing. */
export function select<Item>(
  graph: SelectableGraph<Item>,
  selectors: readonly string[],
): { items: Set<Item>; unmatched: string[] } {
  const unmatched: string[] = [];
  function itemsFor(written: string): Set<Item> {
    const { text, up, down, withAncestorsOfDescendants } = parseCriterion(written);
    const matched = graph.matching(text);
    if (matched.length === 0) unmatched.push(text);
    const below = reachable(matched, graph.childrenOf, down);
    if (withAncestorsOfDescendants) return reachable(below, graph.parentsOf);
    return new Set([...reachable(matched, graph.parentsOf, up), ...below]);
  }
  const terms = selectors.flatMap((selector) => selector.split(/\s+/)).filter(Boolean);
  const items = terms.flatMap((term) => {
    const [first = [], ...others] = term.split(',').map(itemsFor);
    return [...first].filter((item) => others.every((other) => other.has(item)));
  });
  return { items: new Set(items), unmatched };
}

/** Only enabled nodes. Tests are left out unless a criterion matches nothing else, which also spares naming them all. */
function nodesMatching(projects: readonly Project[], criterion: string, folder: string): Node[] {
  const matches = matcherFor(criterion, folder);
  const among = (nodes: readonly Node[]): Node[] => nodes.filter((node) => matches(node) && isEnabled(node));
  const found = among(projects.flatMap(nodesBesideTestsOf));
  return found.length > 0 ? found : among(projects.flatMap(nodesOf));
}

export const nodeGraphOf = (projects: readonly Project[], folder: string): SelectableGraph<Node> => ({
  matching: (criterion) => nodesMatching(projects, criterion, folder),
  parentsOf,
  childrenOf: (node) => childrenOf(node).filter(({ kind }) => kind !== 'test'),
});
