import { queryBy } from '../base/query';
import type { SourceFile } from '../base/source-file';
import { render } from '../jinja/render';
import { parseTemplate } from '../jinja/syntax/parse';
import type { Node } from '../project/handles';
import { withEphemerals } from './ephemeral';
import { renderNode } from './node-template';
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
