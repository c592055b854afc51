import type { ScriptTable } from '../../analysis/lineage/table-graph';
import { configOf, isEnabled } from '../../compile/config';
import { parentsOf } from '../../compile/graph';
import { parsed } from '../../compile/parsed';
import { sentenceOf } from '../../plan/sentence';
import { relationOf } from '../../compile/relation';
import { declarationOf } from '../../project/declaration';
import type { Node } from '../../project/handles';
import { fileName } from '../../project/paths';
import { knownChildrenOf, knownTablesOf, STILL_READING } from '../graph-state';
import { code, firstFew, joined, link, md, paragraphs, prose, withCode, type Markdown } from '../markdown';
import { displayNameOf, isData, nameLocationOf, refreshLabelOf } from '../node-facts';

const nodeLink = (node: Node): Markdown => link(displayNameOf(node), nameLocationOf(node));

function neighbours(title: string, nodes: readonly Node[], complete = true): Markdown {
  const data = nodes.filter(isData);
  const listed = md`**${title}:** ${data.length === 0 ? 'none' : firstFew(data, nodeLink)}`;
  return complete ? listed : md`${listed} (an error or an unknown value may hide more)`;
}

function scripts(title: string, tables: readonly ScriptTable[]): Markdown | undefined {
  const paths = [...new Set(tables.flatMap(({ writers }) => [...writers].map(({ path }) => path)))];
  return paths.length > 0 ? md`**${title}:** ${firstFew(paths, (path) => link(fileName(path), path))}` : undefined;
}

export const severalNodesHover = (nodes: readonly Node[]): Markdown =>
  md`This name is computed, and stands for each of: ${firstFew(nodes, nodeLink)}`;

export function nodeHover(node: Node): Markdown {
  const children = knownChildrenOf(node);
  return paragraphs(
    joined([md`**${displayNameOf(node)}**`, refreshLabelOf(node), !isEnabled(node) && 'disabled'], ' · '),
    configOf(node).get('materialized') !== 'ephemeral' && code(relationOf(node).text),
    (node.kind === 'model' || node.kind === 'snapshot') && withCode(sentenceOf(node)),
    prose(declarationOf(node).description),
    node.kind !== 'source' && node.kind !== 'seed' && neighbours('Parents', parentsOf(node), parsed(node).complete),
    children ? neighbours('Children', children) : md`**Children:** ${STILL_READING}`,
    scripts('Loaded by', knownTablesOf(node, 'parents')),
    scripts('Read by', knownTablesOf(node, 'children')),
  );
}
