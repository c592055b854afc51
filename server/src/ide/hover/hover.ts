import { sqlHoverAt } from './sql';
import { md, type Markdown } from '../markdown';
import type { Subject } from '../mentions/mention';
import { mentionAt, nodesNamedBy } from '../mentions/mentions';
import type { CursorFeature, Hover } from '../results';
import { recipeHoverAt } from './recipe';
import { macroHover } from './macro';
import { nodeHover, severalNodesHover } from './node';
import { configHover, varHover } from './setting';

function describe(subject: Subject): Markdown | undefined {
  switch (subject.kind) {
    case 'node':
      return nodeHover(subject.node);
    case 'macro':
      return macroHover(subject.macro);
    case 'var':
      return varHover(subject.package, subject.name);
    case 'config':
      return configHover(subject.node, subject.key);
    case 'unknown':
      return md`${subject.reason}`;
  }
}

const mentionHover: CursorFeature<Hover | undefined> = (workspace, path, offset) => {
  const mention = mentionAt(workspace, path, offset);
  if (!mention) return undefined;
  const nodes = nodesNamedBy(workspace, mention);
  const contents = nodes.length > 1 ? severalNodesHover(nodes) : describe(mention.subject);
  return contents && { span: mention.extent ?? mention.name, contents };
};

export const hoverAt: CursorFeature<Hover | undefined> = (workspace, path, offset) =>
  mentionHover(workspace, path, offset) ??
  recipeHoverAt(workspace, path, offset) ??
  sqlHoverAt(workspace, path, offset);
