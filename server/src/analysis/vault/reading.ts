// The SQL in which hashes are looked for: a node's or a script's own, with stand-ins for the packages' macros.
import { distinctBy } from '../../base/distinct';
import { query, queryBy } from '../../base/query';
import { cycleThrough } from '../../compile/graph';
import { renderNode } from '../../compile/node-template';
import { parsed } from '../../compile/parsed';
import { RunPass } from '../../compile/run-pass';
import { record } from '../../compile/runs';
import { defineFunction } from '../../jinja/values/native';
import type { Node, Script } from '../../project/handles';
import { ancestorsFirst, canAskParent } from '../../semantic/ancestors-first';
import { Names, namesOf, namesOfScript } from '../columns/names';
import { outputOf } from '../columns/results';
import { shapeOf } from '../columns/shape';
import { hasSql, sqlFrom } from '../../semantic/sql';
import { installedVaultPackagesOf, installStandIns, isSurrogateKey, VAULT_PACKAGES } from './packages/install';

export type Owner = Node | Script;

export const isNode = (owner: Owner): owner is Node => 'kind' in owner;

export interface Reading {
  readonly owner: Owner;
  readonly names: Names;
}

/** `as-incremental` takes the branches that a model would take if it were incremental. */
type Run = 'first' | 'incremental' | 'as-incremental';

const ALWAYS = defineFunction('is_incremental', [], () => true);

export const mayCallVaultPackage = (node: Node): boolean =>
  installedVaultPackagesOf(node.project).length > 0 ||
  parsed(node).calls.some((call) => VAULT_PACKAGES.has(call.package));

const needsStandIns = (node: Node): boolean => mayCallVaultPackage(node) || parsed(node).calls.some(isSurrogateKey);

export const hasQuery = (node: Node): boolean => hasSql(node) && !cycleThrough(node);

/** In order, and each once. */
function knownColumnsOf(node: Node): string[] {
  const columns = hasQuery(node) ? outputOf(readingOf(node, 'first').names).list : shapeOf(node).columns;
  return distinctBy(columns, ({ key }) => key).map(({ name }) => name);
}

function namesWithStandIns(node: Node, run: Run): Names {
  const pass = new RunPass(node, run === 'first' ? 'first' : 'incremental');
  if (run === 'as-incremental') pass.define('is_incremental', ALWAYS);
  installStandIns(pass, node, (parent) => (canAskParent(node, parent) ? knownColumnsOf(parent) : []));
  const { compiled } = record(node, pass, renderNode(node, pass));
  const names = new Names(sqlFrom(node, compiled), false);
  // As in `namesOf`: what is resolved later is remembered, so depend now on all that can be read.
  for (const relation of compiled.relations) names.shapeBehind({ node: relation.node, isThis: relation.node === node });
  return names;
}

export const readingOf: (node: Node, run: Run) => Reading = queryBy((node: Node, run: Run): Reading => {
  if (run !== 'as-incremental' && !needsStandIns(node)) return { owner: node, names: namesOf(node, run) };
  const settle = (ancestor: Node): unknown => hasQuery(ancestor) && readingOf(ancestor, 'first');
  return { owner: node, names: ancestorsFirst(node, settle, () => namesWithStandIns(node, run)) };
});

export const readingOfScript = query((script: Script): Reading => ({ owner: script, names: namesOfScript(script) }));
