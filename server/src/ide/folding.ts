import { positionAt } from '../base/line-index';
import type { Span } from '../base/source-file';
import { parseTemplate } from '../jinja/syntax/parse';
import type { SyntaxNode } from '../jinja/syntax/tree';
import { walk as walkTemplate } from '../jinja/syntax/walk';
import { SCRIPT_EXTENSION } from '../project/scripts';
import { fileAt, type Workspace } from '../project/workspace';
import { walk, type SqlNode } from '../sql/walk';
import { siteOf, sqlIn } from './file-sql';

interface Fold {
  readonly startLine: number;
  readonly endLine: number;
}

const TEMPLATE_BLOCKS = new Set<SyntaxNode['kind']>([
  'if',
  'for',
  'macro',
  'block',
  'set-block',
  'call-block',
  'filter-block',
  'with',
]);
const SQL_BLOCKS = new Set<SqlNode['kind']>([
  'cte',
  'query',
  'case',
  'insert',
  'update',
  'delete',
  'merge',
  'create',
  'routine',
  'block',
  'loop',
  'branch',
]);

/** A last line that only closes the block stays in sight. */
const CLOSING_LINE = /\n[ \t]*(?:[)\]}%#-][)\]}%#\s-]*|end\b.*|\{%[-+]?\s*end.*)$/i;

export function foldsIn(workspace: Workspace, path: string): Fold[] {
  if (!SCRIPT_EXTENSION.test(path)) return [];
  const file = fileAt(workspace, path);
  const template = parseTemplate(file);
  const spans: Span[] = [...template.tags];
  walkTemplate(template.body, (node) => {
    if (TEMPLATE_BLOCKS.has(node.kind)) spans.push(node);
  });
  for (const sql of sqlIn(workspace, path)) {
    for (const statement of sql.tree.statements) {
      walk(statement, (node) => {
        // A fold over the whole of a model would hide its first CTE's own.
        if (SQL_BLOCKS.has(node.kind) && !(sql.node && node === statement)) spans.push(siteOf(sql, node));
      });
    }
  }

  // A line can start only one fold, and the outermost comes first.
  const folds = new Map<number, Fold>();
  for (const { start, end } of spans) {
    const text = file.text.slice(start, end).trimEnd();
    const startLine = positionAt(file, start).line;
    const closes = CLOSING_LINE.test(text.slice(text.lastIndexOf('\n')));
    const endLine = positionAt(file, start + text.length).line - Number(closes);
    if (endLine > startLine && !folds.has(startLine)) folds.set(startLine, { startLine, endLine });
  }
  return [...folds.values()].sort((a, b) => a.startLine - b.startLine);
}
