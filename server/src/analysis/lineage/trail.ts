// A column's way back through models and scripts to its sources.
import { queryBy } from '../../base/query';
import { isOnCycle } from '../../compile/graph';
import type { Node } from '../../project/handles';
import { outputColumn } from '../../semantic/column-query';
import { snapshotColumnsOf } from '../../semantic/declared-columns';
import { runsOf } from '../../semantic/runs';
import { hasSql } from '../../semantic/sql';
import { lineageIn, linkId, mergedLineage, stronger, type Lineage, type ColumnLink } from './links';
import { loadedLineage } from './script-lineage';

const describe = ({ links, gaps }: Lineage): string =>
  JSON.stringify([links.map((link) => [linkId(link), link.name, link.how, link.certain]), gaps]);

/** One step: the columns of parents that a column is made of, on either run. What it keeps of `this` is left out. */
export const lineageOf = queryBy(
  (node: Node, key: string): Lineage => {
    if (node.language === 'python') return { links: [], gaps: [`${node.name} is a Python model.`] };
    if (node.kind === 'source') return loadedLineage({ name: node.name, node, isThis: false }, { name: key, key });
    if (!hasSql(node) || snapshotColumnsOf(node).some((column) => column.key === key)) return { links: [], gaps: [] };
    const runs = runsOf(node).flatMap((run) => {
      const output = outputColumn(node, key, run);
      return output ? [lineageIn(output.column)] : [];
    });
    if (runs.length === 0) {
      return {
        links: [],
        gaps: [isOnCycle(node) ? `${node.name} depends on itself.` : `${node.name} has no column ${key}.`],
      };
    }
    const { links, gaps } = mergedLineage(runs);
    return { links: links.filter(({ table }) => !table.isThis), gaps };
  },
  {
    same: (a, b) =>
      describe(a) === describe(b) && a.links.every((link, index) => link.table.node === b.links[index]?.table.node),
    retain: true,
  },
);

interface TrailStep extends Lineage {
  /** The column whose lineage this is. */
  readonly of: ColumnLink;
}

/** `links` are the ends of the trail: columns of sources, seeds and other tables, and those made of no column. */
interface Trail extends Lineage {
  /** Each column on the way, once, the nearest first. */
  readonly steps: readonly TrailStep[];
}

/** Follows each link through the models and scripts behind it. */
export function trailFrom(start: Lineage): Trail {
  const steps = new Map<string, TrailStep>();
  const ends: ColumnLink[] = [];
  const seen = new Set<string>();
  const waiting = [...start.links];
  for (const link of waiting) {
    const route = `${linkId(link)}\n${link.how}\n${String(link.certain)}`;
    if (seen.has(route)) continue;
    seen.add(route);
    const { node } = link.table;
    const lineage = node ? lineageOf(node, link.key) : loadedLineage(link.table, link);
    if (lineage.links.length === 0) ends.push(link);
    if (lineage.links.length + lineage.gaps.length === 0) continue;
    if (!steps.has(linkId(link))) steps.set(linkId(link), { of: link, ...lineage });
    for (const next of lineage.links) {
      waiting.push({ ...next, how: stronger(link.how, next.how), certain: link.certain && next.certain });
    }
  }
  const gaps = [start, ...steps.values()].flatMap((step) => step.gaps);
  return { ...mergedLineage([{ links: ends, gaps }]), steps: [...steps.values()] };
}

export const trailOf = (node: Node, key: string): Trail => trailFrom(lineageOf(node, key));
