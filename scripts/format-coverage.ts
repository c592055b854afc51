// Formats the SQL under a folder in memory, and measures what that does. docs/formatting.md has the command and the method.
import { parseArgs } from 'node:util';
import { dialectOfProject, hasSql } from '../server/src/semantic/sql';
import { openWorkspace } from '../server/src/cli/open';
import { compiledScript } from '../server/src/compile/script';
import { tellingRunsOf } from '../server/src/compile/runs';
import type { Dialect } from '../server/src/dialects/dialect';
import { corePath } from '../server/src/host/native-path';
import { formatFile, isFormattable } from '../server/src/ide/format/document';
import { nodesInFile } from '../server/src/project/nodes';
import { isWithin } from '../server/src/project/paths';
import { scriptDialectOf } from '../server/src/project/script-dialect';
import { scriptAt } from '../server/src/project/scripts';
import { fileAt, type Workspace } from '../server/src/project/workspace';

/** Shares nothing with the formatter's own check. Strings and comments count with their inner white space. */
function tokensOf(sql: string, { syntax }: Dialect): string {
  const escape = syntax.backslashEscapes ? String.raw`\\[^]|` : '';
  const strings = ["'", '"', '`'].map((quote) => `${quote}(?:${escape}[^${quote}])*${quote}`).join('|');
  const lineComment = `(?:--${syntax.hashComments ? '|#' : ''}${syntax.slashComments ? '|//' : ''}).*`;
  const token = new RegExp(String.raw`${lineComment}|/\*[^]*?\*/|${strings}|[\w.]+|[<>!]=|<>|\|\||::|[-=]>|\S`, 'g');
  return (sql.match(token) ?? []).map((each) => each.trimEnd()).join('\0');
}

/** All that the file sends to the warehouse: both runs, hooks and `run_query`. */
function sentBy(workspace: Workspace, path: string): { sql: string; dialect: Dialect }[] {
  const script = scriptAt(workspace, path);
  if (script) return [{ sql: compiledScript(script).sql, dialect: scriptDialectOf(script).dialect }];
  return nodesInFile(workspace, path)
    .filter(hasSql)
    .flatMap((node) =>
      tellingRunsOf(node)
        .flatMap(({ compiled }) => [compiled, ...compiled.statements])
        .map(({ sql }) => ({ sql, dialect: dialectOfProject(node.project) })),
    );
}

async function measure(): Promise<void> {
  const { values, positionals } = parseArgs({
    options: { dialect: { type: 'string' }, vars: { type: 'string' }, 'profiles-dir': { type: 'string' } },
    allowPositionals: true,
  });
  const [projectDir = '.', ...parts] = positionals;
  const options = { projectDir, profilesDir: values['profiles-dir'], ...values };
  const workspace = await openWorkspace(options, { edits: true });
  const places = parts.length > 0 ? parts.map((part) => corePath(`${projectDir}/${part}`)) : workspace.roots.get();
  const paths = workspace.files
    .paths()
    .filter((path) => places.some((place) => isWithin(place, path)) && isFormattable(workspace, path));
  const before = new Map(paths.map((path) => [path, sentBy(workspace, path)]));

  const counts = { files: paths.length, rewritten: 0, refused: 0, unstable: 0, texts: 0, respaced: 0, changed: 0 };
  const flag = (count: keyof typeof counts, detail: string): void => {
    counts[count]++;
    console.log(`${count}: ${detail}`);
  };
  for (const path of paths) {
    const first = formatFile(workspace, path);
    if ('refusal' in first) flag('refused', `${path} ${first.refusal}`);
    if ('refusal' in first || first.text === fileAt(workspace, path).text) continue;
    counts.rewritten++;
    workspace.files.set({ path, text: first.text });
    const second = formatFile(workspace, path);
    if (!('text' in second) || second.text !== first.text) flag('unstable', path);
  }
  for (const [path, texts] of before) {
    const after = sentBy(workspace, path);
    if (after.length !== texts.length) flag('changed', path);
    for (const [index, { sql, dialect }] of texts.entries()) {
      const now = after[index]?.sql ?? '';
      counts.texts++;
      if (now === sql) continue;
      if (tokensOf(now, dialect) === tokensOf(sql, dialect)) counts.respaced++;
      else flag('changed', path);
    }
  }
  console.log(JSON.stringify(counts));
}

void measure();
