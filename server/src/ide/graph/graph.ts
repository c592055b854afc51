import { columnsOfVertex, ownedColumnOf } from '../../analysis/lineage/column-steps';
import { neighboursOf, type Side, type Vertex } from '../../analysis/lineage/vertex';
import { isTable } from '../../analysis/lineage/table-graph';
import { positionAt } from '../../base/line-index';
import { encloses } from '../../base/source-file';
import { nameList } from '../../base/word-list';
import type { Finding } from '../../lint/findings';
import { scriptAt } from '../../project/scripts';
import type { Workspace } from '../../project/workspace';
import { columnNamed } from '../../semantic/declared-columns';
import { schemaOf } from '../../semantic/schema';
import { nameOf } from '../node-facts';
import { uriOf } from '../../base/uri';
import type { Graph, GraphNode, GraphOptions, GraphOverflow, GraphTarget, ImpactMark } from '../views';
import { LitTrail } from './lit-trail';
import { extentsOf, homeOf, labelOf, mainTableOf, verticesIn } from './places';

/** What one column of cards can hold and still be read. The rest are listed behind a card of their own. */
const MOST_PER_STEP = 12;

/** A trail that is longer ends in a card that lists where it goes on. */
const MOST_STEPS = 100;

type FindingsIn = (path: string) => readonly Finding[];

type MarkOf = (id: string) => ImpactMark | undefined;

function targetOf(vertex: Vertex, trail: LitTrail): GraphTarget {
  const home = homeOf(vertex);
  return {
    id: vertex.id,
    name: nameOf(vertex),
    uri: home && uriOf(home.file.path),
    line: home ? positionAt(home.file, home.start).line : 0,
    column: trail.mainColumnOf(vertex),
  };
}

function cardOf(vertex: Vertex, trail: LitTrail, findingsIn: FindingsIn, markOf: MarkOf): GraphNode {
  const extents = extentsOf(vertex);
  const findings = [...new Set(extents.map(({ file }) => file.path))]
    .flatMap(findingsIn)
    .filter(({ location }) => extents.some((extent) => extent.file === location.file && encloses(extent, location)));
  return {
    ...targetOf(vertex, trail),
    pattern: labelOf(vertex),
    errors: findings.filter(({ severity }) => severity === 'error').length,
    warnings: findings.filter(({ severity }) => severity === 'warning').length,
    trail: trail.columnsOf(vertex),
    impact: markOf(vertex.id),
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
  const stepOf = new Map<Vertex, number>();
  // Past the depth, only the trail goes on.
  const undrawn = (vertex: Vertex): Vertex[] => {
    const isWithinDepth = (stepOf.get(vertex) ?? 0) < depth;
    return (isWithinDepth ? neighboursOf(vertex, side) : trail.nextOf(vertex, side)).filter((each) => !drawn.has(each));
  };
  const lastStep = side === 'parents' ? MOST_STEPS : depth;
  let frontier = starts;
  for (let step = 1; step <= lastStep && frontier.length > 0; step++) {
    const chosen = chosenFrom(frontier.map(undrawn), trail);
    for (const vertex of chosen) drawn.add(vertex);
    // A card for one more would take the room of that one.
    const lone = frontier.map(undrawn).flatMap((rest) => (rest.length === 1 ? rest : []));
    frontier = [...new Set([...chosen, ...lone])];
    for (const vertex of frontier) {
      drawn.add(vertex);
      stepOf.set(vertex, step);
    }
  }
  return [...starts, ...stepOf.keys()].flatMap((vertex) => {
    const rest = undrawn(vertex);
    const lit = trail.nextOf(vertex, side).some((each) => !drawn.has(each));
    return rest.length > 0 ? [{ of: vertex.id, side, nodes: rest.map((each) => targetOf(each, trail)), lit }] : [];
  });
}

/** A source has columns that no file lists. A trail leads to those too, so one that is asked for is taken on trust. */
function columnsOffered(focus: Vertex, asked: string | undefined): string[] {
  const listed = columnsOfVertex(focus).filter(({ name }) => name !== '');
  const mayHaveMore = isTable(focus) || schemaOf(focus).gap !== undefined;
  const unlisted = asked !== undefined && mayHaveMore && !columnNamed(listed, asked) ? [{ name: asked }] : [];
  return [...listed, ...unlisted].map(({ name }) => name);
}

/** The start of a long trail lies out of sight, so it is named. */
function noteOnTrail({ gaps, sources }: LitTrail): string | undefined {
  if (gaps.size > 0) return ['The trail is incomplete.', ...[...gaps].slice(0, 2)].join(' ');
  return sources.size > 0 ? `It comes from ${nameList([...sources])}.` : undefined;
}

function noteOnColumns(focus: Vertex): string | undefined {
  const gap = isTable(focus) ? undefined : schemaOf(focus).gap;
  return gap && `There may be more columns. ${gap.reason}`;
}

/** The part of the graph around what a file defines or loads. Needs the whole graph. */
export function lineageGraph(
  workspace: Workspace,
  path: string,
  options: GraphOptions,
  findingsIn: FindingsIn,
  markOf: MarkOf = () => undefined,
): Graph | undefined {
  const { depth, column } = options;
  const { own, read } = verticesIn(workspace, path);
  const asked = [...own, ...read].find(({ id }) => id === options.focus);
  const starts = asked ? [asked] : (own.length > 0 ? own : read).slice(0, MOST_PER_STEP);
  const script = scriptAt(workspace, path);
  const focus = (script && mainTableOf(script, starts)) ?? starts[0];
  if (!focus) return undefined;

  const columns = columnsOffered(focus, column);
  const picked = column === undefined ? undefined : ownedColumnOf(focus, column);
  const trail = new LitTrail();
  const isLit = picked !== undefined && columns.includes(picked.name);
  // One step past the depth tells whether the trail ends at the last card.
  if (isLit) trail.follow(picked, depth + 1);

  const drawn = new Set(starts);
  const overflows = (['parents', 'children'] as const).flatMap((side) => spread(starts, side, depth, trail, drawn));
  return {
    focus: focus.id,
    nodes: [...drawn].map((vertex) => cardOf(vertex, trail, findingsIn, markOf)),
    edges: [...drawn].flatMap((child) =>
      neighboursOf(child, 'parents')
        .filter((parent) => drawn.has(parent))
        .map((parent) => ({ from: parent.id, to: child.id, lit: trail.joins(parent, child) })),
    ),
    overflows,
    columns,
    column: isLit ? picked.name : undefined,
    note: isLit ? noteOnTrail(trail) : noteOnColumns(focus),
  };
}
