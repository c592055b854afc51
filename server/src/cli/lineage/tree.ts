import { grouped } from '../../base/grouped';
import { edgeLabel, type Drawing, type DrawnEdge } from './drawing';

/** A deeper branch goes on as a tree of its own, so that a long chain does not indent without end. */
const MAX_DEPTH = 24;

const loadedBy = (scripts: readonly string[]): string =>
  scripts.length > 1 ? `${scripts.length} scripts` : scripts.join('');

/** With a focus, what each one reads and what reads it. Otherwise, what each final node is made from. */
export function treeOf(drawing: Drawing): string {
  const { nodes, edges, focus } = drawing;
  if (focus.length === 0) {
    const read = new Set(edges.map(({ from }) => from));
    const ids = nodes.map(({ id }) => id);
    // The rest are printed only if no final node leads to them, as in a cycle.
    return forest(drawing, 'from', [...ids.filter((id) => !read.has(id)), ...ids]).join('\n');
  }
  return ['Upstream', ...forest(drawing, 'from', focus), '', 'Downstream', ...forest(drawing, 'to', focus)].join('\n');
}

/** Each node's branches are printed once. */
function forest({ nodes, edges }: Drawing, towards: 'from' | 'to', starts: readonly string[]): string[] {
  const nodesById = new Map(nodes.map((node) => [node.id, node]));
  const branchesOf = grouped(edges, (edge) => (towards === 'from' ? edge.to : edge.from));
  const expanded = new Set<string>();
  const lines: string[] = [];
  const waiting = starts.toReversed();

  function add(id: string, edge: DrawnEdge | undefined, lead: string, indent: string, depth: number): void {
    const { name = id, kind, materialized, writers, gaps = [] } = nodesById.get(id) ?? {};
    const branches = branchesOf.get(id) ?? [];
    const elsewhere =
      branches.length === 0
        ? undefined
        : expanded.has(id)
          ? 'see above'
          : depth === MAX_DEPTH
            ? 'see below'
            : undefined;
    const notes = [
      edge && edgeLabel(edge),
      kind === 'column' ? undefined : ((writers && loadedBy(writers)) ?? materialized ?? kind),
      elsewhere,
    ].filter(Boolean);
    lines.push(`${lead}${name.replace(/\s/g, ' ')}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`);
    if (elsewhere === 'see below') waiting.push(id);
    if (elsewhere) return;
    expanded.add(id);
    const open = towards === 'from' ? gaps : [];
    const fork = (index: number): string => (index === branches.length + open.length - 1 ? '└─ ' : '├─ ');
    branches.forEach((branch, index) => {
      add(branch[towards], branch, indent + fork(index), indent + (fork(index) === '└─ ' ? '   ' : '│  '), depth + 1);
    });
    open.forEach((gap, index) => lines.push(`${indent}${fork(branches.length + index)}? ${gap}`));
  }

  for (let id; (id = waiting.pop()) !== undefined;) if (!expanded.has(id)) add(id, undefined, '', '', 0);
  return lines;
}
