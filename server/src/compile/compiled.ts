import { query, queryBy } from '../base/query';
import type { SourceFile } from '../base/source-file';
import { SourceMap } from '../base/source-map';
import { Unknown } from '../base/unknown';
import { render } from '../jinja/render';
import { parseTemplate } from '../jinja/syntax/parse';
import type { Node, Script } from '../project/handles';
import { scriptFileOf } from '../project/scripts';
import { withEphemerals } from './ephemeral';
import { renderNode } from './node-template';
import { outcomeOf } from './outcome';
import { RunPass, type Batch, type Run } from './run-pass';
import { hookRunsOf, record, runOf, type Compiled, type CompiledHook } from './runs';

/** Without the CTEs of ephemeral parents, which stand in `relations` by their CTE names. */
export const compiledAlone = (node: Node, run: Run): Compiled => runOf(node, run).compiled;

/** With the CTEs of ephemeral parents. Two runs that cannot differ give the same object. */
export const compiled: (node: Node, run: Run) => Compiled = queryBy((node: Node, run: Run): Compiled => {
  const own = compiledAlone(node, run);
  if (run === 'incremental' && own === compiledAlone(node, 'first')) return compiled(node, 'first');
  // An ephemeral model has no table, so no run of it is incremental.
  return withEphemerals(node, own, (ephemeral) => compiledAlone(ephemeral, run === 'incremental' ? 'first' : run));
});

/** In the order in which they are configured, and trimmed as dbt trims them. */
export const compiledHooks = (node: Node, run: Run): readonly CompiledHook[] =>
  hookRunsOf(node, run).map((hook) => hook.compiled);

/** Renders one batch of the node, or another template in the node's context. It is not remembered. */
export function compiledWith(
  node: Node,
  run: Run,
  { template, batch }: { template?: SourceFile; batch?: Batch },
): Compiled {
  const pass = new RunPass(node, run, batch);
  if (template) return record(node, pass, { body: render(parseTemplate(template), pass), others: [] }).compiled;
  return withEphemerals(node, record(node, pass, renderNode(node, pass)).compiled, (ephemeral) =>
    compiledAlone(ephemeral, 'first'),
  );
}

const JINJA_GLOBALS = new Set(['range', 'dict', 'namespace', 'cycler', 'joiner']);

const scriptParameter = (name: string): Unknown | undefined =>
  JINJA_GLOBALS.has(name)
    ? undefined
    : new Unknown('environment', name, `${name} comes from whatever renders the script.`);

/** Plain SQL maps to itself. In a `.j2` or `.jinja` script, a name that nothing defines is an unknown. */
export const compiledScript = query((script: Script): Compiled => {
  const file = scriptFileOf(script);
  const rendered = /\.(?:j2|jinja2?)$/i.test(file.path)
    ? render(parseTemplate(file), { global: scriptParameter, missing: scriptParameter })
    : undefined;
  return {
    sql: rendered?.text ?? file.text,
    map: rendered?.map ?? SourceMap.identity(file),
    ...outcomeOf(rendered ? [rendered] : []),
    calls: [],
    statements: [],
    relations: [],
  };
});
