import { columnNamed, shapeOf } from '../../analysis/columns/shape';
import { positionAt } from '../../base/line-index';
import { encloses } from '../../base/source-file';
import type { Finding } from '../../lint/findings';
import type { Workspace } from '../../project/workspace';
import type { Graph, GraphNode, GraphOptions, GraphOverflow } from '../views';
import { LitTrail } from './lit-trail';
import { extentOf, idOf, labelOf, nameOf, neighboursOf, vertexIn, type Side, type Vertex } from './vertex';

/** What one column of cards can hold and still be read. The rest are listed behind one card for each parent. */
const MOST_PER_STEP = 12;

function placeOf(vertex: Vertex): GraphOverflow['nodes'][number] {
  const { file, start } = extentOf(vertex);
  return { name: nameOf(vertex), path: file.path, line: positionAt(file, start).line };
}

/** Those on the trail come first. Otherwise the room is shared in turns, so that one busy node does not take it all. */
function chosenFrom(lists: readonly (readonly Vertex[])[], trail: LitTrail): Vertex[] {
  const inTurns = lists
    .flatMap((list) => list.map((vertex, turn) => ({ vertex, turn })))
    .sort((a, b) => a.turn - b.turn);
  const candidates = inTurns.map(({ vertex }) => vertex);
  const lit = candidates.filter((vertex) => trail.columnsOf(vertex).length > 0);
  return [...new Set([...lit, ...candidates])].slice(0, MOST_PER_STEP);
}

/** Adds to `drawn` what lies on one side of the focus, and lists what had no room. */
function spread(focus: Vertex, side: Side, depth: number, trail: LitTrail, drawn: Set<Vertex>): GraphOverflow[] {
  const undrawn = (vertex: Vertex): Vertex[] => neighboursOf(vertex, side).filter((each) => !drawn.has(each));
  const expanded: Vertex[] = [];
  let frontier = [focus];
  for (let step = 0; step < depth && frontier.length > 0; step++) {
    expanded.push(...frontier);
    frontier = chosenFrom(frontier.map(undrawn), trail);
    for (const vertex of frontier) drawn.add(vertex);
  }
  return expanded
    .map((vertex) => ({ of: idOf(vertex), side, nodes: undrawn(vertex).map(placeOf) }))
    .filter(({ nodes }) => nodes.length > 0);
}

/** The part of the graph around a file. Needs the whole graph. */
export function lineageGraph(
  workspace: Workspace,
  path: string,
  { depth, column }: GraphOptions,
  findingsIn: (path: string) => readonly Finding[],
): Graph | undefined {
  const focus = vertexIn(workspace, path);
  if (!focus) return undefined;
  const shape = shapeOf(focus);
  const picked = column === undefined ? undefined : columnNamed(shape.columns, column);
  const trail = new LitTrail();
  if (picked) trail.follow(focus, picked, depth);

  const drawn = new Set([focus]);
  const overflows = (['parents', 'children'] as const).flatMap((side) => spread(focus, side, depth, trail, drawn));
  const describe = (vertex: Vertex): GraphNode => {
    const extent = extentOf(vertex);
    const findings = findingsIn(extent.file.path).filter(({ location }) => encloses(extent, location));
    return {
      ...placeOf(vertex),
      id: idOf(vertex),
      pattern: labelOf(vertex),
      errors: findings.filter(({ severity }) => severity === 'error').length,
      warnings: findings.filter(({ severity }) => severity === 'warning').length,
      trail: trail.columnsOf(vertex),
    };
  };
  const gap = picked ? trail.gaps[0] : shape.gap?.reason;
  return {
    focus: idOf(focus),
    nodes: [...drawn].map(describe),
    edges: [...drawn].flatMap((child) =>
      neighboursOf(child, 'parents')
        .filter((parent) => drawn.has(parent))
        .map((parent) => ({ from: idOf(parent), to: idOf(child), lit: trail.joins(parent, child) })),
    ),
    overflows,
    columns: shape.columns.map(({ name }) => name).filter(Boolean),
    note: gap && `${picked ? 'The trail is incomplete.' : 'There may be more columns.'} ${gap}`,
  };
}
