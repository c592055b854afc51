// Queries that give one row for each row of one table, and the keys that follow from that.
import type { Merge } from '../../sql/statement-tree';
import type { Query } from '../../sql/tree';
import type { Column } from '../columns/column';
import type { Names } from '../columns/names';
import { columnNamed } from '../columns/shape';
import { isAggregate } from '../functions';
import { tableFactsOf } from '../../semantic/scripts/table-facts';
import { tableNamed, type Table } from '../../semantic/table';
import { unquoted, writtenColumn, type TableRefresh } from './description';
import { armsBehind, armsOf, callsIn, isGrouped, isSelect, type SelectScope } from './flow';
import { UNNESTS } from './grain';
import { testedKeysOf } from './unique-keys';
import { definitionOf } from './upstream';

export interface SingleSource {
  readonly table: Table;
  /** The selects that its rows pass through, from the last backwards. They may filter, but never join or group. */
  readonly scopes: readonly SelectScope[];
}

function keepsRowsApart({ owner, inputs, query }: SelectScope): boolean {
  const [input, joined] = inputs;
  return (
    input?.source.pivots.length === 0 &&
    !joined &&
    !isGrouped(owner) &&
    owner.unread.length + (query?.unread.length ?? 0) === 0 &&
    !callsIn(owner).some((call) => UNNESTS.has(call.name) || (!call.over && isAggregate(call)))
  );
}

/** Whether what it makes of one row is the same whichever other rows it is given. */
export function treatsRowsAlone({ owner, query }: SelectScope): boolean {
  const limits = [query?.limit, query?.limitBy, owner.top, owner.having, owner.qualify];
  return (
    limits.every((limit) => limit === undefined) &&
    owner.distinctOn.length + owner.otherClauses.length === 0 &&
    !callsIn(owner).some((call) => call.over)
  );
}

/** The one table of which each row gives at most one row of the query. */
export function singleSourceOf(names: Names, root: Query | Merge | undefined): SingleSource | undefined {
  const scopes: SelectScope[] = [];
  for (let arms = root ? armsOf(names, root) : []; ;) {
    const [scope, another] = arms;
    const input = scope?.inputs[0];
    if (!scope || !input || another || !isSelect(scope) || !keepsRowsApart(scope) || scopes.includes(scope))
      return undefined;
    scopes.push(scope);
    if (input.reads.kind === 'table') return { table: tableNamed(names.sql, input.reads.table), scopes };
    arms = armsBehind(names, input);
  }
}

/** The output column that is an unchanged copy of a column of the single source. */
function copyOf(refresh: TableRefresh, name: string): Column | undefined {
  const namesake = writtenColumn(refresh, name);
  return [...(namesake ? [namesake] : []), ...refresh.output().list].find((column) => {
    const origin = definitionOf(refresh.names(), column);
    return origin.kind === 'stored' && columnNamed([origin], unquoted(name)) !== undefined;
  });
}

function declaredKeysOf(refresh: TableRefresh, { node, name }: Table): readonly (readonly string[])[] {
  return node ? testedKeysOf(node) : (tableFactsOf(refresh.workspace, refresh.names().sql, name)?.uniqueKeys ?? []);
}

/** A fix writes a key without quotes, in SQL and inside a Jinja string. */
const isWritable = (key: readonly string[]): boolean =>
  key.length > 0 && key.every((name) => /^[\p{L}_][\p{L}\p{N}_]*$/u.test(name));

/** Output columns that tell its rows apart: by a test of the model, or by a test or constraint of its single source. */
export function provedKeyOf(refresh: TableRefresh): readonly string[] | undefined {
  const tested = refresh.model && testedKeysOf(refresh.model).find(isWritable);
  if (tested) return tested;
  const source = singleSourceOf(refresh.names(), refresh.root());
  for (const key of source ? declaredKeysOf(refresh, source.table) : []) {
    const copies = key.flatMap((name) => copyOf(refresh, name)?.name ?? []);
    if (copies.length === key.length && isWritable(copies)) return copies;
  }
  return undefined;
}
