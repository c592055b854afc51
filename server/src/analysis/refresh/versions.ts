// Reads of a ReplacingMergeTree that see each version of a row, and whose result depends on that.
import { reachable } from '../../base/reachable';
import { compiledHooks } from '../../compile/compiled';
import { refreshOf } from '../../compile/plan/refresh';
import type { Node } from '../../project/handles';
import type { Call, TableName } from '../../sql/tree';
import type { Scope } from '../columns/scopes';
import { tableFactsOf } from '../../semantic/scripts/table-facts';
import { tableNamed } from '../../semantic/table';
import type { TableRefresh } from './description';
import {
  aggregatesIn,
  armsBehind,
  isGrouped,
  isSelect,
  lastScopesOf,
  reachOfRefresh,
  rowInputsOf,
  tableReadsIn,
  type TableRead,
} from './flow';
import { picksRows } from './grain';
import { engineOf } from './of-model';

const REPLACING = /replacingmergetree/i;

/** A model that is built whole or replaces its rows by key has one version of each, unless it names a version column. */
function holdsVersions(node: Node): boolean {
  const engine = node.kind === 'model' ? engineOf(node) : '';
  if (!REPLACING.test(engine)) return false;
  const { effect } = refreshOf(node);
  const expectsVersions = effect === 'append' || (effect === 'rebuild' && /\(\s*\w/.test(engine));
  return (
    expectsVersions && !compiledHooks(node, 'incremental').some(({ sql }) => /\boptimize\b[^;]*\bfinal\b/i.test(sql))
  );
}

function isReplacing(refresh: TableRefresh, name: TableName): boolean {
  const { sql } = refresh.names();
  const table = tableNamed(sql, name);
  if (table.node) return holdsVersions(table.node);
  return REPLACING.test(tableFactsOf(refresh.workspace, sql, table.name)?.engine ?? '');
}

const countsRows = ({ name, distinct }: Call): boolean =>
  !distinct && /^(?:count|sum|avg|grouparray|quantile|median)/.test(name) && !name.includes('distinct');

const counts = (scope: Scope): boolean => isSelect(scope) && aggregatesIn(scope.owner).some(countsRows);

const foldsRows = (scope: Scope): boolean =>
  isSelect(scope) &&
  (scope.owner.distinct || isGrouped(scope.owner) || aggregatesIn(scope.owner).length > 0 || picksRows(scope));

export function readsOfVersions(refresh: TableRefresh): (TableRead & { readonly isCounted: boolean })[] {
  const { scopes } = reachOfRefresh(refresh);
  const reads = tableReadsIn(scopes).filter(
    ({ scope, input, table }) =>
      !input.source.modifiers.some((word) => ['final', 'any', 'asof'].includes(word)) &&
      rowInputsOf(scope).includes(input) &&
      isReplacing(refresh, table),
  );
  if (reads.length === 0) return [];
  const passingOn = (last: readonly Scope[]): Set<Scope> =>
    reachable(last, (scope) =>
      rowInputsOf(scope)
        .flatMap((input) => armsBehind(refresh.names(), input))
        .filter((arm) => !foldsRows(arm)),
    );
  const counted = passingOn(scopes.filter(counts));
  // A target that folds its own rows folds these versions too.
  const stores =
    refresh.method !== 'read' &&
    refresh.method !== 'fold' &&
    !(refresh.model && REPLACING.test(engineOf(refresh.model)));
  const stored = passingOn(stores ? lastScopesOf(refresh).filter((scope) => !foldsRows(scope)) : []);
  return reads.flatMap((read) =>
    counted.has(read.scope) || stored.has(read.scope) ? { ...read, isCounted: counted.has(read.scope) } : [],
  );
}
