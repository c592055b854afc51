import { shapeOf } from '../../analysis/columns/shape';
import { columnsOf, placeIn } from '../../analysis/graph/column-steps';
import { neighboursOf, type Side, type Vertex } from '../../analysis/graph/vertex';
import { isTable } from '../../analysis/scripts/table-graph';
import { positionAt } from '../../base/line-index';
import { encloses } from '../../base/source-file';
import type { Finding } from '../../lint/findings';
import { scriptAt } from '../../project/scripts';
import type { Workspace } from '../../project/workspace';
import { nameOf } from '../node-facts';
import { uriOf } from '../uri';
import type { Graph, GraphNode, GraphOptions, GraphOverflow, GraphTarget } from '../views';
import { LitTrail } from './lit-trail';
import { extentsOf, homeOf, labelOf, mainTableOf, verticesIn } from './places';

/** What one column of cards can hold and still be read. The rest are listed behind a card of their own. */
const MOST_PER_STEP = 12;

type FindingsIn = (path: string) => readonly Finding[];

function targetOf(vertex: Vertex): GraphTarget {
  const home = homeOf(vertex);
  return {
    id: vertex.id,
    name: nameOf(vertex),
    uri: home && uriOf(home.file.path),
    line: home ? positionAt(home.file, home.start).line : 0,
  };
}

function cardOf(vertex: Vertex, trail: LitTrail, findingsIn: FindingsIn): GraphNode {
  const extents = extentsOf(vertex);
  const findings = [...new Set(extents.map(({ file }) => file.path))]
    .flatMap(findingsIn)
    .filter(({ location }) => extents.some((extent) => extent.file === location.file && encloses(extent, location)));
  return {
    ...targetOf(vertex),
    pattern: labelOf(vertex),
    errors: findings.filter(({ severity }) => severity === 'error').length,
    warnings: findings.filter(({ severity }) => severity === 'warning').length,
    trail: trail.columnsOf(vertex),
  };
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

/** Adds to `drawn` what lies on one side of the starts, and lists what had no room. */
function spread(starts: Vertex[], side: Side, depth: number, trail: LitTrail, drawn: Set<Vertex>): GraphOverflow[] {
  const undrawn = (vertex: Vertex): Vertex[] => neighboursOf(vertex, side).filter((each) => !drawn.has(each));
  const expanded: Vertex[] = [];
  let frontier = starts;
  for (let step = 0; step < depth && frontier.length > 0; step++) {
    expanded.push(...frontier);
    frontier = chosenFrom(frontier.map(undrawn), trail);
    for (const vertex of frontier) drawn.add(vertex);
  }
  // A card for one more would take the room of that one.
  for (const [only, ...others] of expanded.map(undrawn)) if (only && others.length === 0) drawn.add(only);
  return expanded
    .map((vertex) => ({ of: vertex.id, side, nodes: undrawn(vertex).map(targetOf) }))
    .filter(({ nodes }) => nodes.length > 0);
}

/** The part of the graph around what a file defines or loads. Needs the whole graph. */
export function lineageGraph(
  workspace: Workspace,
  path: string,
  options: GraphOptions,
  findingsIn: FindingsIn,
): Graph | undefined {
  const { depth, column } = options;
  const { own, read } = verticesIn(workspace, path);
  const asked = [...own, ...read].find(({ id }) => id === options.focus);
  const starts = asked ? [asked] : (own.length > 0 ? own : read).slice(0, MOST_PER_STEP);
  const script = scriptAt(workspace, path);
  const focus = (script && mainTableOf(script, starts)) ?? starts[0];
  if (!focus) return undefined;

  const columns = columnsOf(focus).flatMap(({ name }) => name || []);
  const picked = columns.find((name) => name === column);
  const trail = new LitTrail();
  if (picked) trail.follow(placeIn(focus, picked), depth);
  const gap = picked ? trail.gaps[0] : isTable(focus) ? undefined : shapeOf(focus).gap?.reason;

  const drawn = new Set(starts);
  const overflows = (['parents', 'children'] as const).flatMap((side) => spread(starts, side, depth, trail, drawn));
  return {
    focus: focus.id,
    nodes: [...drawn].map((vertex) => cardOf(vertex, trail, findingsIn)),
    edges: [...drawn].flatMap((child) =>
      neighboursOf(child, 'parents')
        .filter((parent) => drawn.has(parent))
        .map((parent) => ({ from: parent.id, to: child.id, lit: trail.joins(parent, child) })),
    ),
    overflows,
    columns,
    note: gap && `${picked ? 'The trail is incomplete.' : 'There may be more columns.'} ${gap}`,
  };
}
