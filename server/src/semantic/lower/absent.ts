// A name that nothing in view has.
import { once } from '../../base/query';
import type * as Syntax from '../../sql/tree';
import { findAll } from '../../sql/walk';
import { unresolved, type Column, type ColumnName } from '../column';
import type { Source } from '../relation';
import type { Sql } from '../sql';
import { assumesColumns } from './assumptions';
import type { Lowering } from './lowering';
import type { Block, Scope } from './scope';

/** Engines have columns that no list shows, such as `rowid`, `_PARTITIONTIME` and `METADATA$FILENAME`. */
export const HIDDEN_COLUMN = /^_|\$|^(rowid|rownum|level|ctid|[xc]m(in|ax)|tableoid|user)$/i;

/** `sources` are all that could have had it. Undefined where something else may give the name. */
export function absent(
  { sql }: Lowering,
  name: ColumnName,
  opening: string,
  sources: readonly Source[] | undefined,
): Column {
  const unread = unresolved(name, 'unread', `It is not known where ${name.name} comes from.`);
  if (!sources || sql.errors.length > 0 || assumesColumns(sql) || HIDDEN_COLUMN.test(name.name)) return unread;
  const column = sql.node ? unresolved(name, 'missing', `${opening} ${name.name}.`) : unread;
  return { ...column, absentFrom: sources };
}

/** ClickHouse lets any part of an expression have an alias, as in `(a + 1 AS b) * b`. */
const inlineAliasesOf = once(
  ({ tree }: Sql) =>
    new Set(tree.statements.flatMap((statement) => findAll(statement, 'named')).map(({ name }) => name.name)),
);

const mayHoldAliases = ({ expression, alias }: Syntax.SelectItem): boolean =>
  expression.kind === 'placeholder' && !alias;

function hasUnknownAliases({ select, query }: Block): boolean {
  return (query?.unread.length ?? 0) > 0 || (select?.items.some(mayHoldAliases) ?? false);
}

/** The innermost first. Undefined where a bare name may be an alias that is not bound here. */
export function sourcesInView(lowering: Lowering, from: Scope | undefined, name: ColumnName): Source[] | undefined {
  if (lowering.scoping.aliases === 'first' && inlineAliasesOf(lowering.sql).has(name.name)) return undefined;
  const sources = [];
  for (let scope = from; scope; scope = scope.outer) {
    if (scope.kind !== 'clause') continue;
    if (hasUnknownAliases(scope.block)) return undefined;
    // Snowflake's FLATTEN can read an alias of the select list.
    const items = scope.clause === 'from' && lowering.scoping.aliases === 'lateral' ? scope.block.select?.items : [];
    if (items?.some(({ alias }) => alias && lowering.keyOf(alias) === name.key)) return undefined;
    sources.push(...scope.sources);
  }
  return sources;
}
